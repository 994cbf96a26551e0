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

static void test_falls_are_spaced_for_the_board_and_the_driver(struct kunit *test)
{
	/* 24 falls in a second leave room for 25 rises, and 2 for 3. */
	KUNIT_EXPECT_GT(test, 24 * soekris_fall_gap_us(false, 0), 1000000);
	KUNIT_EXPECT_LT(test, soekris_fall_gap_us(false, 0), 45000);
	KUNIT_EXPECT_EQ(test, soekris_fall_gap_us(true, 0), 500001);
	/* longhaul */
	KUNIT_EXPECT_EQ(test, soekris_fall_gap_us(false, 200000), 400000);
	KUNIT_EXPECT_EQ(test, soekris_fall_gap_us(false, U32_MAX), U32_MAX);
}

static void test_slow_switches_put_off_the_next_fall_but_not_for_ever(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, soekris_fall_wait_us(40000, 600, 10000), 30000);
	KUNIT_EXPECT_EQ(test, soekris_fall_wait_us(40000, 600, 40000), 0);
	KUNIT_EXPECT_EQ(test, soekris_fall_wait_us(40000, 20000, 40000), 800000);
	KUNIT_EXPECT_EQ(test, soekris_fall_wait_us(40000, U32_MAX, 0), 3000000);
	KUNIT_EXPECT_EQ(test, soekris_fall_wait_us(40000, U32_MAX, U32_MAX), 0);
}

static struct kunit_case pace_cases[] = {
	KUNIT_CASE(test_the_period_follows_the_latency_within_bounds),
	KUNIT_CASE(test_falls_are_spaced_for_the_board_and_the_driver),
	KUNIT_CASE(test_slow_switches_put_off_the_next_fall_but_not_for_ever),
	{}
};

static struct kunit_suite pace_suite = { .name = "soekris-pace", .test_cases = pace_cases };
kunit_test_suite(pace_suite);
