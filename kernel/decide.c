// SPDX-License-Identifier: GPL-2.0-only
/* One sample's way: from a glimpse, through the rule, to a vote. */

#include <linux/interrupt.h>

#include "../core/pace.h"
#include "../gov_soekris.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

/* Sums of times must fit in 32 bits. */
#define MAX_HOLD_US (1800 * USEC_PER_SEC)

static enum soekris_cause soekris_cause(u32 vote_khz, bool traffic)
{
	if (vote_khz != SOEKRIS_VOTE_MAX)
		return SOEKRIS_FOR_FALL;
	if (traffic && softirq_count())
		return SOEKRIS_FOR_PACKETS;
	/* Not the tick's, on top of a program. */
	if (in_serving_softirq() && current->flags & PF_KTHREAD)
		return SOEKRIS_FOR_SOFTIRQ;
	return is_idle_task(current) ? SOEKRIS_FOR_IO : SOEKRIS_FOR_TASK;
}

static struct soekris_setting soekris_setting(struct soekris_policy *sp, s64 now_us)
{
	u64 factor = READ_ONCE(soekris_tunables.sampling_down_factor);
	u32 spent_us = READ_ONCE(sp->switching_us);
	struct soekris_setting set = {
		.clock_khz = READ_ONCE(sp->target_khz),
		.floor_khz = READ_ONCE(sp->floor_khz),
		.top_khz = READ_ONCE(sp->top_khz),
		.period_us = READ_ONCE(sp->period_us),
		.up_threshold = READ_ONCE(soekris_tunables.up_threshold),
		.since_fall_us = clamp_t(s64, now_us - atomic64_read(&sp->fell_at_us), 0, U32_MAX),
	};

	set.hold_us = min_t(u64, factor * set.period_us, MAX_HOLD_US);
	if (!factor)
		set.fall_wait_us = soekris_fall_wait_us(sp->fall_gap_us, spent_us,
							set.since_fall_us);
	return set;
}

/**
 * soekris_decide - sample this CPU from its timer interrupt, and cast its vote
 * @sp: its policy
 * @voter: its state
 * @now: the time
 * @traffic: it has had packets since the last sample
 *
 * Return: when the rule wants the next one.
 */
struct soekris_next soekris_decide(struct soekris_policy *sp, struct soekris_voter *voter,
				   ktime_t now, bool traffic)
{
	s64 now_us = ktime_to_us(now);
	u32 us = min_t(u64, ktime_us_delta(now, voter->sampled_at), U32_MAX);
	const struct soekris_setting set = soekris_setting(sp, now_us);
	const struct soekris_rule before = voter->rule;
	struct soekris_rule *rule = &voter->rule;
	pid_t last_task = voter->load.last.task;
	struct soekris_glimpse glimpse;
	struct soekris_sample sample;
	struct soekris_next next;
	enum soekris_cause cause;
	bool changed;

	soekris_glimpse(sp, &glimpse);
	sample = soekris_load_sample(&voter->load, &glimpse, us, set.period_us);
	next = soekris_rule_step(rule, &set, &sample);
	voter->sampled_at = now;

	changed = rule->vote_khz != before.vote_khz;
	voter->traffic = traffic || (voter->traffic && sample.unbroken);
	cause = soekris_cause(rule->vote_khz, voter->traffic);
	if (changed)
		soekris_switch_vote(sp, rule->vote_khz, cause);
	else if (sample.busy && sp->worker && READ_ONCE(sp->switching))
		soekris_worker_aim(sp);
	else if (sample.unbroken && !rule->span_us && glimpse.task == last_task)
		soekris_switch_credit(sp, cause);

	if (sample.busy && !sample.slept_us)
		soekris_resync_if_due(sp);
	if (READ_ONCE(soekris_recording))
		soekris_record(now_us, &before, &set, &sample, rule, next);
	if (trace_soekris_decision_enabled())
		trace_soekris_decision(&sample, traffic, set.clock_khz, rule,
				       next.park ? 0 : DIV_ROUND_UP(next.us, set.period_us),
				       changed ? soekris_cause_name(cause) : "none");
	return next;
}
