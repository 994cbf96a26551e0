/* SPDX-License-Identifier: GPL-2.0-only */
/* The rule: one CPU's samples in, its vote for a frequency out. */
#ifndef _SOEKRIS_RULE_H
#define _SOEKRIS_RULE_H

#include <linux/limits.h>
#include <linux/types.h>

#define SOEKRIS_VOTE_MAX U32_MAX

/**
 * struct soekris_sample - what a CPU was doing when its timer fired
 * @periods: time since the previous sample, in periods; at least 1
 * @task: the pid of the running task; 0 in a softirq, or when not @busy
 * @user: that task is a program, and not a kernel thread
 * @busy: the CPU was working at that instant
 * @unbroken: it has been working ever since the previous sample
 * @traffic: it is in a softirq, or has received packets since the previous sample
 */
struct soekris_sample {
	u32 periods;
	pid_t task;
	bool user;
	bool busy;
	bool unbroken;
	bool traffic;
};

/**
 * struct soekris_setting - the conditions under which a sample was taken
 * @clock_khz: the frequency that the policy is set to
 * @floor_khz: its lowest usable frequency
 * @up_threshold: the load that counts as saturated, in percent
 * @hold: the hold, in periods
 */
struct soekris_setting {
	u32 clock_khz;
	u32 floor_khz;
	u32 up_threshold;
	u32 hold;
};

/**
 * struct soekris_tally - work over a stretch of time
 * @work: the sum of the clock, in kHz, over the periods that were busy
 * @periods: the length of the stretch
 */
struct soekris_tally {
	u64 work;
	u32 periods;
};

/**
 * struct soekris_rule - all that the rule remembers of one CPU
 * @vote_khz: the lowest frequency that this CPU accepts
 * @hold_left: periods until the hold ends, as of when the CPU last parked
 * @bar_khz: votes stay above this, as a fall to below it was soon regretted
 * @marginal_khz: the clock that a brief run saturated before this hold, or 0
 * @clock_khz: the clock at the previous sample
 * @since_fall: periods since the clock went down
 * @since_traffic: periods since the last packet
 * @since_busy: periods since the last busy sample
 * @recent: the present hold
 * @steady: the time since the last jump, older periods weighing less
 * @run: work in the present run, a stretch without idle time
 * @run_task: the task that began the run; 0 for a softirq, or no run
 * @run_by_user: that task is a program
 * @past_runs: work in the last two runs that programs began
 * @long_task: the last task to begin a run that would saturate the floor
 * @long_run: work in that run
 */
struct soekris_rule {
	u32 vote_khz;
	u32 hold_left;
	u32 bar_khz;
	u32 marginal_khz;
	u32 clock_khz;
	u32 since_fall;
	u32 since_traffic;
	u32 since_busy;
	struct soekris_tally recent;
	struct soekris_tally steady;
	u32 run;
	pid_t run_task;
	bool run_by_user;
	u32 past_runs[2];
	pid_t long_task;
	u32 long_run;
};

void soekris_rule_reset(struct soekris_rule *rule);
u32 soekris_rule_step(struct soekris_rule *rule, const struct soekris_setting *set,
		      const struct soekris_sample *sample);
u32 soekris_carrying_khz(const struct soekris_tally *tally, const struct soekris_setting *set);

#endif /* _SOEKRIS_RULE_H */
