// SPDX-License-Identifier: GPL-2.0-only
/* The period, and the time between falls. */

#include <kunit/test.h>

#include "../core/pace.c"

static void test_the_period_follows_the_latency_within_bounds(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, soekris_period_us(10000, 0), 1000);
	KUNIT_EXPECT_EQ(test, soekris_period_us(109000, 0), 1000);
	KUNIT_EXPECT_EQ(test, soekris_period_us(324000, 0), 1296);
	KUNIT_EXPECT_EQ(test, soekris_period_us(900000, 0), 3600);
	KUNIT_EXPECT_EQ(test, soekris_period_us(1000000, 0), 1000);
	KUNIT_EXPECT_EQ(test, soekris_period_us(U32_MAX - 1, 0), 10000);
	KUNIT_EXPECT_EQ(test, soekris_period_us(0, 0), 1000);
	KUNIT_EXPECT_EQ(test, soekris_period_us(U32_MAX, 0), 1000);
	KUNIT_EXPECT_EQ(test, soekris_period_us(20000, 5000), 5000);
	KUNIT_EXPECT_EQ(test, soekris_period_us(20000, U32_MAX), 10000);
}

static u32 wait_us(const struct soekris_pace *pace, s64 now_us, u32 hold_periods)
{
	struct soekris_setting set = { now_us, .period_us = 1000, .slowdown = SOEKRIS_SLOWDOWN };

	soekris_pace_apply(pace, &set, hold_periods);
	return set.fall_wait_us;
}

/* The wait just after a fall that took so long. */
static u32 gap_us(bool fragile, u32 driver_delay_us, u32 took_us)
{
	struct soekris_pace pace = {};

	soekris_pace_start(&pace, fragile, driver_delay_us, 0);
	soekris_pace_fall(&pace, 0);
	soekris_pace_switched(&pace, took_us, false, 0);
	return wait_us(&pace, 0, 0);
}

static void test_falls_are_spaced_for_the_board_and_the_driver(struct kunit *test)
{
	/* 24 falls in a second leave room for 25 rises. */
	KUNIT_EXPECT_GT(test, 24 * gap_us(false, 0, 0), 1000000);
	KUNIT_EXPECT_LT(test, gap_us(false, 0, 600), 45000);
	KUNIT_EXPECT_EQ(test, gap_us(true, 0, 0), 200001);
	/* longhaul */
	KUNIT_EXPECT_EQ(test, gap_us(false, 200000, 0), 4000000);
	KUNIT_EXPECT_EQ(test, gap_us(false, 10000, 0), gap_us(false, 0, 0));
	KUNIT_EXPECT_EQ(test, gap_us(false, U32_MAX, 0), U32_MAX);
}

/* The wait at 300 ms, after so many falls and rises that came a millisecond apart. */
static u32 wait_after_us(bool fragile, int switches)
{
	struct soekris_pace pace = {};
	int i;

	soekris_pace_start(&pace, fragile, 0, 0);
	for (i = 0; i < switches; i++)
		if (i % 2)
			soekris_pace_rise(&pace, false, 1000 * i);
		else
			soekris_pace_fall(&pace, 1000 * i);
	return wait_us(&pace, 300000, 0);
}

static void test_a_fragile_boards_fall_leaves_room_for_a_rise_in_its_second(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, wait_after_us(true, 3), 0);
	KUNIT_EXPECT_EQ(test, wait_after_us(true, 4), 700000);
	KUNIT_EXPECT_EQ(test, wait_after_us(true, 5), 701000);
	KUNIT_EXPECT_EQ(test, wait_after_us(false, 5), 0);
}

static void test_slow_switches_put_off_the_next_fall_but_not_for_ever(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, gap_us(false, 0, 20000), 840000);
	KUNIT_EXPECT_EQ(test, gap_us(false, 0, U32_MAX), 3000000);
}

/* The wait after a rise that took so long, and a vote for the top a minute later. */
static u32 hold_us(bool rose_for_packets, u32 took_us, bool for_packets, u32 hold_periods)
{
	const struct soekris_setting set = { 60 * USEC_PER_SEC, .slowdown = SOEKRIS_SLOWDOWN };
	struct soekris_pace pace = {};

	soekris_pace_start(&pace, false, 0, 0);
	soekris_pace_rise(&pace, rose_for_packets, 1);
	soekris_pace_switched(&pace, 0, true, 1 + took_us);
	soekris_pace_hold(&pace, &set, hold_periods, for_packets);
	return wait_us(&pace, set.now_us, hold_periods);
}

static void test_only_packets_hold_the_clock_after_a_slow_rise_of_theirs(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, hold_us(true, 8000, true, 0), 4800000);
	KUNIT_EXPECT_EQ(test, hold_us(true, 900000, true, 0), 10000000);
	KUNIT_EXPECT_EQ(test, hold_us(true, 3000, true, 0), 0);
	KUNIT_EXPECT_EQ(test, hold_us(true, 8000, false, 0), 0);
	KUNIT_EXPECT_EQ(test, hold_us(false, 8000, true, 0), 0);
	KUNIT_EXPECT_EQ(test, hold_us(true, 8000, true, 20), 20000);
}

static struct kunit_case pace_cases[] = {
	KUNIT_CASE(test_the_period_follows_the_latency_within_bounds),
	KUNIT_CASE(test_falls_are_spaced_for_the_board_and_the_driver),
	KUNIT_CASE(test_a_fragile_boards_fall_leaves_room_for_a_rise_in_its_second),
	KUNIT_CASE(test_slow_switches_put_off_the_next_fall_but_not_for_ever),
	KUNIT_CASE(test_only_packets_hold_the_clock_after_a_slow_rise_of_theirs),
	{}
};

static struct kunit_suite pace_suite = { .name = "soekris-pace", .test_cases = pace_cases };
kunit_test_suite(pace_suite);
