// SPDX-License-Identifier: GPL-2.0-only
/* The rule. No clock, lock or cpufreq call belongs here. */

#include <linux/kernel.h>
#include <linux/math64.h>

#include "pace.h"
#include "rule.h"

/**
 * DOC: The rule
 *
 * Each CPU votes for a frequency, and its policy runs at the lowest usable one that
 * satisfies every vote. The rule uses two more words:
 *
 * - A *run* is a stretch of work without idle time, by tasks or for packets. It is *long*
 *   once it has lasted a millisecond.
 * - A *window* is 64 ms in which the CPU has not voted for the top.
 *
 * A CPU votes for the top for any of four reasons.
 *
 * 1. Its run is long. If the run then ends within another millisecond, the rise was *wasted*.
 *    After two wasted rises in a row, a task's run is long only after four milliseconds.
 * 2. A task wakes whose last two runs were long, even at the top.
 * 3. The box is over budget, and the CPU has work that adds to the debt. If this is a further
 *    rise, the other policies are woken. Any CPU that is sampled in the next millisecond rises
 *    too, so a job that passes from policy to policy does not wait for a switch on each.
 * 4. The load reaches ``up_threshold``: a window's, or that which only the watchdog sees.
 *
 * It votes lower at two moments, and then never for more than the present clock. While the box
 * is over budget, it does so only after a second of sleep.
 *
 * 5. At the end of a window, it votes for the clock that the window needed. At that clock its
 *    load is three quarters of ``up_threshold``, and the whole box's short runs lose 3.5% of
 *    the time. If the mean of what the latest windows needed is higher, it votes for that.
 * 6. After a millisecond of sleep, it votes for that mean. 30 ms of sleep clear the mean, so an
 *    idle CPU votes for the floor.
 *
 * Steady load would make those steps switch up and down for ever. So a CPU is *held* when it
 * rises for the budget, or when its last fall did not pay. A fall has not paid if the next long
 * run begins within 30 ms of both the fall and the window's start. Nor has it if the last two
 * rises were wasted, there is other work too, and the run begins within 400 ms of the fall.
 *
 * A held CPU skips step 6, and does not vote for a clock at which its runs would be long. Each
 * time that it is held, its mean goes up to one and a half times the clock that failed, and its
 * windows double in length, up to a second. The hold ends with a fall that pays, or after 30 ms
 * with next to no work. Wasted rises are forgotten two seconds after a fall.
 *
 * These figures are for the default ``max_slowdown`` of 5. Where the period is over 2 ms,
 * read half a period for each millisecond.
 */

/* What a wakeup takes at the top clock with interrupts off, where no look can meet it. */
#define WAKEUP_US 10
/* What a look takes at the top clock. */
#define LOOK_US 7

#define WINDOW_US 64000
#define MAX_HOLD_US (16 * WINDOW_US)
/* The latest window's part in the mean. */
#define MEAN_WINDOWS 4

/* A fall that lasts this long has paid; and this long, while rises keep being wasted. */
#define PAID_US 30000
#define PAID_WASTED_US 400000
/* Wasted rises lengthen a run for this long after the fall. */
#define WASTED_US 2000000
/* Values of soekris_rule.runs. The third wasted rise is the one under way. */
#define TWO_LONG_RUNS 3
#define TWICE_WASTED (-2)
#define OFTEN_WASTED (-3)
/* From this max_slowdown up, enough of a long run stays at the floor to save some energy. */
#define PREDICT_BELOW 40

static u32 left_of(u32 us, u32 passed_us)
{
	return us - min(us, passed_us);
}

/* The box's work in short runs since the window began. */
static u32 box_work_us(const struct soekris_rule *rule, const struct soekris_budget *budget)
{
	return atomic_read(&budget->work_us) - rule->box_work_us;
}

/* Whether a task may be waiting for the sample's work, as a server on one CPU does for packets. */
static bool is_chained(const struct soekris_rule *rule, const struct soekris_budget *budget,
		       const struct soekris_setting *set, const struct soekris_sample *sample)
{
	u32 span_us = max_t(u32, soekris_add_capped(rule->span_us, sample->us), WINDOW_US);

	if (sample->tasks || !sample->busy)
		return sample->tasks;
	return box_work_us(rule, budget) > soekris_may_lose_us(set->slowdown, span_us);
}

/* Return the box's debt. */
static u32 account(struct soekris_rule *rule, struct soekris_budget *budget,
		   const struct soekris_setting *set, const struct soekris_sample *sample,
		   bool chained, bool short_run)
{
	u32 patience_us = soekris_patience_us(set->period_us), busy_us = sample->busy_us;
	u32 work_us, debt_us, run_us = sample->run_us + min(sample->run_us, patience_us) / 2;

	/* The close looks end here, so the end of the run will be missed by more. */
	if (short_run && sample->run_us >= patience_us && sample->run_us - sample->us < patience_us)
		busy_us += (patience_us - soekris_close_look_us(set->period_us)) / 2;
	if (sample->tasks && sample->woke)
		busy_us += WAKEUP_US * (set->top_khz / max(set->clock_khz, 1U));
	work_us = soekris_work_in(set, busy_us);
	debt_us = soekris_charge(budget, set, chained ? soekris_lost_in(set, busy_us) : 0);

	rule->span_us = soekris_add_capped(rule->span_us, sample->us);
	rule->work_us = soekris_add_capped(rule->work_us, work_us);
	if (short_run && run_us)
		rule->run_us = max(rule->run_us, soekris_work_in(set, run_us));
	if (short_run && work_us && sample->tasks)
		atomic_add(work_us, &budget->work_us);

	/* Assume the worst of what no look met, which brings closer looks that miss nothing. */
	if (sample->unseen_us && debt_us < soekris_watched_us(set))
		debt_us = soekris_charge(budget, set, soekris_lost_in(set, sample->unseen_us));
	/* The rarer looks are left out, or those on many busy CPUs would keep a box over budget. */
	if (chained && sample->busy && short_run && debt_us <= soekris_budget_us(set))
		debt_us = soekris_charge(budget, set, LOOK_US);
	return debt_us;
}

/* How many times as long as others the run may last. */
static u32 leeway(const struct soekris_rule *rule, const struct soekris_setting *set,
		  const struct soekris_sample *sample)
{
	bool wasted = rule->runs <= TWICE_WASTED && set->since_fall_us < WASTED_US;

	return wasted && sample->tasks && !soekris_at_top(set) ? SOEKRIS_LEEWAY : 1;
}

/* Note how runs turn out. Return whether a task begins one after two long ones. */
static bool predict(struct soekris_rule *rule, const struct soekris_setting *set,
		    const struct soekris_sample *sample, bool saturated)
{
	bool known = sample->task && sample->task == rule->task && rule->runs > 0;
	bool predicted = known && !sample->run_us && rule->runs == TWO_LONG_RUNS;

	if (known && !sample->run_us) {
		rule->runs = (rule->runs << 1) & TWO_LONG_RUNS;
	} else if (saturated && soekris_at_top(set)) {
		rule->runs = known ? rule->runs | 1 : 1;
		rule->task = sample->task;
	} else if (saturated && !known && rule->vote_khz != SOEKRIS_VOTE_MAX) {
		/* Wasted, until the run is seen to go on at the top. */
		rule->runs = clamp(rule->runs - 1, OFTEN_WASTED, -1);
	}
	return predicted && set->slowdown < PREDICT_BELOW;
}

/* The clock that the window's load would have filled. */
static u64 load_khz(const struct soekris_rule *rule, const struct soekris_setting *set)
{
	return div_u64((u64)rule->work_us * set->top_khz, max(rule->span_us, 1U)) + set->hidden_khz;
}

static bool overloaded(const struct soekris_rule *rule, const struct soekris_setting *set)
{
	bool at_this_clock = min(rule->span_us, set->since_fall_us) >= WINDOW_US;
	u64 khz = at_this_clock ? load_khz(rule, set) : set->hidden_khz;

	return khz >= max(set->clock_khz / 100 * set->up_threshold, 1U);
}

static void begin_window(struct soekris_rule *rule, const struct soekris_budget *budget)
{
	rule->span_us = 0;
	rule->work_us = 0;
	rule->run_us = 0;
	rule->box_work_us = atomic_read(&budget->work_us);
}

static u32 window_us(const struct soekris_rule *rule)
{
	return rule->hold_us ?: WINDOW_US;
}

/* Whether the last fall had paid by the time that a run of @run_us began. */
static bool fall_paid(const struct soekris_rule *rule, const struct soekris_setting *set,
		      u32 run_us)
{
	bool other_work = rule->work_us > soekris_work_in(set, run_us + run_us / 2);

	if (rule->runs == OFTEN_WASTED && other_work)
		return set->since_fall_us >= PAID_WASTED_US;
	return left_of(max(set->since_fall_us, rule->span_us), run_us) >= PAID_US;
}

/* The present clock has turned out too low, and would again. */
static void hold(struct soekris_rule *rule, const struct soekris_setting *set)
{
	rule->hold_us = clamp_t(u32, 2 * rule->hold_us, WINDOW_US, MAX_HOLD_US);
	rule->mean_khz = max(rule->mean_khz, set->clock_khz + set->clock_khz / 2);
}

static void rise(struct soekris_rule *rule, const struct soekris_budget *budget,
		 const struct soekris_setting *set, u32 run_us, bool late)
{
	if (rule->vote_khz != SOEKRIS_VOTE_MAX) {
		/* The window ends unfinished, and counts as one that needed nothing. */
		rule->mean_khz -= rule->mean_khz / MEAN_WINDOWS;
		if (!soekris_at_top(set) && (late || !fall_paid(rule, set, run_us)))
			hold(rule, set);
		else if (!soekris_at_top(set))
			rule->hold_us = 0;
	}
	rule->vote_khz = SOEKRIS_VOTE_MAX;
	begin_window(rule, budget);
}

/* What a CPU that is not held votes for after a short sleep. */
static u32 sleeping_khz(const struct soekris_rule *rule, const struct soekris_setting *set)
{
	return max(rule->mean_khz, soekris_with_headroom(set, set->hidden_khz));
}

/* Return what the window needed, or the latest windows did if that is more. */
static u32 end_window(struct soekris_rule *rule, const struct soekris_setting *set, u32 box_us)
{
	u32 loss_us = soekris_may_lose_us(set->slowdown, rule->span_us);
	u32 khz = soekris_with_headroom(set, load_khz(rule, set));

	khz = clamp(khz, soekris_lowest_khz(set, box_us, loss_us), set->top_khz);
	rule->mean_khz += khz / MEAN_WINDOWS - rule->mean_khz / MEAN_WINDOWS;
	return max3(khz, rule->mean_khz,
		    rule->hold_us ? soekris_short_run_khz(set, rule->run_us) : 0);
}

/* The floor would have done with ease, even by the default's promise. */
static bool next_to_no_work(const struct soekris_rule *rule, const struct soekris_setting *set,
			    u32 box_us)
{
	u32 slowdown = min_t(u32, set->slowdown, SOEKRIS_SLOWDOWN);
	u32 khz = soekris_lowest_khz(set, max(box_us, rule->work_us),
				     soekris_may_lose_us(slowdown, rule->span_us));

	return rule->span_us >= PAID_US && khz <= min(set->floor_khz, set->top_khz / 4);
}

static void fall(struct soekris_rule *rule, const struct soekris_budget *budget,
		 const struct soekris_setting *set, const struct soekris_sample *sample,
		 u32 wait_us)
{
	u32 box_us = box_work_us(rule, budget), khz = rule->vote_khz;

	if (sample->slept_us >= PAID_US)
		rule->mean_khz = 0;
	/* What a held window had before such a sleep would only lead to a middle clock. */
	if (rule->hold_us && sample->slept_us >= PAID_US) {
		begin_window(rule, budget);
		rule->hold_us = 0;
	} else if (rule->hold_us && next_to_no_work(rule, set, box_us)) {
		rule->hold_us = 0;
	}

	if (rule->span_us >= window_us(rule)) {
		khz = min(end_window(rule, set, box_us), set->clock_khz);
		begin_window(rule, budget);
	} else if (!rule->hold_us && !sample->woke &&
		   sample->slept_us >= soekris_patience_us(set->period_us)) {
		khz = min(khz, sleeping_khz(rule, set));
	}
	if (!wait_us)
		rule->vote_khz = khz;
}

static u32 fall_in_us(const struct soekris_rule *rule, const struct soekris_setting *set,
		      u32 slept_us, u32 wait_us)
{
	u32 us = left_of(window_us(rule), rule->span_us);

	if (rule->hold_us && rule->span_us < PAID_US)
		us = PAID_US - rule->span_us;
	if (!rule->hold_us && rule->vote_khz > sleeping_khz(rule, set))
		us = left_of(soekris_patience_us(set->period_us), slept_us);
	if (slept_us < PAID_US)
		us = min(us, PAID_US - slept_us);
	return max3(us, wait_us, 1U);
}

/* Take one of a CPU's samples into account, and update its vote. */
struct soekris_verdict soekris_rule_step(struct soekris_rule *rule, struct soekris_budget *budget,
					 const struct soekris_setting *set,
					 const struct soekris_sample *sample)
{
	u32 long_us = soekris_long_run_us(set, rule->hold_us ? set->clock_khz : set->floor_khz) *
		      leeway(rule, set, sample);
	bool chained = is_chained(rule, budget, set, sample);
	struct soekris_verdict verdict = {
		.debt_us = account(rule, budget, set, sample, chained, sample->run_us < long_us),
		.rise_in_us = left_of(long_us, sample->run_us),
	};
	bool predicted = predict(rule, set, sample, !verdict.rise_in_us);
	bool over_budget = verdict.debt_us > soekris_budget_us(set);
	bool may_rise = !soekris_at_top(set) && rule->vote_khz != SOEKRIS_VOTE_MAX;
	/* A wakeup without work may be the switch's own. */
	bool late = over_budget && chained && sample->busy_us;
	/* A driver that refuses the top would keep the box over budget for good. */
	bool stay_up = over_budget && sample->slept_us < MAX_HOLD_US;
	u32 wait_us = max(set->fall_wait_us, stay_up * SOEKRIS_SELDOM * set->period_us);
	u32 slept_us;

	verdict.losing = !soekris_at_top(set) && verdict.debt_us >= soekris_watched_us(set);
	verdict.rose = !verdict.rise_in_us || predicted || late || overloaded(rule, set);
	if (may_rise && !verdict.rose)
		verdict.joined = over_budget && soekris_just_risen(budget, set);
	else if (may_rise && sample->tasks && sample->busy_us)
		verdict.wake_others = soekris_charge_rise(budget, set) && late;

	verdict.rose |= verdict.joined;
	if (verdict.rose)
		rise(rule, budget, set, sample->run_us, late || verdict.joined);
	else if (!sample->busy)
		fall(rule, budget, set, sample, wait_us);

	if (rule->vote_khz <= set->floor_khz)
		rule->vote_khz = 0;
	verdict.pinned = stay_up && soekris_at_top(set) && rule->vote_khz == SOEKRIS_VOTE_MAX;
	/* Hidden load makes a CPU rise that seems to sleep, and such sleep earns no fall. */
	slept_us = sample->woke || verdict.rose ? 0 : sample->slept_us;
	if (rule->vote_khz)
		verdict.fall_in_us = fall_in_us(rule, set, slept_us, wait_us);
	return verdict;
}
