/* SPDX-License-Identifier: GPL-2.0-only */
/* The time that the box's tasks have lost to a low clock. */
#ifndef _SOEKRIS_DEBT_H
#define _SOEKRIS_DEBT_H

#include <linux/atomic.h>

#include "promise.h"

/* What all the CPUs share, without a lock. */
struct soekris_budget {
	atomic64_t lost; /* the time that tasks have lost; beyond a share of all time, it is debt */
	atomic64_t rose_at_us; /* when a task's work last raised a clock */
	atomic_t rose_on; /* that clock's policy */
	atomic_t work_us; /* a count of their work in short runs, as time at the top; it wraps */
};

/* As if nothing had been lost yet. */
static inline void soekris_clear_debt(struct soekris_budget *budget)
{
	atomic64_set(&budget->lost, 0);
	atomic64_set(&budget->rose_at_us, 0);
}

u32 soekris_lost_in(const struct soekris_setting *set, u32 us);
u32 soekris_charge(struct soekris_budget *budget, const struct soekris_setting *set, u32 lost_us);
bool soekris_charge_rise(struct soekris_budget *budget, const struct soekris_setting *set);
bool soekris_just_risen(const struct soekris_budget *budget, const struct soekris_setting *set);

#endif /* _SOEKRIS_DEBT_H */
