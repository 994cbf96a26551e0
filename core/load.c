// SPDX-License-Identifier: GPL-2.0-only
/*
 * Load measurement, without the kernel's idle time. That counts a softirq as
 * idle once an interrupt has nested in it, as ours does; and under nohz=off, or
 * since Linux 7.2 while the tick runs, it advances only in whole ticks. What
 * the timer interrupts, and whether the idle task has run, hold everywhere.
 */

#include <linux/kernel.h>

#include "load.h"

/* The kernel may count waiting for I/O a whole tick at a time. */
#define LONGEST_TICK_US 10000

static bool is_busy(const struct soekris_load *load, enum soekris_context context)
{
	/* The worker hides whatever it has preempted. */
	if (context == SOEKRIS_OWN_WORKER)
		return load->busy;

	return context != SOEKRIS_IDLE && context != SOEKRIS_IGNORED_TASK;
}

static bool never_idled(const struct soekris_load *load, const struct soekris_glimpse *now)
{
	const struct soekris_glimpse *last = &load->last;

	/* An ignored task stands in for the idle task, and nothing counts its runs. */
	if (load->beside_ignored)
		return now->context == SOEKRIS_TASK && now->task == last->task &&
		       now->task_exits == last->task_exits;

	return now->idle_exits == last->idle_exits &&
	       (now->context != SOEKRIS_IDLE_SOFTIRQ || now->softirqs == last->softirqs);
}

/* What exceeds this sample's span is carried over to the next ones. */
static bool waited_for_io(struct soekris_load *load, const struct soekris_glimpse *now, u32 span_us)
{
	s64 waited_us = 0;

	/* Signed, as the count can step back. */
	if (now->iowait_us && load->last.iowait_us)
		waited_us = (s64)load->carried_us + (s32)(now->iowait_us - load->last.iowait_us);

	load->carried_us = clamp_t(s64, waited_us - span_us, 0, LONGEST_TICK_US);
	return waited_us > span_us / 2;
}

/* A task ends the parking, but a softirq need not. Take each to have spoilt a period. */
static u32 slept_while_parked(u32 us, u32 softirqs, u32 period_us)
{
	return us - min_t(u64, us, (u64)softirqs * period_us);
}

/**
 * soekris_load_sample - compare a glimpse with the one before
 * @load: the CPU's state
 * @now: the glimpse
 * @us: the time between the two
 * @period_us: the sampling period
 *
 * Return: the sample.
 */
struct soekris_sample soekris_load_sample(struct soekris_load *load,
					  const struct soekris_glimpse *now, u32 us, u32 period_us)
{
	bool waiting = waited_for_io(load, now, load->parked ? period_us : us);
	bool idled = now->idle_exits != load->last.idle_exits;
	u32 softirqs = now->softirqs - load->last.softirqs;
	struct soekris_sample sample = { .us = us };

	load->beside_ignored = now->context == SOEKRIS_IGNORED_TASK ||
			       (load->beside_ignored && !idled);

	sample.busy = waiting || is_busy(load, now->context);
	sample.unbroken = load->busy && sample.busy && (waiting || never_idled(load, now));
	sample.woke = idled || softirqs;
	sample.task = now->context == SOEKRIS_TASK ? now->task : 0;
	if (load->parked)
		sample.slept_us = slept_while_parked(us, softirqs, period_us);
	else if (!load->busy && !sample.busy && !sample.woke)
		sample.slept_us = us;

	load->last = *now;
	load->busy = sample.busy;
	load->idle_samples = sample.busy ? 0 : load->idle_samples + 1;
	load->parked = false;
	return sample;
}
