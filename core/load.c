// SPDX-License-Identifier: GPL-2.0-only
/*
 * Load measurement, without the kernel's idle time. That counts a softirq as
 * idle once an interrupt has nested in it, as ours does; and under nohz=off, or
 * since Linux 7.2 while the tick runs, it advances only in whole ticks. What
 * the timer interrupts, and whether the idle task has run, hold everywhere.
 */

#include <linux/kernel.h>
#include <linux/math64.h>

#include "load.h"
#include "pace.h"

/* The kernel may count waiting for I/O a whole tick at a time. */
#define LONGEST_TICK_US 10000
/* After this much sleep, a thread of packets is no likelier to wake than any other. */
#define PACKETS_END_US 10000
/* Hidden load is believed from this part of the time up, and then down to that part. */
#define HIDDEN_BEGINS 4
#define HIDDEN_ENDS 32

static bool is_busy(const struct soekris_load *load, enum soekris_context context)
{
	/* The worker hides whatever it has preempted. */
	if (context == SOEKRIS_OWN_WORKER)
		return load->sample.busy;

	return context != SOEKRIS_IDLE && context != SOEKRIS_IGNORED_TASK;
}

/* Whether the idle task has given way, or an ignored task that stands in for it may have. */
static bool task_woke(const struct soekris_load *load, const struct soekris_snapshot *now)
{
	const struct soekris_snapshot *last = &load->snapshot;

	if (load->beside_ignored)
		return now->task != last->task || now->task_exits != last->task_exits;
	return now->idle_exits != last->idle_exits;
}

/* A wakeup is put down to a thread of packets, or to an ignored task, if that was met last. */
static bool is_for_tasks(struct soekris_load *load, enum soekris_context context, bool woken)
{
	bool in_task = context == SOEKRIS_TASK || context == SOEKRIS_TASK_SOFTIRQ;

	if (in_task || context == SOEKRIS_THREAD_SOFTIRQ || context == SOEKRIS_IGNORED_TASK)
		load->ignore_wakeups = !in_task;
	return in_task || (woken && !load->ignore_wakeups);
}

/* What exceeds this sample's span is carried over to the next ones. */
static u32 waited_for_io(struct soekris_load *load, const struct soekris_snapshot *now, u32 span_us)
{
	s64 waited_us = 0;

	/* Signed, as the count can step back. */
	if (now->iowait_us && load->snapshot.iowait_us)
		waited_us = (s64)load->carried_us +
			    (s32)(now->iowait_us - load->snapshot.iowait_us);

	load->carried_us = clamp_t(s64, waited_us - span_us, 0, LONGEST_TICK_US);
	return clamp_t(s64, waited_us, 0, span_us);
}

/* On average a run ends half way between two looks. But a guess alone must not earn a fall. */
static u32 slept_since_us(const struct soekris_sample *last, u32 us, u32 period_us)
{
	if (last->run_us)
		return min(us, soekris_patience_us(period_us)) / 2;
	return last->busy ? 0 : us;
}

/*
 * Compare a snapshot with the one @us before. It stands for all the time between them. The first
 * after parking comes just after a wakeup, and stands for one close look.
 */
struct soekris_sample soekris_load_sample(struct soekris_load *load,
					  const struct soekris_snapshot *now, u32 us, u32 period_us)
{
	const struct soekris_sample *last = &load->sample;
	u32 close_us = soekris_close_look_us(period_us), span_us = load->parked ? close_us : us;
	u32 waited_us = waited_for_io(load, now, span_us);
	u32 softirqs = now->softirqs - load->snapshot.softirqs;
	bool working = is_busy(load, now->context), waiting = waited_us > span_us / 2;
	bool woken = task_woke(load, now);
	/* A new softirq may follow a pause, but hardly after one that had so much to do. */
	bool paused = woken || (now->context == SOEKRIS_IDLE_SOFTIRQ && softirqs &&
				last->run_us < soekris_patience_us(period_us));
	struct soekris_sample sample = {
		.us = us,
		.busy_us = waited_us + (working ? span_us : 0),
		.task = now->context == SOEKRIS_TASK ? now->task : 0,
		.busy = working || waiting,
		.woke = woken || softirqs,
	};

	if (last->busy && sample.busy && (waiting || !paused)) {
		sample.run_us = soekris_add_capped(last->run_us, us);
		sample.task = last->task;
	}

	/* A task ends the parking, but a softirq need not. Take each to have spoilt a period. */
	if (load->parked)
		sample.slept_us = us - min_t(u64, us, (u64)softirqs * period_us);
	else if (!sample.busy && !sample.woke)
		sample.slept_us = slept_since_us(last, us, period_us);
	if (sample.slept_us && !last->woke)
		sample.slept_us = soekris_add_capped(sample.slept_us, last->slept_us);

	if (sample.slept_us > PACKETS_END_US)
		load->ignore_wakeups = false;
	sample.tasks = is_for_tasks(load, now->context, woken) || waited_us;
	if (woken && !working && load->parked)
		sample.busy_us += close_us / 4;
	else if (sample.tasks && !working && us > 2 * close_us)
		sample.unseen_us = min(us, soekris_patience_us(period_us));

	load->beside_ignored = now->context == SOEKRIS_IGNORED_TASK ||
			       (load->beside_ignored &&
				now->idle_exits == load->snapshot.idle_exits);
	load->snapshot = *now;
	load->sample = sample;
	load->parked = false;
	return sample;
}

/*
 * Return the clock that the load which snapshots miss would fill, as they always miss hard
 * interrupts. @unseen_us is the kernel's count of busy time in @span_us, less the samples'.
 * Both counts are rough, so it takes a large difference to begin with.
 */
u32 soekris_hidden_khz(u32 was_khz, u32 clock_khz, u32 span_us, s32 unseen_us)
{
	if (unseen_us <= (s32)(span_us / (was_khz ? HIDDEN_ENDS : HIDDEN_BEGINS)))
		return 0;
	return div_u64((u64)clock_khz * unseen_us, max_t(u32, span_us, unseen_us));
}
