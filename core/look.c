// SPDX-License-Identifier: GPL-2.0-only
/* When to look. Like the rule, this is pure: the simulator runs it as it is. */

#include <linux/kernel.h>
#include <linux/time64.h>

#include "look.h"
#include "pace.h"

/**
 * DOC: When to look
 *
 * A *look* is the timer interrupt that takes one sample. A CPU with work is looked at about
 * once a millisecond, with these exceptions.
 *
 * - Short work needs *close* looks, five in a millisecond. They are taken in the first
 *   millisecond of a run whose start is known, and all the time while the clock is below the
 *   top and the box is in debt. If a task has run between two looks that were further apart,
 *   all of that time is added to the debt, and so close looks follow.
 * - Each wait is varied by up to a half either way, so that periodic load cannot hide.
 * - A saturated CPU is looked at less and less often, down to once in four periods. A
 *   ``nohz_full`` CPU goes down to twice a second.
 * - While the box is over budget, a CPU that has risen to the top is looked at once in four
 *   periods, and does not park. Its vote cannot change, and each look would add to the delay.
 * - After a look that finds nothing new, the sampler parks. If the hook's blackout is not yet
 *   over, it first takes one more look at its end.
 */

/* A packet unparks the sampler only this soon after another, so a stray one costs nothing. */
#define PACKET_PAIR_US 10000
/* The end of a long run is found within a millisecond and a half, and this part of its length. */
#define RUN_SHARE 64
#define MOST_TICKLESS_US 500000

/* For how much longer a task may wake without a call to the scheduler's hook. */
u32 soekris_hook_blackout_us(u32 since_hook_ns)
{
	return SOEKRIS_HOOK_BLACKOUT_US -
	       min_t(u32, since_hook_ns / NSEC_PER_USEC, SOEKRIS_HOOK_BLACKOUT_US);
}

/*
 * A packet has found the sampler parked. Return whether to unpark it. One packet may be seen
 * on several devices, as on a switch's conduit and its port, so only two on one are a pair.
 */
bool soekris_packet_pair(struct soekris_lone_packets *lone, const void *dev, s64 now_us)
{
	unsigned int i;

	if (now_us - lone->at_us >= PACKET_PAIR_US)
		lone->count = 0;
	lone->at_us = now_us;
	for (i = 0; i < lone->count; i++)
		if (lone->devs[i] == dev)
			return true;
	if (i == ARRAY_SIZE(lone->devs))
		return true;

	lone->devs[i] = dev;
	lone->count = i + 1;
	return false;
}

static u32 vary(u32 *seed, u32 us)
{
	*seed = *seed * 1664525 + 1013904223;
	return us / 2 + ((u64)us * (*seed >> 16) >> 16);
}

/* From a wakeup to the first look: the task is running by then, and trivial ones are done. */
u32 soekris_first_look_us(u32 *seed, u32 period_us)
{
	return vary(seed, soekris_close_look_us(period_us) / 2);
}

static u32 while_busy_us(u32 *seed, u32 period_us, const struct soekris_sample *sample,
			 const struct soekris_verdict *verdict, bool tickless)
{
	u32 patience_us = soekris_patience_us(period_us);

	if (!verdict->rise_in_us && tickless)
		return clamp_t(u32, sample->run_us, 1, MOST_TICKLESS_US);
	if (!verdict->rise_in_us)
		return min(clamp(sample->run_us, patience_us,
				 patience_us * 3 / 2 + sample->run_us / RUN_SHARE),
			   SOEKRIS_SELDOM * period_us);
	/* All that is left to learn is whether the run is long. */
	if (verdict->rose)
		return verdict->rise_in_us;
	if (sample->run_us >= patience_us)
		return min(vary(seed, patience_us), verdict->rise_in_us);
	if (sample->slept_us || sample->run_us || verdict->losing)
		return min(vary(seed, soekris_close_look_us(period_us)), verdict->rise_in_us);
	return vary(seed, patience_us);
}

/* Choose when to take a CPU's next sample, from its latest and what the rule made of that. */
struct soekris_next soekris_next_look(u32 *seed, u32 period_us, const struct soekris_sample *sample,
				      const struct soekris_verdict *verdict,
				      const struct soekris_outlook *outlook)
{
	u32 patience_us = soekris_patience_us(period_us);
	struct soekris_next next = {};

	if (verdict->pinned && !outlook->tickless)
		next.us = vary(seed, SOEKRIS_SELDOM * period_us);
	else if (sample->busy)
		next.us = while_busy_us(seed, period_us, sample, verdict, outlook->tickless);
	else if (outlook->waking || (verdict->losing && (outlook->blackout_us || sample->tasks)))
		next.us = vary(seed, soekris_close_look_us(period_us));
	else if (outlook->expected || (sample->woke && sample->slept_us < patience_us))
		next.us = vary(seed, patience_us);
	else if (outlook->blackout_us)
		next.us = min(verdict->fall_in_us ?: U32_MAX, outlook->blackout_us);
	else
		next = (struct soekris_next){ .us = verdict->fall_in_us, .park = true };
	next.wake_others = verdict->wake_others;
	return next;
}
