/* SPDX-License-Identifier: GPL-2.0-only */
/* How often a policy is sampled, and how often it may switch. */
#ifndef _SOEKRIS_PACE_H
#define _SOEKRIS_PACE_H

#include <linux/atomic.h>
#include <linux/kernel.h>

#include "boards.h"

#define SOEKRIS_PATIENCE_US 1000
#define SOEKRIS_CLOSE_LOOKS 5
/* Where there is little to learn, looks are this many periods apart. */
#define SOEKRIS_SELDOM 4

/* What a policy's latest switches have cost. Writers take turns; samplers read without a lock. */
struct soekris_pace {
	u32 pause_us; /* the time that the driver needs between any two switches, or 0 */
	u64 pause_until_us; /* when that is over */
	u32 gap_us; /* the least time between two falls, whatever they cost */
	atomic64_t fell_at_us; /* when a vote last lowered the clock */
	u32 switching_us; /* the time in the driver since then */
	bool fragile; /* the board may make only a few switches in any second */
	/* For such a board: when each of its latest switches is a second old, the oldest first. */
	atomic64_t aged_at_us[SOEKRIS_FRAGILE_SWITCHES - 1];
	atomic64_t held_at_us; /* when the owner's hold, or that after a slow rise, last began */
	s64 rise_at_us; /* when packets asked for a rise that has not ended yet, or 0 */
	u32 rise_us; /* how long they last had to wait for one */
};

struct soekris_setting;

/* The rule's unit of time. It is a millisecond; or half the period, if that is over 2 ms. */
static inline u32 soekris_patience_us(u32 period_us)
{
	return min(period_us, max_t(u32, SOEKRIS_PATIENCE_US, period_us / 2));
}

/* The time between looks at short work. */
static inline u32 soekris_close_look_us(u32 period_us)
{
	return soekris_patience_us(period_us) / SOEKRIS_CLOSE_LOOKS;
}

u32 soekris_period_us(u32 latency_ns, u32 driver_delay_us);

void soekris_pace_start(struct soekris_pace *pace, bool fragile, u32 driver_delay_us, s64 now_us);
void soekris_pace_fall(struct soekris_pace *pace, s64 now_us);
void soekris_pace_rise(struct soekris_pace *pace, bool for_packets, s64 now_us);
void soekris_pace_switched(struct soekris_pace *pace, u32 took_us, bool to_top, s64 now_us);
u32 soekris_slow_rise_hold_us(const struct soekris_pace *pace, const struct soekris_setting *set);
void soekris_pace_hold(struct soekris_pace *pace, const struct soekris_setting *set,
		       u32 hold_periods, bool for_packets);
void soekris_pace_apply(const struct soekris_pace *pace, struct soekris_setting *set,
			u32 hold_periods);

#endif /* _SOEKRIS_PACE_H */
