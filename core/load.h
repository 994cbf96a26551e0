/* SPDX-License-Identifier: GPL-2.0-only */
/* Load measurement: two glimpses of a CPU make one sample. */
#ifndef _SOEKRIS_LOAD_H
#define _SOEKRIS_LOAD_H

#include <linux/limits.h>
#include <linux/types.h>

/* What a timer interrupt can interrupt. */
enum soekris_context {
	SOEKRIS_IDLE,
	SOEKRIS_IDLE_SOFTIRQ, /* a softirq that borrows the idle task */
	SOEKRIS_THREAD_SOFTIRQ, /* ksoftirqd or threaded NAPI, at their work */
	SOEKRIS_TASK_SOFTIRQ, /* a softirq in any other task */
	SOEKRIS_TASK,
	SOEKRIS_IGNORED_TASK, /* a nice task, under ignore_nice_load */
	SOEKRIS_OWN_WORKER,
};

/**
 * struct soekris_glimpse - a CPU as its timer interrupt found it
 * @context: what was interrupted
 * @task: the pid of the current task
 * @task_exits: how often that has given way to another
 * @idle_exits: how often the idle task has
 * @softirqs: how many softirq handlers have begun
 * @iowait_us: time spent waiting for I/O; always 0 without io_is_busy
 *
 * The counters may wrap.
 */
struct soekris_glimpse {
	enum soekris_context context;
	pid_t task;
	u32 task_exits;
	u32 idle_exits;
	u32 softirqs;
	u32 iowait_us;
};

/**
 * struct soekris_sample - what a CPU has done since its previous sample
 * @us: the time since then
 * @busy_us: an estimate of how much of that it worked; right only on average
 * @unseen_us: how long tasks may have run without a glimpse meeting them
 * @run_us: how long it has been seen working without a pause, up to now
 * @slept_us: how long it has been seen sleeping, up to now or to a wakeup
 * @task: the pid of the task that began that run; 0 for a softirq, or when not @busy
 * @busy: it is working at this instant
 * @tasks: a task has run or waited for I/O, so the work is not packets' alone
 * @woke: something has begun to run meanwhile
 */
struct soekris_sample {
	u32 us;
	u32 busy_us;
	u32 unseen_us;
	u32 run_us;
	u32 slept_us;
	pid_t task;
	bool busy;
	bool tasks;
	bool woke;
};

/**
 * struct soekris_load - what a glimpse is compared with
 * @glimpse: the previous glimpse
 * @sample: the previous sample
 * @carried_us: time spent waiting for I/O that no sample has counted yet
 * @beside_thread: the last work that a glimpse met was SOEKRIS_THREAD_SOFTIRQ
 * @beside_ignored: an ignored task has been seen since the idle task last ran
 * @parked: the sampler has been parked since; set by whoever parks it
 */
struct soekris_load {
	struct soekris_glimpse glimpse;
	struct soekris_sample sample;
	u32 carried_us;
	bool beside_thread;
	bool beside_ignored;
	bool parked;
};

static inline u32 soekris_add_capped(u32 a, u32 b)
{
	return a + b < a ? U32_MAX : a + b;
}

struct soekris_sample soekris_load_sample(struct soekris_load *load,
					  const struct soekris_glimpse *now, u32 us, u32 period_us);
u32 soekris_hidden_khz(u32 was_khz, u32 clock_khz, u32 span_us, s32 unseen_us);

#endif /* _SOEKRIS_LOAD_H */
