/* SPDX-License-Identifier: GPL-2.0-only */
/* Load measurement: two glimpses of a CPU make one sample. */
#ifndef _SOEKRIS_LOAD_H
#define _SOEKRIS_LOAD_H

#include <linux/types.h>

/* From a wakeup to the first glimpse: the task is running by then, and trivial ones are done. */
#define SOEKRIS_FIRST_LOOK_US 100
/* On a CPU at rest it is put off for this long, and inferred from what that one finds. */
#define SOEKRIS_PUT_OFF_US 1000
/* The scheduler tracks load in steps of 2^20 ns, and tells of a wakeup only once in each. */
#define SOEKRIS_DEAF_US 1049
/* A packet unparks the sampler only this soon after another, so a stray one costs nothing. */
#define SOEKRIS_PACKET_PAIR_US 10000

/* What a timer interrupt can interrupt. */
enum soekris_context {
	SOEKRIS_IDLE,
	SOEKRIS_IDLE_SOFTIRQ, /* a softirq that borrows the idle task */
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
 * @slept_us: how much of that it slept, from the start
 * @task: the pid of the running task; 0 in a softirq, or when not @busy
 * @busy: it is working at this instant
 * @unbroken: it has been working all the time
 * @woke: something has begun to run meanwhile
 */
struct soekris_sample {
	u32 us;
	u32 slept_us;
	pid_t task;
	bool busy;
	bool unbroken;
	bool woke;
};

/**
 * struct soekris_load - what a glimpse is compared with
 * @last: the previous glimpse
 * @carried_us: time spent waiting for I/O that no sample has counted yet
 * @idle_samples: how many in a row were not busy
 * @beside_ignored: an ignored task has been seen since the idle task last ran
 * @busy: the previous sample was busy
 * @parked: the sampler has been parked since; set by whoever parks it
 */
struct soekris_load {
	struct soekris_glimpse last;
	u32 carried_us;
	u32 idle_samples;
	bool beside_ignored;
	bool busy;
	bool parked;
};

struct soekris_sample soekris_load_sample(struct soekris_load *load,
					  const struct soekris_glimpse *now, u32 us, u32 period_us);

#endif /* _SOEKRIS_LOAD_H */
