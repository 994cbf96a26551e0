// SPDX-License-Identifier: GPL-2.0-only
/* From snapshots to samples. */

#include <kunit/test.h>

#include "../core/load.c"

#define SNAPSHOT(what, ...) (&(struct soekris_snapshot){ .context = SOEKRIS_##what, __VA_ARGS__ })

/* Return the sample that the second of two snapshots gives. */
static struct soekris_sample after(const struct soekris_snapshot *first,
				   const struct soekris_snapshot *second)
{
	struct soekris_load load = {};

	soekris_load_sample(&load, first, 1000, 1000);
	return soekris_load_sample(&load, second, 1000, 1000);
}

static void test_tasks_and_softirqs_are_load(struct kunit *test)
{
	KUNIT_EXPECT_FALSE(test, after(SNAPSHOT(TASK), SNAPSHOT(IDLE)).busy);
	KUNIT_EXPECT_TRUE(test, after(SNAPSHOT(IDLE), SNAPSHOT(IDLE_SOFTIRQ)).busy);
	KUNIT_EXPECT_EQ(test, after(SNAPSHOT(IDLE), SNAPSHOT(TASK, .task = 7)).task, 7);
	KUNIT_EXPECT_EQ(test, after(SNAPSHOT(IDLE), SNAPSHOT(TASK_SOFTIRQ, .task = 7)).task, 0);
}

static void test_a_run_survives_a_task_switch_but_not_the_idle_task(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, after(SNAPSHOT(TASK, .task = 1), SNAPSHOT(TASK, .task = 2)).run_us);
	KUNIT_EXPECT_FALSE(test, after(SNAPSHOT(TASK), SNAPSHOT(TASK, .idle_exits = 1)).run_us);
	KUNIT_EXPECT_FALSE(test, after(SNAPSHOT(IDLE), SNAPSHOT(TASK)).run_us);
}

static void test_one_long_softirq_is_a_run_and_two_short_ones_are_not(struct kunit *test)
{
	const struct soekris_snapshot *first = SNAPSHOT(IDLE_SOFTIRQ, .softirqs = U32_MAX);

	KUNIT_EXPECT_TRUE(test, after(first, first).run_us);
	KUNIT_EXPECT_FALSE(test, after(first, SNAPSHOT(IDLE_SOFTIRQ, .softirqs = 0)).run_us);
}

static void test_the_governors_own_worker_is_not_load(struct kunit *test)
{
	KUNIT_EXPECT_FALSE(test, after(SNAPSHOT(IDLE), SNAPSHOT(OWN_WORKER)).busy);
	KUNIT_EXPECT_TRUE(test, after(SNAPSHOT(TASK), SNAPSHOT(OWN_WORKER)).run_us);
}

static void test_a_run_belongs_to_the_task_that_began_it(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, after(SNAPSHOT(TASK, .task = 1), SNAPSHOT(TASK, .task = 2)).task, 1);
}

static struct soekris_sample unparked(const struct soekris_snapshot *now)
{
	return soekris_load_sample(&(struct soekris_load){ .parked = true }, now, 50000, 1000);
}

static void test_the_first_look_stands_for_a_close_one_or_for_a_trivial_step(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, unparked(SNAPSHOT(TASK, .idle_exits = 1)).busy_us, 200);
	KUNIT_EXPECT_EQ(test, unparked(SNAPSHOT(IDLE, .idle_exits = 1)).busy_us, 50);
	KUNIT_EXPECT_EQ(test, unparked(SNAPSHOT(IDLE)).busy_us, 0);
}

static void test_a_wakeup_between_two_looks_is_a_tasks_unless_packets_were_met(struct kunit *test)
{
	const struct soekris_snapshot *woken = SNAPSHOT(IDLE, .idle_exits = 1);

	KUNIT_EXPECT_EQ(test, after(SNAPSHOT(IDLE), woken).unseen_us, 1000);
	KUNIT_EXPECT_EQ(test, after(SNAPSHOT(THREAD_SOFTIRQ), woken).unseen_us, 0);
	KUNIT_EXPECT_FALSE(test, after(SNAPSHOT(IDLE), SNAPSHOT(IDLE_SOFTIRQ)).tasks);
	KUNIT_EXPECT_TRUE(test, after(SNAPSHOT(THREAD_SOFTIRQ), SNAPSHOT(TASK_SOFTIRQ)).tasks);
}

static bool goes_on(struct soekris_load *load, const struct soekris_snapshot *now)
{
	return soekris_load_sample(load, now, 1000, 1000).run_us;
}

static void test_beside_an_ignored_task_only_one_tasks_own_run_counts(struct kunit *test)
{
	struct soekris_load load = {};

	KUNIT_EXPECT_FALSE(test,
			   soekris_load_sample(&load, SNAPSHOT(IGNORED_TASK), 1000, 1000).busy);
	KUNIT_EXPECT_FALSE(test, goes_on(&load, SNAPSHOT(TASK, .task = 1)));
	KUNIT_EXPECT_TRUE(test, goes_on(&load, SNAPSHOT(TASK, .task = 1)));
	KUNIT_EXPECT_FALSE(test, goes_on(&load, SNAPSHOT(TASK, .task = 1, .task_exits = 1)));
	KUNIT_EXPECT_FALSE(test, goes_on(&load, SNAPSHOT(TASK, .task = 2, .task_exits = 1)));
}

static void test_an_ignored_task_is_forgotten_once_the_cpu_has_idled(struct kunit *test)
{
	struct soekris_load load = {};

	goes_on(&load, SNAPSHOT(IGNORED_TASK));
	goes_on(&load, SNAPSHOT(TASK, .task = 1, .idle_exits = 1));
	KUNIT_EXPECT_TRUE(test, goes_on(&load, SNAPSHOT(TASK, .task = 2, .idle_exits = 1)));
}

static bool waits(u32 before_us, u32 now_us)
{
	return after(SNAPSHOT(IDLE, .iowait_us = before_us), SNAPSHOT(IDLE, .iowait_us = now_us))
		.busy;
}

static void test_iowait_may_wrap_stand_still_or_step_back(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, waits(100, 601));
	KUNIT_EXPECT_FALSE(test, waits(100, 600));
	KUNIT_EXPECT_TRUE(test, waits(U32_MAX - 100, 800));
	KUNIT_EXPECT_FALSE(test, waits(5000, 5000));
	KUNIT_EXPECT_FALSE(test, waits(5000, 4000));
	KUNIT_EXPECT_FALSE(test, waits(3000000000, 0));
	KUNIT_EXPECT_FALSE(test, waits(0, 1000000));
}

static void test_a_short_wait_for_io_is_work(struct kunit *test)
{
	struct soekris_sample sample = after(SNAPSHOT(IDLE, .iowait_us = 1),
					     SNAPSHOT(IDLE, .iowait_us = 121));

	KUNIT_EXPECT_TRUE(test, sample.tasks && !sample.busy);
	KUNIT_EXPECT_EQ(test, sample.busy_us, 120);
}

/* Return how many samples are busy after the count has leapt by so much. */
static int samples_waiting(u32 leap_us, u32 span_us)
{
	struct soekris_load load = { .snapshot.iowait_us = 1 };
	const struct soekris_snapshot *now = SNAPSHOT(IDLE, .iowait_us = 1 + leap_us);
	int i, count = 0;

	for (i = 0; i < 100; i++)
		count += soekris_load_sample(&load, now, span_us, span_us).busy;
	return count;
}

static void test_iowait_that_comes_a_tick_at_a_time_is_spread_over_the_tick(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, samples_waiting(LONGEST_TICK_US, LONGEST_TICK_US / 10), 10);
	KUNIT_EXPECT_EQ(test, samples_waiting(LONGEST_TICK_US, LONGEST_TICK_US), 1);
	KUNIT_EXPECT_EQ(test, samples_waiting(S32_MAX, LONGEST_TICK_US / 10), 11);
}

static void test_two_idle_snapshots_are_a_sleep_only_if_nothing_ran_between(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, after(SNAPSHOT(IDLE), SNAPSHOT(IDLE)).slept_us, 2000);
	KUNIT_EXPECT_EQ(test, after(SNAPSHOT(TASK), SNAPSHOT(IDLE)).slept_us, 0);
	KUNIT_EXPECT_EQ(test, after(SNAPSHOT(IDLE), SNAPSHOT(IDLE, .idle_exits = 1)).slept_us, 0);
	KUNIT_EXPECT_EQ(test, after(SNAPSHOT(IDLE, .softirqs = U32_MAX), SNAPSHOT(IDLE)).slept_us,
			0);
}

/* The sleep in the sample that finds a run over, @us after the last. */
static u32 slept_after_run(u32 us, u32 idle_exits)
{
	struct soekris_load load = { .sample = { .run_us = 5000, .busy = true } };

	return soekris_load_sample(&load, SNAPSHOT(IDLE, .idle_exits = idle_exits), us, 1000)
		.slept_us;
}

static void test_a_run_is_taken_to_end_half_way_but_that_earns_no_fall(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, slept_after_run(200, 0), 100);
	KUNIT_EXPECT_EQ(test, slept_after_run(4000, 0), SOEKRIS_PATIENCE_US / 2);
	KUNIT_EXPECT_EQ(test, slept_after_run(200, 1), 0);
}

static u32 slept_parked(u32 us, u32 softirqs)
{
	struct soekris_load load = { .parked = true };

	return soekris_load_sample(&load, SNAPSHOT(TASK, .softirqs = softirqs), us, 1000).slept_us;
}

static void test_a_softirq_spoils_a_period_of_parked_sleep(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, slept_parked(U32_MAX, 0), U32_MAX);
	KUNIT_EXPECT_EQ(test, slept_parked(20000, 3), 17000);
	KUNIT_EXPECT_EQ(test, slept_parked(20000, U32_MAX), 0);
}

static void test_hidden_load_begins_at_a_quarter_and_ends_far_lower(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, soekris_hidden_khz(0, 600000, 100000, 25000), 0);
	KUNIT_EXPECT_EQ(test, soekris_hidden_khz(0, 600000, 100000, 50000), 300000);
	KUNIT_EXPECT_EQ(test, soekris_hidden_khz(1, 600000, 100000, 5000), 30000);
	KUNIT_EXPECT_EQ(test, soekris_hidden_khz(1, 600000, 100000, 3000), 0);
	KUNIT_EXPECT_EQ(test, soekris_hidden_khz(1, 600000, 100000, -90000), 0);
	KUNIT_EXPECT_EQ(test, soekris_hidden_khz(1, 600000, 0, S32_MAX), 600000);
}

static struct kunit_case load_cases[] = {
	KUNIT_CASE(test_tasks_and_softirqs_are_load),
	KUNIT_CASE(test_a_run_survives_a_task_switch_but_not_the_idle_task),
	KUNIT_CASE(test_one_long_softirq_is_a_run_and_two_short_ones_are_not),
	KUNIT_CASE(test_the_governors_own_worker_is_not_load),
	KUNIT_CASE(test_a_run_belongs_to_the_task_that_began_it),
	KUNIT_CASE(test_the_first_look_stands_for_a_close_one_or_for_a_trivial_step),
	KUNIT_CASE(test_a_wakeup_between_two_looks_is_a_tasks_unless_packets_were_met),
	KUNIT_CASE(test_beside_an_ignored_task_only_one_tasks_own_run_counts),
	KUNIT_CASE(test_an_ignored_task_is_forgotten_once_the_cpu_has_idled),
	KUNIT_CASE(test_iowait_may_wrap_stand_still_or_step_back),
	KUNIT_CASE(test_a_short_wait_for_io_is_work),
	KUNIT_CASE(test_iowait_that_comes_a_tick_at_a_time_is_spread_over_the_tick),
	KUNIT_CASE(test_two_idle_snapshots_are_a_sleep_only_if_nothing_ran_between),
	KUNIT_CASE(test_a_run_is_taken_to_end_half_way_but_that_earns_no_fall),
	KUNIT_CASE(test_a_softirq_spoils_a_period_of_parked_sleep),
	KUNIT_CASE(test_hidden_load_begins_at_a_quarter_and_ends_far_lower),
	{}
};

static struct kunit_suite load_suite = { .name = "soekris-load", .test_cases = load_cases };
kunit_test_suite(load_suite);
