// SPDX-License-Identifier: GPL-2.0-only
/* What the promise allows. Like the rule, this is pure. */

#include <linux/kernel.h>

#include "pace.h"
#include "promise.h"

/**
 * DOC: Other values of max_slowdown
 *
 * Above 5, the rule changes in four ways.
 *
 * - The budget grows in proportion. For each percent above 5, the debt is paid off by a further
 *   0.8% of the time.
 * - A run is long only when it has also lost 0.15 ms for each percent above 5. At 30, that is
 *   3.75 ms. A CPU that is not held counts what the run would have lost at the floor, whatever
 *   its clock. Bursts that are far apart then run at the top, with the floor between them,
 *   which costs least.
 * - A window's load may come one point closer to ``up_threshold`` for each five percent.
 * - From 40 up, a task's earlier runs no longer raise the clock when it wakes.
 *
 * Below 5, a run is long sooner, in proportion. The budget shrinks faster than that, because
 * samples and switches take as long as ever.
 */

/* By default, in eighths of the patience: the debt that is too much, and one worth watching. */
#define BUDGET 12
#define WATCHED 3
/* What a run may lose for each percent above the default, in hundredths of the patience. */
#define RUN_LOSS 15

static u32 up_to_default(u32 slowdown)
{
	return min_t(u32, slowdown, SOEKRIS_SLOWDOWN);
}

static u32 debt_us(const struct soekris_setting *set, u32 eighths)
{
	return soekris_patience_us(set->period_us) * eighths * set->slowdown *
	       up_to_default(set->slowdown) / (8 * SOEKRIS_SLOWDOWN * SOEKRIS_SLOWDOWN);
}

u32 soekris_budget_us(const struct soekris_setting *set)
{
	return debt_us(set, BUDGET);
}

/* Under this debt, the budget has room for all that may run between two looks. */
u32 soekris_watched_us(const struct soekris_setting *set)
{
	return clamp_t(int, soekris_budget_us(set) - soekris_patience_us(set->period_us), 0,
		       debt_us(set, WATCHED) + 1);
}

/*
 * How fast debt is paid off. Half a percent is left for the governor's own work, and a fifth of
 * each percent above the default for what samples miss of very short steps.
 */
u32 soekris_pay_permille(u32 slowdown)
{
	return 10 * slowdown - 5 - 2 * (slowdown - up_to_default(slowdown));
}

/* What a lower clock may be expected to lose in @span_us: up to a percent less than is paid off. */
u32 soekris_may_lose_us(u32 slowdown, u32 span_us)
{
	return span_us / 1000 * (soekris_pay_permille(slowdown) - 2 * up_to_default(slowdown));
}

/* The clock at which a load of @khz is three quarters of up_threshold, by default. */
u32 soekris_with_headroom(const struct soekris_setting *set, u64 khz)
{
	u32 percent = 75 + (set->slowdown - up_to_default(set->slowdown)) / 5;

	return div_u64(min_t(u64, khz, set->top_khz) * 100 * 100, percent * set->up_threshold);
}

/* The lowest clock at which so much work loses no more than @loss_us. */
u32 soekris_lowest_khz(const struct soekris_setting *set, u32 work_us, u32 loss_us)
{
	if (work_us / (SOEKRIS_LEAST_LOSS - 1) > loss_us)
		return set->top_khz;
	return div64_u64((u64)work_us * set->top_khz, 1ULL + work_us + loss_us);
}

/* Below the top, a run may last this long, and then until it has lost run_loss_us(). */
static u32 run_us(const struct soekris_setting *set)
{
	return soekris_patience_us(set->period_us) * up_to_default(set->slowdown) /
	       SOEKRIS_SLOWDOWN;
}

static u32 run_loss_us(const struct soekris_setting *set)
{
	return soekris_patience_us(set->period_us) * RUN_LOSS *
	       (set->slowdown - up_to_default(set->slowdown)) / 100;
}

/* The time at the present clock after which a run is long, by what it would have lost at @khz. */
u32 soekris_long_run_us(const struct soekris_setting *set, u32 khz)
{
	u32 us = soekris_at_top(set) ? soekris_patience_us(set->period_us) : run_us(set), work_us;

	if (set->slowdown <= SOEKRIS_SLOWDOWN)
		return us;

	khz = min(khz, set->top_khz - set->top_khz / SOEKRIS_LEAST_LOSS);
	work_us = div_u64((u64)run_loss_us(set) * khz, max(set->top_khz - khz, 1U));
	return clamp_t(u64, div_u64((u64)work_us * set->top_khz, max(set->clock_khz, 1U)), us,
		       U32_MAX / SOEKRIS_LEEWAY);
}

/* The lowest clock at which a run of so much work is not long, or uses up half of its leeway. */
u32 soekris_short_run_khz(const struct soekris_setting *set, u32 work_us)
{
	return min_t(u64, soekris_lowest_khz(set, work_us, run_loss_us(set)),
		     div_u64((u64)work_us * set->top_khz, SOEKRIS_LEEWAY / 2 * run_us(set)));
}
