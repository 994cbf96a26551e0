// SPDX-License-Identifier: GPL-2.0-only
/* From glimpses to samples. */

#include <kunit/test.h>

#include "../core/load.c"

#define GLIMPSE(what, ...) (&(struct soekris_glimpse){ .context = SOEKRIS_##what, __VA_ARGS__ })

/* Return the sample that the second of two glimpses gives. */
static struct soekris_sample after(const struct soekris_glimpse *first,
				   const struct soekris_glimpse *second)
{
	struct soekris_sample sample;
	struct soekris_load load = {};

	soekris_load_sample(&load, first, 1000, &sample);
	soekris_load_sample(&load, second, 1000, &sample);
	return sample;
}

static void test_tasks_and_softirqs_are_load(struct kunit *test)
{
	KUNIT_EXPECT_FALSE(test, after(GLIMPSE(TASK), GLIMPSE(IDLE)).busy);
	KUNIT_EXPECT_TRUE(test, after(GLIMPSE(IDLE), GLIMPSE(IDLE_SOFTIRQ)).busy);
	KUNIT_EXPECT_EQ(test, after(GLIMPSE(IDLE), GLIMPSE(TASK, .task = 7)).task, 7);
	KUNIT_EXPECT_TRUE(test, after(GLIMPSE(IDLE), GLIMPSE(TASK)).user);
	KUNIT_EXPECT_FALSE(test, after(GLIMPSE(IDLE), GLIMPSE(KTHREAD)).user);
	KUNIT_EXPECT_EQ(test, after(GLIMPSE(IDLE), GLIMPSE(TASK_SOFTIRQ, .task = 7)).task, 0);
}

static void test_a_run_survives_a_task_switch_but_not_the_idle_task(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, after(GLIMPSE(TASK, .task = 1), GLIMPSE(TASK, .task = 2)).unbroken);
	KUNIT_EXPECT_FALSE(test, after(GLIMPSE(TASK), GLIMPSE(TASK, .idle_exits = 1)).unbroken);
	KUNIT_EXPECT_FALSE(test, after(GLIMPSE(IDLE), GLIMPSE(TASK)).unbroken);
}

static void test_one_long_softirq_is_a_run_and_two_short_ones_are_not(struct kunit *test)
{
	const struct soekris_glimpse *first = GLIMPSE(IDLE_SOFTIRQ, .softirqs = U32_MAX);

	KUNIT_EXPECT_TRUE(test, after(first, first).unbroken);
	KUNIT_EXPECT_FALSE(test, after(first, GLIMPSE(IDLE_SOFTIRQ, .softirqs = 0)).unbroken);
}

static void test_the_governors_own_worker_is_not_load(struct kunit *test)
{
	KUNIT_EXPECT_FALSE(test, after(GLIMPSE(IDLE), GLIMPSE(OWN_WORKER)).busy);
	KUNIT_EXPECT_TRUE(test, after(GLIMPSE(TASK), GLIMPSE(OWN_WORKER)).unbroken);
}

static void test_an_ignored_task_breaks_runs_as_idle_does(struct kunit *test)
{
	struct soekris_sample sample;
	struct soekris_load load = {};
	int i;

	soekris_load_sample(&load, GLIMPSE(IGNORED_TASK), 1000, &sample);
	KUNIT_EXPECT_FALSE(test, sample.busy);
	for (i = 1; i <= 32; i++) {
		soekris_load_sample(&load, GLIMPSE(TASK), 1000, &sample);
		KUNIT_EXPECT_EQ(test, sample.unbroken, i == 32);
	}
}

static bool waits(u32 before_us, u32 now_us)
{
	return after(GLIMPSE(IDLE, .iowait_us = before_us), GLIMPSE(IDLE, .iowait_us = now_us))
		.busy;
}

static void test_iowait_may_wrap_stand_still_or_step_back(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, waits(100, 600));
	KUNIT_EXPECT_FALSE(test, waits(100, 599));
	KUNIT_EXPECT_TRUE(test, waits(U32_MAX - 100, 800));
	KUNIT_EXPECT_FALSE(test, waits(5000, 5000));
	KUNIT_EXPECT_FALSE(test, waits(5000, 4000));
	KUNIT_EXPECT_FALSE(test, waits(3000000000, 0));
	KUNIT_EXPECT_FALSE(test, waits(0, 1000000));
}

/* Return how many samples are busy after the count has leapt by so much. */
static int samples_waiting(u32 leap_us, u32 span_us)
{
	struct soekris_load load = { .last.iowait_us = 1 };
	struct soekris_sample sample;
	int i, count = 0;

	for (i = 0; i < 100; i++) {
		soekris_load_sample(&load, GLIMPSE(IDLE, .iowait_us = 1 + leap_us), span_us,
				    &sample);
		count += sample.busy;
	}
	return count;
}

static void test_iowait_that_comes_a_tick_at_a_time_is_spread_over_the_tick(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, samples_waiting(TICK_USEC, TICK_USEC / 10), 10);
	KUNIT_EXPECT_EQ(test, samples_waiting(TICK_USEC, TICK_USEC), 1);
	KUNIT_EXPECT_EQ(test, samples_waiting(S32_MAX, TICK_USEC / 10), 11);
}

static void test_traffic_is_any_change_in_the_net_rx_count(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, after(GLIMPSE(IDLE, .net_rx = U32_MAX), GLIMPSE(IDLE)).traffic);
	KUNIT_EXPECT_FALSE(test, after(GLIMPSE(IDLE), GLIMPSE(IDLE)).traffic);
}

/* Return the sample that ends a parked stretch, with a hold of 30 periods. */
static struct soekris_sample unparked(u64 parked, u32 net_rx, bool holding)
{
	struct soekris_sample sample;
	struct soekris_load load = {};

	soekris_load_sample(&load, GLIMPSE(IDLE, .net_rx = net_rx), 1000, &sample);
	soekris_load_unpark(&load, parked, 30, holding, &sample);
	return sample;
}

static void test_a_parked_stretch_is_idle_time_unless_packets_came_in_a_hold(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, unparked(20, 0, true).periods, 20);
	KUNIT_EXPECT_EQ(test, unparked(20, 1, false).periods, 20);
	KUNIT_EXPECT_EQ(test, unparked(20, 1, true).periods, 1);
	KUNIT_EXPECT_EQ(test, unparked(0, 0, false).periods, 1);
	KUNIT_EXPECT_EQ(test, unparked(1ULL << 32, 0, false).periods, U32_MAX);
}

static void test_packets_while_parked_are_traffic_if_each_hold_had_one(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, unparked(300, 10, false).traffic);
	KUNIT_EXPECT_FALSE(test, unparked(301, 10, false).traffic);
	KUNIT_EXPECT_FALSE(test, unparked(1, 1, false).traffic);
	KUNIT_EXPECT_TRUE(test, unparked(U32_MAX, 1U << 31, false).traffic);
}

static struct kunit_case load_cases[] = {
	KUNIT_CASE(test_tasks_and_softirqs_are_load),
	KUNIT_CASE(test_a_run_survives_a_task_switch_but_not_the_idle_task),
	KUNIT_CASE(test_one_long_softirq_is_a_run_and_two_short_ones_are_not),
	KUNIT_CASE(test_the_governors_own_worker_is_not_load),
	KUNIT_CASE(test_an_ignored_task_breaks_runs_as_idle_does),
	KUNIT_CASE(test_iowait_may_wrap_stand_still_or_step_back),
	KUNIT_CASE(test_iowait_that_comes_a_tick_at_a_time_is_spread_over_the_tick),
	KUNIT_CASE(test_traffic_is_any_change_in_the_net_rx_count),
	KUNIT_CASE(test_a_parked_stretch_is_idle_time_unless_packets_came_in_a_hold),
	KUNIT_CASE(test_packets_while_parked_are_traffic_if_each_hold_had_one),
	{}
};

static struct kunit_suite load_suite = { .name = "soekris-load", .test_cases = load_cases };
kunit_test_suite(load_suite);
