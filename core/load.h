/* SPDX-License-Identifier: GPL-2.0-only */
/* Load measurement: two glimpses of a CPU make one sample. */
#ifndef _SOEKRIS_LOAD_H
#define _SOEKRIS_LOAD_H

#include "rule.h"

/* What a timer interrupt can interrupt. */
enum soekris_context {
	SOEKRIS_IDLE,
	SOEKRIS_IDLE_SOFTIRQ, /* a softirq that borrows the idle task */
	SOEKRIS_TASK_SOFTIRQ, /* a softirq in any other task */
	SOEKRIS_TASK,
	SOEKRIS_KTHREAD,
	SOEKRIS_IGNORED_TASK, /* a nice task, under ignore_nice_load */
	SOEKRIS_OWN_WORKER,
};

/**
 * struct soekris_glimpse - a CPU as its timer interrupt found it
 * @context: what was interrupted
 * @task: the pid of the current task
 * @idle_exits: how often the idle task has given way to another
 * @softirqs: how many softirq handlers have begun
 * @net_rx: how many of those were NET_RX
 * @iowait_us: time spent waiting for I/O; always 0 without io_is_busy
 *
 * The counters may wrap.
 */
struct soekris_glimpse {
	enum soekris_context context;
	pid_t task;
	u32 idle_exits;
	u32 softirqs;
	u32 net_rx;
	u32 iowait_us;
};

/**
 * struct soekris_load - what a sample is compared with
 * @last: the previous glimpse
 * @net_rx: how many NET_RX handlers began between it and the one before
 * @carried_us: time spent waiting for I/O that no sample has counted yet
 * @ignored: a bit for each recent glimpse that found an ignored task
 * @busy: the previous sample was busy
 */
struct soekris_load {
	struct soekris_glimpse last;
	u32 net_rx;
	u32 carried_us;
	u32 ignored;
	bool busy;
};

void soekris_load_sample(struct soekris_load *load, const struct soekris_glimpse *now, u32 span_us,
			 struct soekris_sample *sample);
void soekris_load_unpark(const struct soekris_load *load, u64 parked, u32 hold, bool holding,
			 struct soekris_sample *sample);

#endif /* _SOEKRIS_LOAD_H */
