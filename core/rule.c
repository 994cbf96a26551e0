// SPDX-License-Identifier: GPL-2.0-only
/* The rule. No clock, lock or cpufreq call belongs here. */

#include <linux/kernel.h>
#include <linux/math64.h>

#include "rule.h"

/**
 * DOC: The rule
 *
 * Each CPU votes for a frequency, and its policy runs at the lowest usable one
 * that satisfies every vote. A run is a stretch of work, a task's or packets',
 * without idle time.
 *
 * 1. Rise. A saturated CPU votes for the top. It is saturated when a run has
 *    lasted a millisecond (longer close to the top, where it loses less), or when
 *    its load stays above ``up_threshold``. A task whose last two runs were that
 *    long is not kept waiting for the third.
 *
 * 2. Fall. A CPU that sleeps for a millisecond votes for the floor. One that goes
 *    on working, but is not saturated for 64 ms, votes for the frequency that
 *    carries that work with a quarter to spare.
 *
 * 3. Regret. If it saturates soon after a fall, it sets a bar a quarter above the
 *    clock that failed, and falls no lower until it has slept for 128 ms. The bar
 *    sinks back a step after each two seconds of calm.
 *
 * Two seconds of sleep forget everything. Where the period is over 2 ms, read
 * half a period for each millisecond.
 */

/* Shorter, and the small work of an idle box would raise the clock. */
#define PATIENCE_US 1000
/* It is for a clock that is this far below the top, or further. */
#define LOST_PERCENT 60
/* The excess that proves a load above the threshold, and the one that merits closer looks. */
#define EXCESS_PROOF 400
#define EXCESS_HINT 40
/* So many of those fit in our patience. */
#define CLOSE_LOOKS 8
#define LONG_RUNS 2
/* The hold of a working CPU and of a sleeping one with a bar, in units of patience. */
#define WORKING_HOLD 64
#define BARRED_HOLD 128
/* A fall has paid if it lasts this long, and the load's share of that. */
#define PAID_US 30000
#define PAID_FULL_LOAD_US 1000000
/* A bar at the floor is only a warning, and sinks sooner. */
#define WARNING_US 400000
/* Up to an eighth. */
#define LIGHT_LOAD_SHIFT 3
#define MEMORY_US 2000000
/* A CPU at rest has slept that long. If its clock fell of late, so many samples found it idle. */
#define RESTING_US 2000
#define RESTING_SAMPLES 32

static u32 add_capped(u32 a, u32 b)
{
	return min_t(u64, (u64)a + b, U32_MAX);
}

static u32 patience_us(const struct soekris_setting *set)
{
	return min(set->period_us, max_t(u32, PATIENCE_US, set->period_us / 2));
}

/* Close to the top a run loses little, and may go on until it has lost as much as further down. */
static u32 longest_run_us(const struct soekris_setting *set)
{
	u32 lost = 100 - div_u64(100ULL * set->clock_khz, max(set->top_khz, 1U));

	return set->clock_khz >= set->top_khz || lost >= LOST_PERCENT ?
		       patience_us(set) :
		       patience_us(set) * LOST_PERCENT / lost;
}

static u32 working_hold_us(const struct soekris_setting *set)
{
	return set->hold_us ?: WORKING_HOLD * patience_us(set);
}

static u32 sleeping_hold_us(const struct soekris_rule *rule, const struct soekris_setting *set)
{
	return set->hold_us ?: (rule->bar_khz ? BARRED_HOLD : 1) * patience_us(set);
}

static u64 mean_khz(const struct soekris_rule *rule)
{
	return div_u64(rule->work, max(rule->span_us, 1U));
}

static bool light(const struct soekris_rule *rule, const struct soekris_setting *set)
{
	return mean_khz(rule) <= set->clock_khz >> LIGHT_LOAD_SHIFT;
}

static bool long_run(const struct soekris_rule *rule, const struct soekris_setting *set)
{
	return rule->run_us >= patience_us(set);
}

static void track_sleep(struct soekris_rule *rule, const struct soekris_setting *set,
			const struct soekris_sample *sample)
{
	rule->asleep_us = add_capped(rule->asleep_us, sample->slept_us);
	if (rule->asleep_us >= max_t(u32, MEMORY_US, set->hold_us))
		*rule = (struct soekris_rule){ .asleep_us = U32_MAX };
	if (rule->asleep_us >= sleeping_hold_us(rule, set))
		rule->bar_khz = 0;
	if (sample->busy || sample->woke)
		rule->asleep_us = 0;
}

static void track_run(struct soekris_rule *rule, const struct soekris_setting *set,
		      const struct soekris_sample *sample)
{
	if (sample->unbroken) {
		rule->run_us = add_capped(rule->run_us, sample->us);
		return;
	}

	if (long_run(rule, set)) {
		if (rule->run_task != rule->long_task)
			rule->long_runs = 0;
		rule->long_task = rule->run_task;
		rule->long_runs = min_t(u32, rule->long_runs + 1, LONG_RUNS);
	} else if (rule->run_task == rule->long_task) {
		rule->long_runs = 0;
	}
	rule->run_task = sample->task;
	rule->run_us = 0;
}

static void track_load(struct soekris_rule *rule, const struct soekris_setting *set,
		       const struct soekris_sample *sample)
{
	u32 busy_us = sample->busy ? sample->us : 0;

	/* The first look after a sleep stands for the likely rest of its run. */
	if (sample->slept_us)
		busy_us = min(busy_us, patience_us(set) / 2);
	if (sample->slept_us >= patience_us(set))
		rule->excess = 0;
	/* We parked in a mere pause, and might do so in each of them. */
	else if (sample->slept_us && sample->task)
		rule->excess += 100;
	rule->work += (u64)busy_us * set->clock_khz;
	rule->span_us = add_capped(rule->span_us, sample->us);
	rule->excess = max(rule->excess + 100 * sample->busy, set->up_threshold) -
		       set->up_threshold;
}

static void sink_bar(struct soekris_rule *rule, const struct soekris_setting *set, u32 us)
{
	if (!rule->bar_khz || rule->span_us < min_t(u32, PAID_US, working_hold_us(set) / 2))
		return;

	rule->calm_us = add_capped(rule->calm_us, us);
	if (rule->calm_us < (rule->bar_khz > set->floor_khz ? MEMORY_US : WARNING_US))
		return;

	rule->calm_us = 0;
	rule->bar_khz = rule->bar_khz > set->floor_khz ? rule->bar_khz / 5 * 4 : 0;
}

static bool saturated(const struct soekris_rule *rule, const struct soekris_setting *set)
{
	return rule->run_us >= longest_run_us(set) || rule->excess >= EXCESS_PROOF ||
	       (rule->run_task && rule->run_task == rule->long_task &&
		rule->long_runs == LONG_RUNS);
}

/* The heavier the load, the likelier that it will saturate the same clock again. */
static bool fall_paid(const struct soekris_rule *rule, const struct soekris_setting *set)
{
	u64 share_us = div_u64(mean_khz(rule) * PAID_FULL_LOAD_US, set->clock_khz);

	return set->since_fall_us >= max_t(u64, PAID_US, share_us);
}

static void judge_fall(struct soekris_rule *rule, const struct soekris_setting *set)
{
	/* Jobs may follow each other by chance. Only proven heavy load gets no warning. */
	bool warning = !rule->bar_khz && (light(rule, set) || rule->span_us < PAID_US);

	if (!fall_paid(rule, set)) {
		rule->bar_khz = max(rule->bar_khz,
				    warning ? set->clock_khz : set->clock_khz / 4 * 5);
		rule->calm_us = 0;
	} else if (rule->bar_khz <= set->floor_khz) {
		rule->bar_khz = 0;
	}
}

static void discount(struct soekris_rule *rule, const struct soekris_setting *set, u32 busy_us)
{
	rule->work -= min(rule->work, (u64)busy_us * set->clock_khz);
}

static void rise(struct soekris_rule *rule, const struct soekris_setting *set)
{
	/* The fall is judged by the load before this run. */
	discount(rule, set, rule->run_us);
	if (set->clock_khz < set->top_khz)
		judge_fall(rule, set);

	rule->vote_khz = SOEKRIS_VOTE_MAX;
	rule->excess = 0;
	rule->work = 0;
	rule->span_us = 0;
}

/* A fall may keep the clock, but never raises it. */
static void fall(struct soekris_rule *rule, const struct soekris_setting *set)
{
	u64 khz = div_u64(mean_khz(rule) * 400, 3 * set->up_threshold);

	rule->vote_khz = min_t(u64, max_t(u64, khz, rule->bar_khz), set->clock_khz);
	/* Older work weighs less. */
	rule->work /= 2;
	rule->span_us /= 2;
}

/*
 * One sample may have met a moment's work by chance. At the top it weighs as much as many
 * at the floor, and would have this fall regretted however long the sleep. So it is left out.
 */
static void fall_asleep(struct soekris_rule *rule, const struct soekris_setting *set)
{
	rule->vote_khz = 0;
	discount(rule, set, set->period_us / 4 * 5);
}

static u32 left_us(u32 wanted_us, u32 passed_us)
{
	return wanted_us - min(wanted_us, passed_us);
}

static struct soekris_next next_look(const struct soekris_rule *rule,
				     const struct soekris_setting *set,
				     const struct soekris_sample *sample)
{
	u32 patience = patience_us(set);
	struct soekris_next next = { .us = set->period_us };

	/* Looking at a CPU that is flat out at the top can only slow it down. */
	if (long_run(rule, set))
		next.us = clamp(rule->run_us / 32, patience, 4 * set->period_us);
	/* Packets that saturate a CPU make long runs by themselves. */
	else if (rule->excess >= EXCESS_HINT && set->clock_khz < set->top_khz &&
		 (sample->task || !sample->busy))
		next.us = patience / CLOSE_LOOKS;
	else if (sample->busy)
		next.us = patience - rule->run_us;

	/* With the start of a run known, look just when our patience ends. */
	next.exact = sample->busy && !long_run(rule, set) && (sample->slept_us || sample->unbroken);
	return next;
}

/* Parking misses short work, so not while much of it keeps coming. */
static bool may_park(const struct soekris_rule *rule, const struct soekris_setting *set,
		     const struct soekris_sample *sample)
{
	if (sample->busy || rule->excess >= EXCESS_HINT ||
	    (sample->woke && sample->slept_us < set->period_us))
		return false;

	return light(rule, set) || rule->asleep_us >= 4 * set->period_us;
}

static u32 until_fall_us(const struct soekris_rule *rule, const struct soekris_setting *set)
{
	return max(set->fall_wait_us, min(left_us(sleeping_hold_us(rule, set), rule->asleep_us),
					  left_us(working_hold_us(set), rule->span_us)));
}

/**
 * soekris_rule_step - take one sample into account, and update the vote
 * @rule: the CPU's state
 * @set: the conditions under which the sample was taken
 * @sample: the sample
 *
 * Return: when to take the next one.
 */
struct soekris_next soekris_rule_step(struct soekris_rule *rule, const struct soekris_setting *set,
				      const struct soekris_sample *sample)
{
	track_sleep(rule, set, sample);
	track_run(rule, set, sample);
	track_load(rule, set, sample);
	sink_bar(rule, set, sample->us);

	if (saturated(rule, set)) {
		rise(rule, set);
	} else if (!set->fall_wait_us) {
		if (rule->span_us >= working_hold_us(set))
			fall(rule, set);
		if (rule->vote_khz && rule->asleep_us >= sleeping_hold_us(rule, set))
			fall_asleep(rule, set);
	}
	if (rule->vote_khz <= set->floor_khz)
		rule->vote_khz = 0;

	if (!may_park(rule, set, sample))
		return next_look(rule, set, sample);

	return (struct soekris_next){
		.us = rule->vote_khz ? max(until_fall_us(rule, set), 1U) : 0,
		.park = true,
	};
}

/* Whether a parked CPU is that of an idle box, whose next wakeup is most likely trivial. */
bool soekris_rule_at_rest(const struct soekris_rule *rule, const struct soekris_load *load,
			  s64 parked_us, s64 since_fall_us)
{
	return !rule->vote_khz && rule->asleep_us + parked_us >= RESTING_US &&
	       (since_fall_us >= MEMORY_US || load->idle_samples >= RESTING_SAMPLES);
}

/* Vary the time by a quarter either way, so that periodic load cannot hide between samples. */
u64 soekris_delay_ns(u32 *seed, struct soekris_next next)
{
	*seed = *seed * 1664525 + 1013904223;
	return (u64)next.us * (next.exact ? 1000 : 750 + ((*seed >> 16) * 500 >> 16));
}
