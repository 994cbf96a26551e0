// SPDX-License-Identifier: GPL-2.0-only
/* The box's debt. Like the rule, this is pure. */

#include <linux/kernel.h>

#include "debt.h"
#include "pace.h"

/**
 * DOC: The debt
 *
 * The *debt* is the time that all the box's tasks have lost. Three things add to it.
 *
 * - Work below the top loses what the clock falls short by, and a quarter of its time at least,
 *   as a table may understate turbo. Packets count only beside a task, or while the tasks' short
 *   runs take 3.5% of a CPU.
 * - Each sample of a short run takes some time from it.
 * - The promise allows for one switch. A task's rise within 29 ms of the box's last is a
 *   *further* rise if that was another policy's. It counts as a period of work at the old clock.
 *
 * The debt is paid off by 4.4% of the time that passes. While it is more than 1.5 ms, the box is
 * *over budget*.
 */

/* Debt is kept in 1024ths of a microsecond. A tenth of a percent pays about one in each. */
#define DEBT_SHIFT 10

/* What work loses in @us at this clock. */
u32 soekris_lost_in(const struct soekris_setting *set, u32 us)
{
	if (soekris_at_top(set))
		return 0;
	return max(us - soekris_work_in(set, us), us / SOEKRIS_LEAST_LOSS);
}

/* Add to the debt, and return it. */
u32 soekris_charge(struct soekris_budget *budget, const struct soekris_setting *set, u32 lost_us)
{
	s64 paid = set->now_us * soekris_pay_permille(set->slowdown);
	s64 most = (s64)max(2 * soekris_budget_us(set), set->period_us) << DEBT_SHIFT;
	s64 lost = atomic64_read(&budget->lost), debt;

	/* Lowering max_slowdown puts the count far beyond @most, so that is stored too. */
	do {
		debt = min(max(lost, paid) - paid + ((s64)lost_us << DEBT_SHIFT), most);
	} while ((lost_us || debt == most) &&
		 !atomic64_try_cmpxchg(&budget->lost, &lost, paid + debt));
	return debt >> DEBT_SHIFT;
}

/* A task's work is about to raise the clock. Return whether that is a further rise. */
bool soekris_charge_rise(struct soekris_budget *budget, const struct soekris_setting *set)
{
	s64 last_us = atomic64_xchg(&budget->rose_at_us, set->now_us);
	u32 since_us = clamp_t(s64, set->now_us - last_us, 0, U32_MAX);

	if (atomic_xchg(&budget->rose_on, set->policy) == set->policy ||
	    soekris_may_lose_us(set->slowdown, since_us) >= set->period_us)
		return false;

	soekris_charge(budget, set, soekris_lost_in(set, set->period_us));
	return true;
}

/* Whether a task's work has only just raised a clock, on any CPU. */
bool soekris_just_risen(const struct soekris_budget *budget, const struct soekris_setting *set)
{
	return set->now_us - atomic64_read(&budget->rose_at_us) <
	       soekris_patience_us(set->period_us);
}
