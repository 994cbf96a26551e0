/* SPDX-License-Identifier: GPL-2.0-only */
/* Load measurement: two snapshots of a CPU make one sample. */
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

/* A CPU as its timer interrupt found it. The counters may wrap. */
struct soekris_snapshot {
	enum soekris_context context; /* what was interrupted */
	pid_t task; /* the current task */
	u32 task_exits; /* how often that has given way to another */
	u32 idle_exits; /* how often the idle task has */
	u32 softirqs; /* how many softirq handlers have begun */
	u32 iowait_us; /* time spent waiting for I/O; always 0 without io_is_busy */
};

/* What a CPU has done since its previous sample. */
struct soekris_sample {
	u32 us; /* the time since then */
	u32 busy_us; /* an estimate of how much of that it worked; right only on average */
	u32 unseen_us; /* how long tasks may have run without a snapshot meeting them */
	u32 run_us; /* how long it has been seen working without a pause, up to now */
	u32 slept_us; /* how long it has been sleeping, up to now or to a wakeup */
	pid_t task; /* the task that began that run; 0 for a softirq, or when not @busy */
	bool busy; /* it is working at this instant */
	bool tasks; /* a task has run or waited for I/O, so the work is not packets' alone */
	bool woke; /* something has begun to run meanwhile */
};

/* What a snapshot is compared with. */
struct soekris_load {
	struct soekris_snapshot snapshot; /* the previous one */
	struct soekris_sample sample; /* the previous one */
	u32 carried_us; /* time spent waiting for I/O that no sample has counted yet */
	bool ignore_wakeups; /* the last task met handles packets, or is an ignored one */
	bool beside_ignored; /* an ignored task has been seen since the idle task last ran */
	bool parked; /* the sampler has been parked since; set by whoever parks it */
};

static inline u32 soekris_add_capped(u32 a, u32 b)
{
	return a + b < a ? U32_MAX : a + b;
}

struct soekris_sample soekris_load_sample(struct soekris_load *load,
					  const struct soekris_snapshot *now, u32 us,
					  u32 period_us);
u32 soekris_hidden_khz(u32 was_khz, u32 clock_khz, u32 span_us, s32 unseen_us);

#endif /* _SOEKRIS_LOAD_H */
