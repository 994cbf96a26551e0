// SPDX-License-Identifier: GPL-2.0-only
/*
 * How often a policy is sampled, and how often it may switch. There is one rise at most for
 * each fall, so spacing the falls limits both. A rise waits only if the driver wants a pause.
 */

#include <linux/kernel.h>
#include <linux/time64.h>

#include "pace.h"
#include "rule.h"

#define LATENCY_FACTOR 4
#define MIN_PERIOD_US 1000
#define MAX_PERIOD_US 10000

#define MAX_SWITCHES 50
/* The driver may have one part in this many of the time. */
#define SWITCHING_SHARE 42
/* One switch that blocked must not keep the clock up for minutes. */
#define MAX_FALL_GAP_US 3000000
/* A rise may have to wait out the driver's pause after a fall, for one part in this many. */
#define PAUSE_SHARE 20

/* Packets that wait this long for a rise are later than promised. */
#define SLOW_RISE_US 3000
/* A video stream sends a train of packets every few seconds. */
#define SLOW_RISE_HOLD_FACTOR 600
#define MAX_SLOW_RISE_HOLD_US 10000000
/* Sums of times must fit in 32 bits. */
#define MAX_HOLD_US (1800 * USEC_PER_SEC)

/*
 * Derive the sampling period. Drivers that do not know their latency say 0, U32_MAX or, in newer
 * kernels, exactly 1 ms. They get the shortest period; the hold still spaces the switches.
 */
u32 soekris_period_us(u32 latency_ns, u32 driver_delay_us)
{
	bool unknown = latency_ns == U32_MAX || latency_ns == NSEC_PER_MSEC;
	u32 us = unknown ? 0 : latency_ns / NSEC_PER_USEC * LATENCY_FACTOR;

	return clamp_t(u32, max(us, driver_delay_us), MIN_PERIOD_US, MAX_PERIOD_US);
}

void soekris_pace_start(struct soekris_pace *pace, bool fragile, u32 driver_delay_us, s64 now_us)
{
	/* Any one second may begin and end with a rise. */
	u32 falls = (MAX_SWITCHES - 1) / 2;

	/* Its switches are counted too. The gap only keeps one job from using them all up. */
	if (fragile)
		falls = SOEKRIS_FRAGILE_SWITCHES;

	/* Most drivers only hint at a period, but longhaul's hardware needs the time. */
	*pace = (struct soekris_pace){
		.pause_us = driver_delay_us > MAX_PERIOD_US ? driver_delay_us : 0,
		.pause_until_us = pace->pause_until_us,
		.fragile = fragile,
	};
	pace->gap_us = clamp_t(u64, (u64)PAUSE_SHARE * pace->pause_us, USEC_PER_SEC / falls + 1,
			       U32_MAX);
	atomic64_set(&pace->fell_at_us, now_us - U32_MAX);
	atomic64_set(&pace->held_at_us, now_us);
}

/* A fall waits for the oldest of these, which leaves room for the rise that may follow it. */
static void count_switch(struct soekris_pace *pace, s64 now_us)
{
	unsigned int i;

	if (!pace->fragile)
		return;

	for (i = 0; i < ARRAY_SIZE(pace->aged_at_us) - 1; i++)
		atomic64_set(&pace->aged_at_us[i], atomic64_read(&pace->aged_at_us[i + 1]));
	atomic64_set(&pace->aged_at_us[i], now_us + USEC_PER_SEC);
}

/* A vote has lowered the policy's target. */
void soekris_pace_fall(struct soekris_pace *pace, s64 now_us)
{
	atomic64_set(&pace->fell_at_us, now_us);
	WRITE_ONCE(pace->switching_us, 0);
	pace->rise_at_us = 0;
	count_switch(pace, now_us);
}

/* A vote has raised it. */
void soekris_pace_rise(struct soekris_pace *pace, bool for_packets, s64 now_us)
{
	pace->rise_at_us = for_packets ? now_us : 0;
	count_switch(pace, now_us);
}

/* The driver has returned. */
void soekris_pace_switched(struct soekris_pace *pace, u32 took_us, bool to_top, s64 now_us)
{
	pace->pause_until_us = now_us + pace->pause_us;
	WRITE_ONCE(pace->switching_us, soekris_add_capped(pace->switching_us, took_us));
	if (to_top && pace->rise_at_us) {
		WRITE_ONCE(pace->rise_us, min_t(s64, now_us - pace->rise_at_us, U32_MAX));
		pace->rise_at_us = 0;
	}
}

/* Packets that have had to wait long for a rise would have to again. */
u32 soekris_slow_rise_hold_us(const struct soekris_pace *pace, const struct soekris_setting *set)
{
	u32 rise_us = READ_ONCE(pace->rise_us);

	if (rise_us <= SLOW_RISE_US / SOEKRIS_SLOWDOWN * set->slowdown)
		return 0;
	return min_t(u64, (u64)rise_us * SLOW_RISE_HOLD_FACTOR, MAX_SLOW_RISE_HOLD_US);
}

/* A CPU has voted for the top. @hold_periods is the owner's sampling_down_factor. */
void soekris_pace_hold(struct soekris_pace *pace, const struct soekris_setting *set,
		       u32 hold_periods, bool for_packets)
{
	if (hold_periods || (for_packets && soekris_slow_rise_hold_us(pace, set)))
		atomic64_set(&pace->held_at_us, set->now_us);
}

/* Fill in the setting's two times of falls. The owner's @hold_periods replace our own waits. */
void soekris_pace_apply(const struct soekris_pace *pace, struct soekris_setting *set,
			u32 hold_periods)
{
	u64 earned_us = (u64)READ_ONCE(pace->switching_us) * SWITCHING_SHARE;
	u32 gap_us = max_t(u32, pace->gap_us, min_t(u64, earned_us, MAX_FALL_GAP_US));
	s64 fell_at_us = atomic64_read(&pace->fell_at_us);
	s64 until_us = atomic64_read(&pace->held_at_us);

	if (hold_periods)
		until_us += min_t(u64, (u64)hold_periods * set->period_us, MAX_HOLD_US);
	else
		until_us = max3(until_us + soekris_slow_rise_hold_us(pace, set),
				fell_at_us + gap_us, (s64)atomic64_read(&pace->aged_at_us[0]));
	set->since_fall_us = clamp_t(s64, set->now_us - fell_at_us, 0, U32_MAX);
	set->fall_wait_us = clamp_t(s64, until_us - set->now_us, 0, U32_MAX);
}
