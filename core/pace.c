// SPDX-License-Identifier: GPL-2.0-only
/*
 * How often a policy is sampled, and how often it may switch. A rise never waits,
 * and there is one at most for each fall, so spacing the falls limits both.
 */

#include <linux/kernel.h>
#include <linux/time64.h>

#include "boards.h"
#include "pace.h"

#define LATENCY_FACTOR 4
#define MIN_PERIOD_US 1000
#define MAX_PERIOD_US 10000

#define MAX_SWITCHES 50
/* The driver may have one part in this many of the time. */
#define SWITCHING_SHARE 42
/* One switch that blocked must not keep the clock up for minutes. */
#define MAX_FALL_GAP_US 3000000

/**
 * soekris_period_us - derive the sampling period
 * @latency_ns: the driver's transition latency
 * @driver_delay_us: the least time that the driver wants between switches, or 0
 *
 * Drivers that do not know their latency say 0, U32_MAX or, in newer kernels,
 * exactly 1 ms. They get the shortest period; the hold still spaces the switches.
 *
 * Return: the period in microseconds.
 */
u32 soekris_period_us(u32 latency_ns, u32 driver_delay_us)
{
	bool unknown = latency_ns == U32_MAX || latency_ns == NSEC_PER_MSEC;
	u32 us = unknown ? 0 : latency_ns / NSEC_PER_USEC * LATENCY_FACTOR;

	return clamp_t(u32, max(us, driver_delay_us), MIN_PERIOD_US, MAX_PERIOD_US);
}

/* Return the least time between two falls, whatever a switch takes. */
u32 soekris_fall_gap_us(bool fragile, u32 driver_delay_us)
{
	/* Any one second may begin and end with a rise. */
	u32 falls = ((fragile ? SOEKRIS_FRAGILE_SWITCHES : MAX_SWITCHES) - 1) / 2;

	return max_t(u64, USEC_PER_SEC / falls + 1, min_t(u64, 2ULL * driver_delay_us, U32_MAX));
}

/**
 * soekris_fall_wait_us - the time until a policy may fall again
 * @gap_us: from soekris_fall_gap_us()
 * @switching_us: the time in the driver since the last fall began
 * @since_fall_us: the time since then
 *
 * Return: microseconds; 0 if it may fall now.
 */
u32 soekris_fall_wait_us(u32 gap_us, u32 switching_us, u32 since_fall_us)
{
	u32 earned_us = min_t(u64, (u64)switching_us * SWITCHING_SHARE, MAX_FALL_GAP_US);

	return max(max(gap_us, earned_us), since_fall_us) - since_fall_us;
}
