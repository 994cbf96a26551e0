/* SPDX-License-Identifier: GPL-2.0-only */
/* The rule: one CPU's samples in, its vote for a frequency out. */
#ifndef _SOEKRIS_RULE_H
#define _SOEKRIS_RULE_H

#include "debt.h"
#include "load.h"

#define SOEKRIS_VOTE_MAX U32_MAX

/* All that the rule remembers of one CPU. */
struct soekris_rule {
	u32 vote_khz; /* the lowest frequency that this CPU accepts */
	u32 mean_khz; /* what its latest windows have needed, on average */
	u32 hold_us; /* the length of its windows while it is held; otherwise 0 */
	u32 span_us; /* the time since the present window began */
	u32 work_us; /* its work since then, as time at the top clock */
	u32 run_us; /* the same, of its longest run that was not long */
	u32 box_work_us; /* the budget's count of work back then */
	pid_t task; /* the last task to have a long run */
	/*
	 * Above 0, a bit for each of that task's last two runs, set if it was long.
	 * Below 0, a count of the rises that have been wasted since.
	 */
	int runs;
};

/* What the rule makes of a sample, beside the vote. */
struct soekris_verdict {
	u32 debt_us; /* the time that tasks have lost, and that is not yet paid off */
	u32 rise_in_us; /* how much longer a run may go on; 0 if it saturates the CPU */
	u32 fall_in_us; /* when the vote may be lower, should the CPU sleep; 0 at the floor */
	bool rose; /* it has voted for the top, if only once more */
	bool joined; /* it did so for a job on other CPUs, with no work of its own */
	bool wake_others; /* a CPU of each other policy must be sampled now, so that it joins */
	bool pinned; /* its vote stays at the top whatever it does, until the debt is paid */
	bool losing; /* the clock is below the top, and the debt is worth watching */
};

/* A CPU of which nothing is known but its vote. */
static inline struct soekris_rule soekris_new_rule(const struct soekris_budget *budget, u32 khz)
{
	return (struct soekris_rule){ khz, .box_work_us = atomic_read(&budget->work_us) };
}

struct soekris_verdict soekris_rule_step(struct soekris_rule *rule, struct soekris_budget *budget,
					 const struct soekris_setting *set,
					 const struct soekris_sample *sample);

#endif /* _SOEKRIS_RULE_H */
