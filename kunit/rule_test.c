// SPDX-License-Identifier: GPL-2.0-only
/* The rule's sentences one by one, and its arithmetic. tests/sim/ has its behaviour under load. */

#include <kunit/test.h>
#include <linux/prandom.h>

#include "../core/rule.c"

#define FLOOR 600000
#define TOP 1725000

struct cpu {
	struct soekris_rule rule;
	struct soekris_setting set;
	struct soekris_next next;
};

static struct cpu cpu_at(u32 khz)
{
	return (struct cpu){ .rule.vote_khz = khz == TOP ? SOEKRIS_VOTE_MAX : 0,
			     .set = { khz, FLOOR, TOP, 1000, 80, 0, U32_MAX } };
}

static u32 step(struct cpu *cpu, struct soekris_sample sample)
{
	cpu->next = soekris_rule_step(&cpu->rule, &cpu->set, &sample);
	return cpu->rule.vote_khz;
}

static u32 wake(struct cpu *cpu, u32 slept_us, pid_t task)
{
	return step(cpu, (struct soekris_sample){ slept_us, slept_us, task, true, false, true });
}

static u32 go_on(struct cpu *cpu, u32 us)
{
	return step(cpu, (struct soekris_sample){ .us = us, .busy = true, .unbroken = true });
}

static u32 rest(struct cpu *cpu, u32 us)
{
	step(cpu, (struct soekris_sample){ .us = 1 });
	return step(cpu, (struct soekris_sample){ .us = us, .slept_us = us });
}

/* A sample a millisecond, one in @one_in of them busy, and never a sleep. */
static u32 work(struct cpu *cpu, int ms, int one_in)
{
	while (ms--)
		step(cpu, (struct soekris_sample){ 1000, .busy = !(ms % one_in), .woke = true });
	return cpu->rule.vote_khz;
}

static void test_a_run_of_a_millisecond_votes_for_the_top(struct kunit *test)
{
	struct cpu cpu = cpu_at(FLOOR);

	KUNIT_EXPECT_EQ(test, wake(&cpu, 50000, 7), 0);
	KUNIT_EXPECT_EQ(test, soekris_delay_ns(&(u32){ 1 }, cpu.next), 1000000);
	KUNIT_EXPECT_EQ(test, go_on(&cpu, 999), 0);
	KUNIT_EXPECT_EQ(test, go_on(&cpu, 1), SOEKRIS_VOTE_MAX);
}

static void test_near_the_top_a_run_may_last_until_it_has_lost_as_much(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP / 5 * 4);

	wake(&cpu, 50000, 7);
	KUNIT_EXPECT_EQ(test, go_on(&cpu, 2999), 0);
	KUNIT_EXPECT_EQ(test, go_on(&cpu, 1), SOEKRIS_VOTE_MAX);
}

static void test_two_long_runs_of_a_task_predict_its_third_and_no_other(struct kunit *test)
{
	struct cpu cpu = cpu_at(FLOOR);
	int i;

	for (i = 0; i < 2; i++) {
		KUNIT_EXPECT_EQ(test, wake(&cpu, 50000, 7), 0);
		go_on(&cpu, 1000);
		rest(&cpu, 1000);
	}
	KUNIT_EXPECT_EQ(test, wake(&cpu, 50000, 8), 0);
	KUNIT_EXPECT_EQ(test, wake(&cpu, 50000, 7), SOEKRIS_VOTE_MAX);
	rest(&cpu, 1000);
	KUNIT_EXPECT_EQ(test, wake(&cpu, 50000, 7), 0);
}

static void test_a_millisecond_of_sleep_votes_for_the_floor_and_parks(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	KUNIT_EXPECT_EQ(test, rest(&cpu, 400), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_TRUE(test, cpu.next.park && cpu.next.us == 600);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 600), 0);
	KUNIT_EXPECT_TRUE(test, cpu.next.park && !cpu.next.us);
}

static void test_a_fall_waits_for_the_policys_pace(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	cpu.set.fall_wait_us = 300000;
	KUNIT_EXPECT_EQ(test, rest(&cpu, 100000), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_TRUE(test, cpu.next.park && cpu.next.us == 300000);
}

static void test_steady_work_falls_to_where_it_has_a_quarter_to_spare(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	KUNIT_EXPECT_EQ(test, work(&cpu, 60, 4), SOEKRIS_VOTE_MAX);
	/* A quarter of the top clock is 60% of this. */
	KUNIT_EXPECT_EQ(test, work(&cpu, 4, 4), 718750);
}

static void test_the_second_regret_sets_the_bar_above_the_clock(struct kunit *test)
{
	struct cpu cpu = cpu_at(FLOOR);
	int i;

	for (i = 0; i < 2; i++) {
		cpu.set = cpu_at(FLOOR).set;
		cpu.set.since_fall_us = 10000;
		wake(&cpu, 10000, 0);
		go_on(&cpu, 1000);
		cpu.set.clock_khz = TOP;
		KUNIT_EXPECT_EQ(test, rest(&cpu, 20000), SOEKRIS_VOTE_MAX);
		KUNIT_EXPECT_EQ(test, work(&cpu, 64, 64), i ? 750000 : 0);
	}
	KUNIT_EXPECT_EQ(test, work(&cpu, 1900, 64), 750000);
	KUNIT_EXPECT_EQ(test, work(&cpu, 200, 64), 0);
}

static void test_one_stray_sample_at_the_top_does_not_have_a_fall_regretted(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	cpu.set.floor_khz = TOP / 15;
	work(&cpu, 1, 1);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 1000), 0);

	cpu.set.clock_khz = cpu.set.floor_khz;
	cpu.set.since_fall_us = 60000;
	wake(&cpu, 60000, 7);
	KUNIT_EXPECT_EQ(test, go_on(&cpu, 1000), SOEKRIS_VOTE_MAX);
	cpu.set.clock_khz = TOP;
	KUNIT_EXPECT_EQ(test, rest(&cpu, 1000), 0);
}

static void test_an_hours_sleep_forgets_everything(struct kunit *test)
{
	struct cpu used = cpu_at(FLOOR), fresh = cpu_at(FLOOR);

	memset(&used.rule, 1, sizeof(used.rule));
	wake(&used, 3600U * USEC_PER_SEC, 7);
	wake(&fresh, 3600U * USEC_PER_SEC, 7);
	KUNIT_EXPECT_MEMEQ(test, &used.rule, &fresh.rule, sizeof(used.rule));
}

/* Any number of bits, so that the extremes are common. */
static u32 any(struct rnd_state *rng)
{
	return prandom_u32_state(rng) >> prandom_u32_state(rng) % 32;
}

static void step_at_random(struct cpu *cpu, struct rnd_state *rng)
{
	u32 bits = prandom_u32_state(rng), us = any(rng);
	const struct soekris_sample sample = {
		.us = us,
		.slept_us = bits & 16 ? us : 0,
		.task = bits >> 30,
		.busy = bits & 1,
		.unbroken = (bits & 19) == 3,
		.woke = bits & 4,
	};

	cpu->set.clock_khz = clamp(any(rng), cpu->set.floor_khz, cpu->set.top_khz);
	cpu->set.since_fall_us = any(rng);
	cpu->set.fall_wait_us = bits & 8 ? any(rng) : 0;
	step(cpu, sample);
}

/* UBSAN watches the divisions. */
static void test_any_history_rises_only_to_the_top_and_never_stalls(struct kunit *test)
{
	struct rnd_state rng;
	u32 seed, i, before;

	for (seed = 1; seed <= 300; seed++) {
		struct cpu cpu = cpu_at(TOP);

		prandom_seed_state(&rng, seed);
		cpu.set.top_khz = any(&rng) | 1;
		cpu.set.floor_khz = min(any(&rng) | 1, cpu.set.top_khz);
		cpu.set.period_us = clamp(any(&rng), 200U, 1000000U);
		cpu.set.up_threshold = any(&rng) % 100 + 1;
		cpu.set.hold_us = seed % 2 ? 0 : clamp(any(&rng), cpu.set.period_us, 1800000000U);
		for (i = 0; i < 60; i++) {
			before = cpu.rule.vote_khz;
			step_at_random(&cpu, &rng);
			KUNIT_ASSERT_TRUE_MSG(test,
					      cpu.rule.vote_khz == SOEKRIS_VOTE_MAX ||
						      cpu.rule.vote_khz <=
							      max(before, cpu.set.clock_khz),
					      "seed %u", seed);
			KUNIT_ASSERT_EQ_MSG(test, !cpu.next.us, cpu.next.park && !cpu.rule.vote_khz,
					    "seed %u", seed);
		}
	}
}

static struct kunit_case rule_cases[] = {
	KUNIT_CASE(test_a_run_of_a_millisecond_votes_for_the_top),
	KUNIT_CASE(test_near_the_top_a_run_may_last_until_it_has_lost_as_much),
	KUNIT_CASE(test_two_long_runs_of_a_task_predict_its_third_and_no_other),
	KUNIT_CASE(test_a_millisecond_of_sleep_votes_for_the_floor_and_parks),
	KUNIT_CASE(test_a_fall_waits_for_the_policys_pace),
	KUNIT_CASE(test_steady_work_falls_to_where_it_has_a_quarter_to_spare),
	KUNIT_CASE(test_the_second_regret_sets_the_bar_above_the_clock),
	KUNIT_CASE(test_one_stray_sample_at_the_top_does_not_have_a_fall_regretted),
	KUNIT_CASE(test_an_hours_sleep_forgets_everything),
	KUNIT_CASE(test_any_history_rises_only_to_the_top_and_never_stalls),
	{}
};

static struct kunit_suite rule_suite = { .name = "soekris-rule", .test_cases = rule_cases };
kunit_test_suite(rule_suite);

MODULE_DESCRIPTION("Unit tests of the soekris governor");
MODULE_LICENSE("GPL");
