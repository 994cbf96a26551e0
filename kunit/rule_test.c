// SPDX-License-Identifier: GPL-2.0-only
/* The rule's sentences one by one, and its arithmetic. tests/sim/ has its behaviour under load. */

#include <kunit/test.h>
#include <linux/prandom.h>

#include "../core/debt.c"
#include "../core/promise.c"
#include "../core/rule.c"

#define FLOOR 600000
#define TOP 1725000

/* One CPU, whose clock follows its vote at once, and the box's budget. */
struct cpu {
	struct soekris_rule rule;
	struct soekris_budget budget;
	struct soekris_setting set;
	struct soekris_verdict verdict;
};

static struct cpu cpu_at(u32 khz)
{
	return (struct cpu){
		.rule.vote_khz = khz == TOP ? SOEKRIS_VOTE_MAX : 0,
		.set = { 0, khz, FLOOR, TOP, 1000, 80, SOEKRIS_SLOWDOWN, 0, U32_MAX },
	};
}

static u32 step(struct cpu *cpu, struct soekris_sample sample)
{
	struct soekris_setting *set = &cpu->set;
	u32 khz;

	set->now_us += sample.us;
	set->since_fall_us = soekris_add_capped(set->since_fall_us, sample.us);
	cpu->verdict = soekris_rule_step(&cpu->rule, &cpu->budget, set, &sample);
	khz = clamp(cpu->rule.vote_khz, set->floor_khz, set->top_khz);
	if (khz < set->clock_khz)
		set->since_fall_us = 0;
	set->clock_khz = khz;
	return cpu->rule.vote_khz;
}

static u32 wake(struct cpu *cpu, u32 slept_us, pid_t task)
{
	return step(cpu, (struct soekris_sample){ slept_us, 0, 0, 0, slept_us, task, 1, task, 1 });
}

static u32 go_on(struct cpu *cpu, u32 run_us, pid_t task)
{
	return step(cpu, (struct soekris_sample){ 1, 0, 0, run_us, 0, task, 1, task });
}

static u32 rest(struct cpu *cpu, u32 us)
{
	return step(cpu, (struct soekris_sample){ .us = us, .slept_us = us });
}

/* A sample a millisecond, with so much work in each, and never a long run or a sleep. */
static u32 work(struct cpu *cpu, int ms, u32 busy_us, bool tasks)
{
	while (ms--)
		step(cpu, (struct soekris_sample){ 1000, busy_us, .tasks = tasks, .woke = true });
	return cpu->rule.vote_khz;
}

/* Return how long it lasted before the clock rose. With @long_run, it goes on at the top. */
static u32 run(struct cpu *cpu, u32 slept_us, pid_t task, bool long_run)
{
	u32 us = 0;

	if (wake(cpu, slept_us, task) != SOEKRIS_VOTE_MAX) {
		us = cpu->verdict.rise_in_us;
		go_on(cpu, us, task);
	}
	if (long_run)
		go_on(cpu, us + 1000, task);
	rest(cpu, 1000);
	return us;
}

static void test_a_run_of_a_millisecond_votes_for_the_top_from_any_clock(struct kunit *test)
{
	u32 khz;

	for (khz = FLOOR; khz < TOP; khz += TOP - 1000 - FLOOR) {
		struct cpu cpu = cpu_at(khz);

		cpu.set.floor_khz = khz;
		KUNIT_EXPECT_EQ(test, wake(&cpu, 50000, 7), 0);
		KUNIT_EXPECT_EQ(test, go_on(&cpu, 999, 7), 0);
		KUNIT_EXPECT_EQ(test, go_on(&cpu, 1000, 7), SOEKRIS_VOTE_MAX);
	}
}

static void test_after_two_wasted_rises_a_tasks_run_may_last_four_times_as_long(struct kunit *test)
{
	struct cpu cpu = cpu_at(FLOOR);

	KUNIT_EXPECT_EQ(test, run(&cpu, 500000, 7, false), 1000);
	KUNIT_EXPECT_EQ(test, run(&cpu, 500000, 8, false), 1000);
	KUNIT_EXPECT_EQ(test, run(&cpu, 500000, 7, false), 4000);
	KUNIT_EXPECT_EQ(test, run(&cpu, 500000, 0, false), 1000);
	KUNIT_EXPECT_EQ(test, run(&cpu, 2000000, 7, false), 1000);
	KUNIT_EXPECT_EQ(test, run(&cpu, 500000, 7, true), 4000);
	KUNIT_EXPECT_EQ(test, run(&cpu, 500000, 8, false), 1000);
}

static void test_two_long_runs_of_a_task_predict_its_third_and_no_other(struct kunit *test)
{
	struct cpu cpu = cpu_at(FLOOR);

	KUNIT_EXPECT_EQ(test, run(&cpu, 50000, 7, true), 1000);
	KUNIT_EXPECT_EQ(test, run(&cpu, 50000, 7, true), 1000);
	KUNIT_EXPECT_EQ(test, wake(&cpu, 50000, 8), 0);
	KUNIT_EXPECT_EQ(test, run(&cpu, 50000, 7, false), 0);
	KUNIT_EXPECT_EQ(test, run(&cpu, 50000, 7, true), 1000);
}

static void test_tasks_spend_the_budget_and_packets_do_not(struct kunit *test)
{
	struct cpu cpu = cpu_at(FLOOR);

	KUNIT_EXPECT_EQ(test, work(&cpu, 200, 300, false), 0);
	/* With its wakeup each loses 196 µs, and 44 are paid off between two. */
	KUNIT_EXPECT_EQ(test, work(&cpu, 9, 280, true), 0);
	KUNIT_EXPECT_EQ(test, work(&cpu, 1, 280, true), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 20000), SOEKRIS_VOTE_MAX);
}

static void test_no_vote_falls_while_the_box_is_over_budget(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	/* 44 µs over the budget are left after 4 ms. */
	atomic64_set(&cpu.budget.lost, (1500 + 5 * 44) << DEBT_SHIFT);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 4000), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_TRUE(test, cpu.verdict.pinned);
	KUNIT_EXPECT_EQ(test, cpu.verdict.fall_in_us, 4000);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 4000), 0);
}

static void test_an_idle_cpu_falls_though_the_debt_is_never_paid(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	atomic64_set(&cpu.budget.lost, S64_MAX / 2);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 1000000), SOEKRIS_VOTE_MAX);
	atomic64_set(&cpu.budget.lost, S64_MAX / 2);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 1100000), 0);
}

static void test_a_lowered_slowdown_leaves_no_lasting_debt(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	cpu.set.slowdown = 30;
	cpu.set.now_us = 1000000000;
	soekris_charge(&cpu.budget, &cpu.set, 1);
	cpu.set.slowdown = SOEKRIS_SLOWDOWN;
	rest(&cpu, 1000);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 40000), 0);
}

/* Give a CPU of another policy, at the floor, the box's budget and its time. */
static struct cpu beside(const struct cpu *other)
{
	struct cpu cpu = cpu_at(FLOOR);

	cpu.budget = other->budget;
	cpu.set.now_us = other->set.now_us;
	cpu.set.policy = other->set.policy + 1;
	return cpu;
}

static void test_a_job_that_is_late_on_a_second_policy_raises_the_others(struct kunit *test)
{
	struct cpu first = cpu_at(FLOOR), second, third;

	rest(&first, 50000);
	while (work(&first, 1, 500, true) != SOEKRIS_VOTE_MAX)
		continue;
	KUNIT_EXPECT_FALSE(test, first.verdict.wake_others);

	second = beside(&first);
	KUNIT_EXPECT_EQ(test, work(&second, 1, 200, true), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_TRUE(test, second.verdict.wake_others);

	third = beside(&second);
	KUNIT_EXPECT_EQ(test, rest(&third, 999), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_TRUE(test, third.verdict.joined);
	third = beside(&second);
	KUNIT_EXPECT_EQ(test, rest(&third, 1000), 0);
}

/* The debt that a long run's rise leaves, 20 ms after another's. */
static u32 debt_of_a_second_rise(struct kunit *test, bool same_policy)
{
	const struct soekris_sample long_run = { 1, 1, 0, 1000, 0, 7, true, true };
	struct cpu first = cpu_at(FLOOR), second;

	rest(&first, 50000);
	step(&first, long_run);
	rest(&first, 20000);
	second = beside(&first);
	second.set.policy -= same_policy;
	KUNIT_EXPECT_EQ(test, step(&second, long_run), SOEKRIS_VOTE_MAX);
	return soekris_charge(&second.budget, &second.set, 0);
}

static void test_only_a_rise_on_another_policy_is_a_further_one(struct kunit *test)
{
	KUNIT_EXPECT_LT(test, debt_of_a_second_rise(test, true), 100);
	KUNIT_EXPECT_GT(test, debt_of_a_second_rise(test, false), 600);
}

static void test_the_budget_and_its_rate_scale_with_the_promise(struct kunit *test)
{
	struct cpu cpu = cpu_at(FLOOR);

	/* Each wakeup adds 20 µs at this clock. */
	KUNIT_EXPECT_EQ(test, work(&cpu, 1000, 65 - 20, true), 0);
	cpu = cpu_at(FLOOR);
	cpu.set.slowdown = 25;
	/* The debt is paid off at 20.5%, against 4.5%. */
	KUNIT_EXPECT_EQ(test, work(&cpu, 1000, 65 * 205 / 45 - 20, true), 0);
	wake(&cpu, 50000, 7);
	/* By then it has lost 3 ms. */
	KUNIT_EXPECT_EQ(test, cpu.verdict.rise_in_us, 4600);
}

static void test_unseen_work_brings_close_looks_but_never_a_rise(struct kunit *test)
{
	struct cpu cpu = cpu_at(FLOOR);
	int i;

	for (i = 0; i < 100; i++) {
		step(&cpu, (struct soekris_sample){ 1000, .unseen_us = 1000, .tasks = true });
		KUNIT_ASSERT_EQ(test, cpu.rule.vote_khz, 0);
		KUNIT_ASSERT_TRUE(test, cpu.verdict.losing);
	}
}

static void test_a_millisecond_of_sleep_votes_for_the_floor(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	KUNIT_EXPECT_EQ(test, rest(&cpu, 400), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_EQ(test, cpu.verdict.fall_in_us, 600);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 1000), 0);
	KUNIT_EXPECT_EQ(test, cpu.verdict.fall_in_us, 0);
}

static void test_a_fall_waits_for_the_policys_pace(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	cpu.set.fall_wait_us = 300000;
	KUNIT_EXPECT_EQ(test, rest(&cpu, 100000), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_EQ(test, cpu.verdict.fall_in_us, 300000);
}

static void test_a_window_falls_to_what_its_packets_or_its_tasks_need(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	KUNIT_EXPECT_EQ(test, work(&cpu, 63, 250, false), SOEKRIS_VOTE_MAX);
	/* A quarter of the top clock is 60% of this. */
	KUNIT_EXPECT_EQ(test, work(&cpu, 1, 250, false), 718750);

	/* At half the clock these lose as much as they take, which with their wakeups is 3.5%. */
	cpu = cpu_at(TOP);
	KUNIT_EXPECT_EQ(test, work(&cpu, 64, 25, true) / 1000, TOP / 2000);
	cpu = cpu_at(TOP);
	KUNIT_EXPECT_EQ(test, work(&cpu, 64, 110, true), TOP);
}

static void test_each_fall_that_does_not_pay_doubles_the_hold(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);
	int i;

	rest(&cpu, 1000);
	for (i = 0; i < 7; i++) {
		run(&cpu, 10000, 0, true);
		KUNIT_EXPECT_EQ(test, work(&cpu, (64 << min(i, 4)) - 2, 50, false),
				SOEKRIS_VOTE_MAX);
		/* From 1.5 times the clock that failed, the mean has gone a quarter of the way. */
		KUNIT_EXPECT_EQ(test, work(&cpu, 1, 50, false) / 10000, 71);
		/* As if it had gone the rest. */
		cpu.rule.mean_khz = 0;
		cpu.rule.vote_khz = 0;
		cpu.set.clock_khz = FLOOR;
	}
	run(&cpu, 10000, 0, true);
	KUNIT_EXPECT_EQ(test, cpu.verdict.fall_in_us, 29000);
}

static void test_30_ms_of_sleep_end_a_hold_wherever_its_window_is(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	cpu.rule.hold_us = MAX_HOLD_US;
	work(&cpu, 1100, 500, true);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 29000), TOP);
	KUNIT_EXPECT_EQ(test, cpu.verdict.fall_in_us, 1000);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 30000), 0);
}

static void test_a_held_cpu_votes_for_a_clock_at_which_its_runs_are_not_long(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	cpu.set.slowdown = 30;
	cpu.rule.hold_us = WINDOW_US;
	wake(&cpu, 1000, 7);
	/* It may go on for half a look more. At half the clock it then loses its 3.75 ms. */
	go_on(&cpu, 3250, 7);
	KUNIT_EXPECT_EQ(test, work(&cpu, 63, 50, false) / 1000, TOP / 2000);
}

static void test_no_run_is_predicted_from_a_slowdown_of_40_up(struct kunit *test)
{
	struct cpu cpu = cpu_at(FLOOR), other;

	run(&cpu, 50000, 7, true);
	run(&cpu, 50000, 7, true);
	other = cpu;
	cpu.set.slowdown = 39;
	other.set.slowdown = 40;
	KUNIT_EXPECT_EQ(test, wake(&cpu, 50000, 7), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_EQ(test, wake(&other, 50000, 7), 0);
}

static void test_hidden_load_rises_at_the_threshold_and_keeps_its_headroom(struct kunit *test)
{
	struct cpu cpu = cpu_at(FLOOR);

	cpu.set.hidden_khz = FLOOR / 5 * 4 - 1;
	KUNIT_EXPECT_EQ(test, rest(&cpu, 1000), 0);
	cpu.set.hidden_khz++;
	KUNIT_EXPECT_EQ(test, rest(&cpu, 1000), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_EQ(test, rest(&cpu, 1000), FLOOR / 3 * 4);
}

static void test_a_cpu_full_of_hidden_load_is_not_looked_at_without_a_pause(struct kunit *test)
{
	struct cpu cpu = cpu_at(TOP);

	cpu.set.hidden_khz = TOP;
	KUNIT_EXPECT_EQ(test, rest(&cpu, 5000), SOEKRIS_VOTE_MAX);
	KUNIT_EXPECT_EQ(test, cpu.verdict.fall_in_us, 1000);
}

/* Any number of bits, so that the extremes are common. */
static u32 any(struct rnd_state *rng)
{
	return prandom_u32_state(rng) >> prandom_u32_state(rng) % 32;
}

static void step_at_random(struct cpu *cpu, struct rnd_state *rng, u32 clock_khz)
{
	u32 bits = prandom_u32_state(rng);
	const struct soekris_sample sample = {
		any(rng), any(rng), any(rng), bits & 1 ? any(rng) : 0, any(rng), bits >> 30,
		bits & 1, bits & 2, bits & 4,
	};

	cpu->set.clock_khz = clock_khz;
	cpu->set.hidden_khz = bits & 16 ? any(rng) : 0;
	cpu->set.since_fall_us = any(rng);
	cpu->set.fall_wait_us = bits & 8 ? any(rng) : 0;
	step(cpu, sample);
}

/* UBSAN watches the divisions. */
static void test_any_history_rises_only_to_the_top_and_never_stalls(struct kunit *test)
{
	struct rnd_state rng;
	u32 seed, i, before, khz;

	for (seed = 1; seed <= 300; seed++) {
		struct cpu cpu = cpu_at(TOP);

		prandom_seed_state(&rng, seed);
		cpu.set.top_khz = any(&rng) | 1;
		cpu.set.floor_khz = min(any(&rng) | 1, cpu.set.top_khz);
		cpu.set.period_us = clamp(any(&rng), 200U, 1000000U);
		cpu.set.up_threshold = any(&rng) % 100 + 1;
		cpu.set.slowdown = any(&rng) % 75 + 1;
		for (i = 0; i < 60; i++) {
			before = cpu.rule.vote_khz;
			khz = clamp(any(&rng), cpu.set.floor_khz, cpu.set.top_khz);
			step_at_random(&cpu, &rng, khz);
			if (!cpu.verdict.rose)
				KUNIT_ASSERT_LE_MSG(test, cpu.rule.vote_khz, max(before, khz),
						    "seed %u", seed);
			KUNIT_ASSERT_EQ_MSG(test, !cpu.verdict.fall_in_us, !cpu.rule.vote_khz,
					    "seed %u", seed);
		}
	}
}

static struct kunit_case rule_cases[] = {
	KUNIT_CASE(test_a_run_of_a_millisecond_votes_for_the_top_from_any_clock),
	KUNIT_CASE(test_after_two_wasted_rises_a_tasks_run_may_last_four_times_as_long),
	KUNIT_CASE(test_two_long_runs_of_a_task_predict_its_third_and_no_other),
	KUNIT_CASE(test_tasks_spend_the_budget_and_packets_do_not),
	KUNIT_CASE(test_no_vote_falls_while_the_box_is_over_budget),
	KUNIT_CASE(test_an_idle_cpu_falls_though_the_debt_is_never_paid),
	KUNIT_CASE(test_a_lowered_slowdown_leaves_no_lasting_debt),
	KUNIT_CASE(test_a_job_that_is_late_on_a_second_policy_raises_the_others),
	KUNIT_CASE(test_only_a_rise_on_another_policy_is_a_further_one),
	KUNIT_CASE(test_the_budget_and_its_rate_scale_with_the_promise),
	KUNIT_CASE(test_unseen_work_brings_close_looks_but_never_a_rise),
	KUNIT_CASE(test_a_millisecond_of_sleep_votes_for_the_floor),
	KUNIT_CASE(test_a_fall_waits_for_the_policys_pace),
	KUNIT_CASE(test_a_window_falls_to_what_its_packets_or_its_tasks_need),
	KUNIT_CASE(test_each_fall_that_does_not_pay_doubles_the_hold),
	KUNIT_CASE(test_30_ms_of_sleep_end_a_hold_wherever_its_window_is),
	KUNIT_CASE(test_a_held_cpu_votes_for_a_clock_at_which_its_runs_are_not_long),
	KUNIT_CASE(test_no_run_is_predicted_from_a_slowdown_of_40_up),
	KUNIT_CASE(test_hidden_load_rises_at_the_threshold_and_keeps_its_headroom),
	KUNIT_CASE(test_a_cpu_full_of_hidden_load_is_not_looked_at_without_a_pause),
	KUNIT_CASE(test_any_history_rises_only_to_the_top_and_never_stalls),
	{}
};

static struct kunit_suite rule_suite = { .name = "soekris-rule", .test_cases = rule_cases };
kunit_test_suite(rule_suite);

MODULE_DESCRIPTION("Unit tests of the soekris governor");
MODULE_LICENSE("GPL");
