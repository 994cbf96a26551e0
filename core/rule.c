// SPDX-License-Identifier: GPL-2.0-only
/* The rule. No clock, lock or cpufreq call belongs here. */

#include <linux/kernel.h>
#include <linux/math64.h>

#include "rule.h"

/**
 * DOC: The rule
 *
 * Each CPU votes for a frequency, and its policy runs at the lowest usable one
 * that satisfies every vote. A CPU is sampled once a period. A sample says
 * whether it is busy, in a task or a softirq, and whether it has been idle at
 * all since the sample before. Work is busy time multiplied by the clock, so it
 * means the same at every frequency. A run is a stretch without idle time.
 *
 * 1. Jump. The CPU votes for the maximum when it is saturated: a run has lasted
 *    two periods, or the mean load has reached ``up_threshold``. It does not
 *    wait for a run that history says will last that long: the same task's last
 *    run did, or the last two that programs began on this CPU did.
 *
 * 2. Fall. After each hold without saturation, it votes for the frequency at
 *    which the measured work, plus the error of the measurement, stays below
 *    ``up_threshold``. Such a vote can keep or lower the clock, but not raise it.
 *
 * 3. Regret. If it saturates within a hold of the clock going down, it votes
 *    above that clock from then on; likewise within twelve holds, if the run was
 *    brief and more work follows. The bar sinks slowly, and two idle holds clear
 *    it. So periodic work climbs to a frequency that suits it, and stays there.
 *
 * 4. Park. An idle CPU that has had no packets for a hold is not sampled until it
 *    has work. If its vote is above the lowest frequency, it also wakes when the
 *    hold ends, to fall.
 */

/* One period is too eager: it jumps for every short wakeup and packet train. */
#define RUN_PERIODS 2
/* Sampling a CPU that is flat out at the maximum can only slow it down. */
#define SATURATED_STRIDE 4
/* The mean load needs this many samples, and forgets at twice as many. */
#define STEADY_PERIODS 64
/* A bar is a quarter above the regretted clock; it sinks back in 114 holds. */
#define BAR_RISE_SHIFT 2
#define BAR_SINK_SHIFT 9
/* A clock that only just fails to carry periodic work takes a while to show it. */
#define MARGINAL_HOLDS 12
/* Idle samples in a row before parking in a hold. */
#define QUIET_PERIODS 3
#define LOAD_SCALE 256

static u32 add_capped(u32 a, u64 b)
{
	return min_t(u64, a + b, U32_MAX);
}

void soekris_rule_reset(struct soekris_rule *rule)
{
	/* Nothing is known of the load, and too slow is the worse mistake. */
	*rule = (struct soekris_rule){
		.vote_khz = SOEKRIS_VOTE_MAX,
		.since_fall = U32_MAX,
		.since_traffic = U32_MAX,
	};
}

/**
 * soekris_carrying_khz - the frequency that carries some work with headroom
 * @tally: the work, over at least one period
 * @set: the present clock and threshold
 *
 * Counting n busy samples has an error of about sqrt(n). Twice that, plus one,
 * is the headroom: wide after a short measurement, narrow after a long one.
 *
 * Return: the frequency in kHz, at most the present clock; 0 for no work.
 */
u32 soekris_carrying_khz(const struct soekris_tally *tally, const struct soekris_setting *set)
{
	u64 busy, load;

	if (!tally->work)
		return 0;
	if (tally->work >= (u64)tally->periods * set->clock_khz)
		return set->clock_khz;

	busy = div_u64(tally->work * LOAD_SCALE, set->clock_khz);
	load = div_u64(busy + 2 * int_sqrt64(busy * LOAD_SCALE) + LOAD_SCALE, tally->periods);
	return min_t(u64, div_u64(load * set->clock_khz * 100, LOAD_SCALE * set->up_threshold),
		     set->clock_khz);
}

static bool load_reaches(const struct soekris_tally *tally, u32 khz, u32 percent)
{
	return tally->work * 100 >= (u64)tally->periods * khz * percent;
}

static bool run_saturates(u32 work, u32 khz)
{
	return work / RUN_PERIODS >= khz;
}

static void end_run(struct soekris_rule *rule, const struct soekris_setting *set)
{
	if (rule->run_by_user) {
		rule->past_runs[1] = rule->past_runs[0];
		rule->past_runs[0] = rule->run;
	}
	if (rule->run_task && run_saturates(rule->run, set->floor_khz)) {
		rule->long_task = rule->run_task;
		rule->long_run = rule->run;
	} else if (rule->run_task == rule->long_task) {
		rule->long_task = 0;
	}
	rule->run = 0;
}

/* Return the work that the present run has done, or is expected to do. */
static u32 track_run(struct soekris_rule *rule, const struct soekris_setting *set,
		     const struct soekris_sample *sample)
{
	if (sample->unbroken) {
		rule->run = add_capped(rule->run, (u64)set->clock_khz * sample->periods);
		return rule->run;
	}

	end_run(rule, set);
	rule->run_task = sample->task;
	rule->run_by_user = sample->user;
	if (sample->task && sample->task == rule->long_task)
		return rule->long_run;
	/* The kernel's housekeeping falls between a program's runs, and is not one. */
	return sample->user ? min(rule->past_runs[0], rule->past_runs[1]) : 0;
}

static void account(struct soekris_rule *rule, const struct soekris_setting *set,
		    const struct soekris_sample *sample)
{
	/* Beyond two holds, the length of a sleep makes no difference. */
	u32 periods = min(sample->periods, 2 * (set->hold + STEADY_PERIODS));
	u64 work = (u64)set->clock_khz * (sample->unbroken ? periods : sample->busy);

	if (set->clock_khz < rule->clock_khz)
		rule->since_fall = 0;
	rule->clock_khz = set->clock_khz;
	rule->since_fall = add_capped(rule->since_fall, periods);
	rule->since_traffic = sample->traffic ? 0 : add_capped(rule->since_traffic, periods);

	if (!sample->unbroken)
		rule->since_busy = add_capped(rule->since_busy, periods);
	if (rule->since_busy >= 2 * set->hold)
		rule->bar_khz = 0;
	if (sample->busy)
		rule->since_busy = 0;

	rule->recent.work += work;
	rule->recent.periods += periods;
	rule->steady.work += work;
	rule->steady.periods += periods;
	while (rule->steady.periods >= 2 * STEADY_PERIODS) {
		rule->steady.work /= 2;
		rule->steady.periods /= 2;
	}
}

static void raise_bar(struct soekris_rule *rule, u32 khz)
{
	rule->bar_khz = max(rule->bar_khz, add_capped(khz, khz >> BAR_RISE_SHIFT));
}

static void jump(struct soekris_rule *rule, const struct soekris_setting *set)
{
	if (rule->since_fall <= set->hold)
		raise_bar(rule, set->clock_khz);
	/* A run that is not brief comes here again, at the maximum, and clears this. */
	rule->marginal_khz = rule->since_fall <= MARGINAL_HOLDS * set->hold ? set->clock_khz : 0;

	rule->vote_khz = SOEKRIS_VOTE_MAX;
	rule->since_fall = U32_MAX;
	rule->recent = (struct soekris_tally){};
	rule->steady = (struct soekris_tally){};
}

static void fall(struct soekris_rule *rule, const struct soekris_setting *set)
{
	u32 recent_khz = soekris_carrying_khz(&rule->recent, set);
	u32 khz = soekris_carrying_khz(&rule->steady, set);

	/* If the hold needs less in spite of its wider headroom, the load has dropped. */
	if (recent_khz < khz) {
		rule->steady = rule->recent;
		khz = recent_khz;
	}
	if (rule->recent.work > set->clock_khz)
		raise_bar(rule, rule->marginal_khz);
	rule->marginal_khz = 0;

	rule->recent = (struct soekris_tally){};
	rule->bar_khz -= rule->bar_khz >> BAR_SINK_SHIFT;
	rule->vote_khz = max(khz, min(rule->bar_khz, set->clock_khz));
}

static bool may_park(const struct soekris_rule *rule, const struct soekris_setting *set)
{
	if (!rule->since_busy || rule->since_traffic < set->hold)
		return false;

	/* Parking coarsens the tallies, so not between wakeups that are close together. */
	if (rule->vote_khz > set->floor_khz)
		return rule->since_busy >= QUIET_PERIODS;
	return !load_reaches(&rule->steady, set->floor_khz / 2, set->up_threshold);
}

/**
 * soekris_rule_step - take one sample into account, and update the vote
 * @rule: the CPU's state
 * @set: the conditions under which the sample was taken
 * @sample: the sample
 *
 * Return: the number of periods until the next sample, or 0 to park: until
 * the CPU has work if the vote is 0, and otherwise for at most @rule->hold_left.
 */
u32 soekris_rule_step(struct soekris_rule *rule, const struct soekris_setting *set,
		      const struct soekris_sample *sample)
{
	u32 run = track_run(rule, set, sample);

	account(rule, set, sample);

	if (run_saturates(run, set->clock_khz) ||
	    (rule->steady.periods >= STEADY_PERIODS &&
	     load_reaches(&rule->steady, set->clock_khz, set->up_threshold))) {
		jump(rule, set);
		return run_saturates(rule->run / 2, set->clock_khz) ? SATURATED_STRIDE : 1;
	}

	if (rule->recent.periods >= set->hold)
		fall(rule, set);

	if (!may_park(rule, set))
		return 1;

	if (rule->vote_khz <= set->floor_khz)
		rule->vote_khz = 0;
	rule->hold_left = set->hold - rule->recent.periods;
	return 0;
}
