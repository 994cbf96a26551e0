// SPDX-License-Identifier: GPL-2.0-only
/* The rule, driven through histories on the R7800's table. */

#include <kunit/test.h>
#include <linux/prandom.h>

#include "../core/freq.h"
#include "../core/rule.c"

#define FLOOR 600000
#define TOP 1725000
#define HOLD 30
#define KTHREAD 99

static u32 table[] = { FLOOR, 800000, 1000000, 1400000, TOP };
static const struct soekris_usable usable = { .count = ARRAY_SIZE(table), .khz = table };

/* One CPU, whose clock follows its vote at once. */
struct core {
	struct soekris_rule rule;
	struct soekris_setting set;
	u32 next;
	u32 switches;
};

#define STEP(cpu, ...) step(cpu, (struct soekris_sample){ __VA_ARGS__ })

static void step(struct core *cpu, struct soekris_sample sample)
{
	u32 khz;

	sample.periods = sample.periods ?: 1;
	cpu->next = soekris_rule_step(&cpu->rule, &cpu->set, &sample);
	khz = soekris_select(&usable, cpu->rule.vote_khz);
	cpu->switches += khz != cpu->set.clock_khz;
	cpu->set.clock_khz = khz;
}

static void idle(struct core *cpu, u32 periods)
{
	while (periods--)
		STEP(cpu);
}

/* A run that is seen by @samples samples. */
static void run(struct core *cpu, pid_t task, u32 samples)
{
	u32 i;

	for (i = 0; i < samples; i++)
		STEP(cpu, .busy = true, .unbroken = i, .task = task,
		     .user = task && task != KTHREAD);
}

static struct core parked_cpu(void)
{
	struct core cpu = { .set = { TOP, FLOOR, 80, HOLD } };

	soekris_rule_reset(&cpu.rule);
	idle(&cpu, 10 * HOLD);
	cpu.switches = 0;
	return cpu;
}

/* Whether the first sample of @task's next run is enough for a jump. */
static bool predicts(struct core cpu, pid_t task)
{
	idle(&cpu, 10 * HOLD);
	run(&cpu, task, 1);
	return cpu.set.clock_khz == TOP;
}

/* Packets that take @percent of the top clock, in runs too short to be seen twice. */
static void traffic(struct core *cpu, u32 percent, u32 periods, struct rnd_state *rng)
{
	while (periods--)
		STEP(cpu, .traffic = true,
		     .busy = prandom_u32_state(rng) % cpu->set.clock_khz < TOP / 100 * percent);
}

static void test_two_periods_of_saturation_jump_to_max_in_one_step(struct kunit *test)
{
	struct core cpu = parked_cpu();

	run(&cpu, 0, 2);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, FLOOR);
	STEP(&cpu, .busy = true, .unbroken = true);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, TOP);
	KUNIT_EXPECT_EQ(test, cpu.switches, 1);
}

static void test_idle_falls_after_the_hold_and_then_parks(struct kunit *test)
{
	struct core cpu = parked_cpu();

	run(&cpu, 1, 40);
	KUNIT_EXPECT_GT(test, cpu.next, 1);
	idle(&cpu, HOLD - 1);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, TOP);
	idle(&cpu, 1);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, FLOOR);
	KUNIT_EXPECT_EQ(test, cpu.next, 0);
	KUNIT_EXPECT_EQ(test, cpu.rule.vote_khz, 0);
}

static void test_an_idle_cpu_sleeps_through_its_hold(struct kunit *test)
{
	struct core cpu = parked_cpu();

	run(&cpu, 1, 40);
	idle(&cpu, 3);
	KUNIT_EXPECT_EQ(test, cpu.next, 0);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, TOP);
	KUNIT_EXPECT_EQ(test, cpu.rule.hold_left, HOLD - 3);
	STEP(&cpu, .periods = HOLD - 3);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, FLOOR);
}

static void test_packets_keep_the_sampler_running_for_a_hold(struct kunit *test)
{
	struct core cpu = parked_cpu();

	STEP(&cpu, .traffic = true);
	idle(&cpu, HOLD - 1);
	KUNIT_EXPECT_EQ(test, cpu.next, 1);
	idle(&cpu, 1);
	KUNIT_EXPECT_EQ(test, cpu.next, 0);
}

static void test_a_task_that_ran_long_jumps_at_once_until_it_runs_short(struct kunit *test)
{
	struct core cpu = parked_cpu();

	KUNIT_EXPECT_FALSE(test, predicts(cpu, 1));
	run(&cpu, 1, 10);
	run(&cpu, 2, 1);
	KUNIT_EXPECT_TRUE(test, predicts(cpu, 1));
	KUNIT_EXPECT_FALSE(test, predicts(cpu, 2));
	run(&cpu, 1, 1);
	KUNIT_EXPECT_FALSE(test, predicts(cpu, 1));
}

static void test_two_long_runs_predict_a_third_by_a_new_task(struct kunit *test)
{
	struct core cpu = parked_cpu();

	run(&cpu, 1, 10);
	KUNIT_EXPECT_FALSE(test, predicts(cpu, 3));
	run(&cpu, 2, 10);
	run(&cpu, KTHREAD, 1);
	KUNIT_EXPECT_TRUE(test, predicts(cpu, 3));
	KUNIT_EXPECT_FALSE(test, predicts(cpu, KTHREAD));
	KUNIT_EXPECT_FALSE(test, predicts(cpu, 0));
}

static void test_a_high_mean_load_jumps_without_a_long_run(struct kunit *test)
{
	struct core cpu = parked_cpu();
	struct rnd_state rng;

	prandom_seed_state(&rng, 1);
	traffic(&cpu, 90, 400, &rng);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, TOP);
	KUNIT_EXPECT_EQ(test, cpu.switches, 1);
}

static void test_steady_load_settles_where_it_has_headroom(struct kunit *test)
{
	struct rnd_state rng;
	u32 percent;

	for (percent = 5; percent <= 60; percent += 5) {
		struct core cpu = parked_cpu();

		prandom_seed_state(&rng, percent);
		run(&cpu, 0, 10);
		traffic(&cpu, percent, 1000, &rng);
		cpu.switches = 0;
		traffic(&cpu, percent, 10000, &rng);
		KUNIT_EXPECT_LE_MSG(test, cpu.switches, 30, "seed %u", percent);
		KUNIT_EXPECT_GE_MSG(test, cpu.set.clock_khz, TOP / 100 * percent, "seed %u",
				    percent);
		KUNIT_EXPECT_LE_MSG(test, cpu.set.clock_khz, max(TOP / 40 * percent, FLOOR),
				    "seed %u", percent);
	}
}

static void test_a_fall_is_not_undone_by_the_load_that_came_before_it(struct kunit *test)
{
	struct rnd_state rng;
	u32 seed;

	for (seed = 1; seed <= 20; seed++) {
		struct core cpu = parked_cpu();

		prandom_seed_state(&rng, seed);
		run(&cpu, 0, 10);
		traffic(&cpu, 70, 200, &rng);
		traffic(&cpu, 2, 4 * HOLD, &rng);
		KUNIT_EXPECT_EQ_MSG(test, cpu.set.clock_khz, FLOOR, "seed %u", seed);
	}
}

static void test_load_that_alternates_each_sample_rises_once_and_holds(struct kunit *test)
{
	struct core cpu = parked_cpu();
	int i;

	run(&cpu, 0, 10);
	for (i = 0; i < 5000; i++)
		STEP(&cpu, .busy = i & 1);
	KUNIT_EXPECT_LE(test, cpu.switches, 4);
}

static void test_a_regretted_fall_is_not_repeated_until_the_cpu_idles(struct kunit *test)
{
	struct core cpu = parked_cpu();

	run(&cpu, 0, 10);
	idle(&cpu, HOLD + 5);
	run(&cpu, 0, 10);
	idle(&cpu, HOLD);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, 800000);
	idle(&cpu, HOLD);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, FLOOR);
	KUNIT_EXPECT_EQ(test, cpu.next, 0);
}

/* The clock a hold after a run of @samples, which comes five holds after a fall. */
static u32 clock_after_a_late_run(u32 samples)
{
	struct core cpu = parked_cpu();
	int i;

	run(&cpu, 0, 10);
	idle(&cpu, 6 * HOLD);
	run(&cpu, 0, samples);
	for (i = 1; i <= HOLD; i++)
		STEP(&cpu, .busy = !(i % 12));
	return cpu.set.clock_khz;
}

static void test_a_late_saturation_is_regretted_only_if_it_was_brief(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, clock_after_a_late_run(3), 800000);
	KUNIT_EXPECT_EQ(test, clock_after_a_late_run(10), FLOOR);
}

static void test_headroom_narrows_as_the_measurement_grows(struct kunit *test)
{
	const struct soekris_setting set = { 1000000, 200000, 80, HOLD };
	const struct soekris_tally none = { 0, 30 }, brief = { 4000000, 16 };
	const struct soekris_tally lengthy = { 64000000, 256 }, overfull = { 90000000, 30 };

	KUNIT_EXPECT_EQ(test, soekris_carrying_khz(&none, &set), 0);
	/* A quarter busy: (4 + 2 * 2 + 1) / 16 and (64 + 2 * 8 + 1) / 256, over 80%. */
	KUNIT_EXPECT_EQ(test, soekris_carrying_khz(&brief, &set), 703125);
	KUNIT_EXPECT_EQ(test, soekris_carrying_khz(&lengthy, &set), 395507);
	KUNIT_EXPECT_EQ(test, soekris_carrying_khz(&overfull, &set), 1000000);
}

static void test_the_largest_values_do_not_overflow(struct kunit *test)
{
	const struct soekris_setting set = { U32_MAX - 1, 1, 100, 100000 };
	const struct soekris_tally half = { 100000ULL * (U32_MAX - 1), 200000 };
	struct core cpu = parked_cpu();

	KUNIT_EXPECT_EQ(test, soekris_carrying_khz(&half, &set), S32_MAX);

	run(&cpu, 1, 3);
	STEP(&cpu, .busy = true, .unbroken = true, .periods = U32_MAX);
	STEP(&cpu, .busy = true, .unbroken = true, .periods = U32_MAX);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, TOP);
	STEP(&cpu, .periods = U32_MAX);
	KUNIT_EXPECT_EQ(test, cpu.set.clock_khz, FLOOR);
}

static void test_any_history_rises_only_to_max_holds_and_ends_parked(struct kunit *test)
{
	struct rnd_state rng;
	u32 seed, i;

	for (seed = 1; seed <= 100; seed++) {
		struct core cpu = parked_cpu();
		u32 since_rise = HOLD;
		bool busy = false;

		prandom_seed_state(&rng, seed);
		for (i = 0; i < 1000; i++) {
			u32 dice = prandom_u32_state(&rng), before = cpu.set.clock_khz;
			bool was_busy = busy;

			busy = dice % 100 < seed;
			STEP(&cpu, .busy = busy, .unbroken = busy && was_busy && (dice & 0x100),
			     .task = busy ? dice >> 30 : 0, .traffic = !(dice & 0x3e00));
			since_rise = cpu.set.clock_khz > before ? 0 : since_rise + 1;
			if (cpu.set.clock_khz > before)
				KUNIT_ASSERT_EQ_MSG(test, cpu.set.clock_khz, TOP, "seed %u", seed);
			if (cpu.set.clock_khz < before)
				KUNIT_ASSERT_GE_MSG(test, since_rise, HOLD, "seed %u", seed);
			if (!cpu.next)
				KUNIT_ASSERT_FALSE_MSG(test, busy, "seed %u", seed);
		}
		idle(&cpu, 3 * HOLD);
		KUNIT_ASSERT_EQ_MSG(test, cpu.next, 0, "seed %u", seed);
		KUNIT_ASSERT_EQ_MSG(test, cpu.rule.vote_khz, 0, "seed %u", seed);
	}
}

static struct kunit_case rule_cases[] = {
	KUNIT_CASE(test_two_periods_of_saturation_jump_to_max_in_one_step),
	KUNIT_CASE(test_idle_falls_after_the_hold_and_then_parks),
	KUNIT_CASE(test_an_idle_cpu_sleeps_through_its_hold),
	KUNIT_CASE(test_packets_keep_the_sampler_running_for_a_hold),
	KUNIT_CASE(test_a_task_that_ran_long_jumps_at_once_until_it_runs_short),
	KUNIT_CASE(test_two_long_runs_predict_a_third_by_a_new_task),
	KUNIT_CASE(test_a_high_mean_load_jumps_without_a_long_run),
	KUNIT_CASE(test_steady_load_settles_where_it_has_headroom),
	KUNIT_CASE(test_a_fall_is_not_undone_by_the_load_that_came_before_it),
	KUNIT_CASE(test_load_that_alternates_each_sample_rises_once_and_holds),
	KUNIT_CASE(test_a_regretted_fall_is_not_repeated_until_the_cpu_idles),
	KUNIT_CASE(test_a_late_saturation_is_regretted_only_if_it_was_brief),
	KUNIT_CASE(test_headroom_narrows_as_the_measurement_grows),
	KUNIT_CASE(test_the_largest_values_do_not_overflow),
	KUNIT_CASE(test_any_history_rises_only_to_max_holds_and_ends_parked),
	{}
};

static struct kunit_suite rule_suite = { .name = "soekris-rule", .test_cases = rule_cases };
kunit_test_suite(rule_suite);

MODULE_DESCRIPTION("Unit tests of the soekris governor");
MODULE_LICENSE("GPL");
