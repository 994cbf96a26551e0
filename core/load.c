// SPDX-License-Identifier: GPL-2.0-only
/*
 * Load measurement, without the kernel's idle time. That counts a softirq as
 * idle once an interrupt has nested in it, as ours does; and under nohz=off, or
 * since Linux 7.2 while the tick runs, it advances only in whole ticks. What
 * the timer interrupts, and whether the idle task has run, hold everywhere.
 */

#include <linux/jiffies.h>
#include <linux/kernel.h>

#include "load.h"

static bool is_busy(const struct soekris_load *load, enum soekris_context context)
{
	/* The worker hides whatever it has preempted. */
	if (context == SOEKRIS_OWN_WORKER)
		return load->busy;

	return context != SOEKRIS_IDLE && context != SOEKRIS_IGNORED_TASK;
}

static bool never_idled(const struct soekris_load *load, const struct soekris_glimpse *now)
{
	/* An ignored task stands in for the idle task, and nothing counts its runs. */
	if (load->ignored || now->idle_exits != load->last.idle_exits)
		return false;

	return now->context != SOEKRIS_IDLE_SOFTIRQ || now->softirqs == load->last.softirqs;
}

/*
 * Only the kernel's count tells of waiting for I/O. It may come a whole tick at a
 * time, so what exceeds this sample's span is carried over to the next ones.
 */
static bool waited_for_io(struct soekris_load *load, const struct soekris_glimpse *now, u32 span_us)
{
	s64 waited_us = 0;

	/* Signed, as the count can step back. */
	if (now->iowait_us && load->last.iowait_us)
		waited_us = (s64)load->carried_us + (s32)(now->iowait_us - load->last.iowait_us);

	load->carried_us = clamp_t(s64, waited_us - span_us, 0, TICK_USEC);
	return waited_us >= span_us / 2;
}

/* Fill in all of @sample but its length. @span_us is the time that it stands for. */
void soekris_load_sample(struct soekris_load *load, const struct soekris_glimpse *now, u32 span_us,
			 struct soekris_sample *sample)
{
	bool waiting = waited_for_io(load, now, span_us);

	load->ignored = load->ignored << 1 | (now->context == SOEKRIS_IGNORED_TASK);
	load->net_rx = now->net_rx - load->last.net_rx;

	sample->busy = waiting || is_busy(load, now->context);
	sample->unbroken = load->busy && sample->busy && (waiting || never_idled(load, now));
	sample->user = now->context == SOEKRIS_TASK;
	sample->task = sample->user || now->context == SOEKRIS_KTHREAD ? now->task : 0;
	sample->traffic = load->net_rx || now->context == SOEKRIS_IDLE_SOFTIRQ;

	load->busy = sample->busy;
	load->last = *now;
}

/**
 * soekris_load_unpark - decide what the time that a sampler was parked counts as
 * @load: as soekris_load_sample() left it
 * @parked: that time, in periods
 * @hold: the hold, in periods
 * @holding: the CPU's vote was above the lowest frequency meanwhile
 * @sample: the sample that ends it, which is given its length
 */
void soekris_load_unpark(const struct soekris_load *load, u64 parked, u32 hold, bool holding,
			 struct soekris_sample *sample)
{
	/* Packets came during a hold, so that was not idle time. */
	if (holding && sample->traffic) {
		sample->periods = 1;
		return;
	}

	sample->periods = clamp_t(u64, parked, 1, U32_MAX);
	/* Stray packets may be hours old. A stream has one in each hold. */
	sample->traffic = load->net_rx > 1 && (u64)load->net_rx * hold >= sample->periods;
}
