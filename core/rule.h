/* SPDX-License-Identifier: GPL-2.0-only */
/* The rule: one CPU's samples in, its vote for a frequency out. */
#ifndef _SOEKRIS_RULE_H
#define _SOEKRIS_RULE_H

#include <linux/limits.h>

#include "load.h"

#define SOEKRIS_VOTE_MAX U32_MAX

/**
 * struct soekris_setting - the conditions under which a sample was taken
 * @clock_khz: the frequency that the policy is set to
 * @floor_khz: its lowest usable frequency
 * @top_khz: its highest
 * @period_us: the sampling period
 * @up_threshold: the load that counts as saturated, in percent
 * @hold_us: the owner's fixed hold, or 0
 * @since_fall_us: the time since the policy's clock last fell
 * @fall_wait_us: the time until it may fall again
 */
struct soekris_setting {
	u32 clock_khz;
	u32 floor_khz;
	u32 top_khz;
	u32 period_us;
	u32 up_threshold;
	u32 hold_us;
	u32 since_fall_us;
	u32 fall_wait_us;
};

/**
 * struct soekris_rule - all that the rule remembers of one CPU
 * @work: the clock in kHz times the busy time, over @span_us
 * @span_us: the time since the CPU was saturated, halved after each hold
 * @vote_khz: the lowest frequency that this CPU accepts
 * @run_us: the length of the present run
 * @excess: busy samples beyond up_threshold's share, in hundredths
 * @asleep_us: the length of the present sleep
 * @bar_khz: a regretted fall keeps votes at or above this; 0 if there is none
 * @calm_us: the time in long gaps since the bar last moved
 * @run_task: the task that began the present run
 * @long_task: the last task to begin a long run
 * @long_runs: how many of its runs in a row were long
 */
struct soekris_rule {
	u64 work;
	u32 span_us;
	u32 vote_khz;
	u32 run_us;
	u32 excess;
	u32 asleep_us;
	u32 bar_khz;
	u32 calm_us;
	pid_t run_task;
	pid_t long_task;
	u32 long_runs;
};

/**
 * struct soekris_next - when to take the next sample
 * @us: after this long; if @park, 0 means never
 * @park: or as soon as the CPU has work
 * @exact: keep to @us, which is otherwise a mean
 */
struct soekris_next {
	u32 us;
	bool park;
	bool exact;
};

/* Nothing is known of the load, and too slow is the worse mistake. */
#define SOEKRIS_RULE_START ((struct soekris_rule){ .vote_khz = SOEKRIS_VOTE_MAX })

struct soekris_next soekris_rule_step(struct soekris_rule *rule, const struct soekris_setting *set,
				      const struct soekris_sample *sample);
bool soekris_rule_at_rest(const struct soekris_rule *rule, const struct soekris_load *load,
			  s64 parked_us, s64 since_fall_us);
u64 soekris_delay_ns(u32 *seed, struct soekris_next next);

#endif /* _SOEKRIS_RULE_H */
