/* SPDX-License-Identifier: GPL-2.0-only */
/* What the promise allows at each value of max_slowdown, in the rule's terms. */
#ifndef _SOEKRIS_PROMISE_H
#define _SOEKRIS_PROMISE_H

#include <linux/math64.h>
#include <linux/types.h>

#include "defaults.h"

/* Any clock below the top may lose this part of its time, whatever the table says. */
#define SOEKRIS_LEAST_LOSS 4
/* After wasted rises, a run may last this many times as long. */
#define SOEKRIS_LEEWAY 4

/* The conditions under which a sample was taken. */
struct soekris_setting {
	s64 now_us;
	u32 clock_khz; /* the policy's frequency; during a switch, the lower of the two */
	u32 floor_khz; /* the lowest frequency that it selects */
	u32 top_khz; /* the highest */
	u32 period_us; /* the sampling period */
	u32 up_threshold; /* the load that counts as saturated, in percent */
	u32 slowdown; /* how much later than at the top work may end, in percent */
	u32 hidden_khz; /* the CPU's load that samples miss, as the clock that it would fill */
	u32 since_fall_us; /* the time since the policy's clock last fell */
	u32 fall_wait_us; /* the time until the vote may fall */
	int policy; /* any number that no other policy has */
};

static inline bool soekris_at_top(const struct soekris_setting *set)
{
	return set->clock_khz >= set->top_khz;
}

/* What the work of @us at the present clock would have taken at the top. */
static inline u32 soekris_work_in(const struct soekris_setting *set, u32 us)
{
	return soekris_at_top(set) ? us : div_u64((u64)us * set->clock_khz, set->top_khz);
}

u32 soekris_budget_us(const struct soekris_setting *set);
u32 soekris_watched_us(const struct soekris_setting *set);
u32 soekris_pay_permille(u32 slowdown);
u32 soekris_may_lose_us(u32 slowdown, u32 span_us);
u32 soekris_with_headroom(const struct soekris_setting *set, u64 khz);
u32 soekris_lowest_khz(const struct soekris_setting *set, u32 work_us, u32 loss_us);
u32 soekris_long_run_us(const struct soekris_setting *set, u32 khz);
u32 soekris_short_run_khz(const struct soekris_setting *set, u32 work_us);

#endif /* _SOEKRIS_PROMISE_H */
