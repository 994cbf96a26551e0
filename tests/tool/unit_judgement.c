// SPDX-License-Identifier: GPL-2.0-only
/* What doctor makes of timings and of other tools' lines. */

#include <stdlib.h>

#include "cmd/doctor/exam.h"
#include "system/rivals.h"
#include "unit.h"

#define STEPS 4

static struct reading sweep[STEPS];

/* The N270's table, on a CPU that takes three cycles a step. All in MHz. */
static struct verdict judge(double found, const double *real, bool boost)
{
	static const unsigned int claimed[STEPS] = { 800000, 1067000, 1333000, 1600000 };

	for (int i = 0; i < STEPS; i++)
		sweep[i] = (struct reading){ claimed[i], real[i] / 3, boost && i == STEPS - 1 };
	return verdict_of(&(struct reading){ 1600000, found / 3 }, sweep, STEPS);
}

static bool healthy(struct verdict verdict)
{
	return !verdict.flat && !verdict.stuck && !verdict.slow;
}

static void test_noise_and_turbo_are_not_faults(void)
{
	srand(1);
	for (int i = 0; i < 2000; i++) {
		double real[] = { 800, 1067, 1333, 1600, 1600 };

		for (size_t j = 0; j < ARRAY_SIZE(real); j++)
			real[j] *= 1 - rand() % 70 / 1000.0;
		CHECK(healthy(judge(real[STEPS], real, false)));
	}
	CHECK(healthy(judge(2400, (double[]){ 800, 1067, 1333, 2400 }, false)));
	CHECK(healthy(judge(1350, (double[]){ 800, 1067, 1333, 1350 }, true)));
	/* Hardware that will not go as low as it says. */
	CHECK(healthy(judge(1600, (double[]){ 1067, 1067, 1333, 1600 }, false)));
}

static void test_a_clock_found_one_step_low_is_stuck(void)
{
	struct verdict verdict = judge(1333, (double[]){ 800, 1067, 1333, 1600 }, false);

	CHECK(verdict.stuck && !verdict.slow && !verdict.flat);
}

static void test_a_frequency_that_is_not_reached_is_named(void)
{
	struct verdict verdict = judge(1067, (double[]){ 800, 1067, 1067, 1067 }, false);

	CHECK(verdict.slow == &sweep[3] && !verdict.stuck);
	CHECK(judge(1600, (double[]){ 800, 800, 1333, 1600 }, false).slow == &sweep[1]);
	CHECK(judge(800, (double[]){ 800, 1067, 1333, 800 }, true).slow == &sweep[3]);
}

static void test_a_clock_that_never_moves_is_flat(void)
{
	CHECK(judge(800, (double[]){ 800, 790, 805, 800 }, false).flat);
}

/* The RV1106's table, on a chip that gets no faster above 1104 MHz. */
static void test_a_clock_that_stops_rising_has_a_ceiling(void)
{
	static const unsigned int mhz[] = { 408, 600, 816, 1104, 1200, 1296, 1416, 1512, 1608 };
	struct reading steps[ARRAY_SIZE(mhz)];
	struct verdict verdict;

	srand(1);
	for (int run = 0; run < 500; run++) {
		for (size_t i = 0; i < ARRAY_SIZE(mhz); i++)
			steps[i] = (struct reading){
				mhz[i] * 1000, mhz[i < 3 ? i : 3] * (1 - rand() % 30 / 1000.0)
			};
		verdict = verdict_of(&steps[8], steps, ARRAY_SIZE(steps));
		CHECK(verdict.ceiling == &steps[3] && !verdict.stuck && !verdict.flat);
	}
	/* A ceiling must not cost speed, and is no cure for a bad entry in the middle. */
	CHECK(judge(1200, (double[]){ 800, 1067, 1200, 1200 }, false).ceiling == &sweep[2]);
	CHECK(!judge(1600, (double[]){ 800, 800, 1333, 1600 }, false).ceiling);
}

static void test_only_a_write_to_the_governor_makes_a_line_a_rival(void)
{
	static const struct {
		enum claim claim;
		const char *line;
	} cases[] = {
		{ CLAIM_OTHER, "\techo -n 'ondemand' > \"/sys/cpu0/cpufreq/scaling_governor\"" },
		{ CLAIM_OTHER, "echo ondemand | sudo tee /sys/cpu*/cpufreq/scaling_governor" },
		{ CLAIM_OTHER, "cpufreq-set -g ondemand # not soekris" },
		{ CLAIM_OTHER, "cpupower frequency-set --governor=ondemand" },
		{ CLAIM_OURS, "echo soekris>/sys/policy0/scaling_governor" },
		{ CLAIM_MAYBE, "echo $g >/sys/policy0/scaling_governor" },
		{ CLAIM_MAYBE, "cat /etc/choice >/sys/policy0/scaling_governor" },
		{ CLAIM_NONE, "governor=$(cat /sys/policy0/scaling_governor)" },
		{ CLAIM_NONE, "true 2>/dev/null; cat /sys/policy0/scaling_governor >/tmp/log" },
		{ CLAIM_NONE, "date | tee /tmp/log; cat /sys/policy0/scaling_governor" },
		{ CLAIM_NONE, " # echo ondemand >/sys/policy0/scaling_governor" },
		{ CLAIM_NONE, "cpufreq-set -d 600MHz" },
		/* Other kinds of file. */
		{ CLAIM_OTHER,
		  "w /sys/devices/system/cpu/cpu*/cpufreq/scaling_governor - - - - x" },
		{ CLAIM_OTHER, "KERNEL==\"cpu0\", ATTR{cpufreq/scaling_governor}=\"ondemand\"" },
		{ CLAIM_NONE, "ATTR{cpufreq/scaling_governor}==\"ondemand\"" },
		{ CLAIM_OTHER, "ACTION==\"add\", RUN+=\"/bin/sh -c 'cpufreq-set -g ondemand'\"" },
		{ CLAIM_OTHER, "*/5 * * * * root echo powersave >/sys/policy0/scaling_governor" },
		{ CLAIM_OTHER, "devices/system/cpu/cpu0/cpufreq/scaling_governor = ondemand" },
		{ CLAIM_OTHER, "ExecStart=/usr/bin/cpupower -c all frequency-set -g performance" },
		{ CLAIM_OTHER, "ExecStart=bash -c 'echo ondemand >/sys/policy0/scaling_governor'" },
		{ CLAIM_NONE, "ExecStart=echo ondemand >/sys/policy0/scaling_governor" },
		{ CLAIM_NONE, "ExecStop=/usr/bin/cpupower frequency-set -g ondemand" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		CHECK_FOR(cases[i].line, line_writes(&(struct contest){ KNOB_GOVERNOR },
						     cases[i].line) == cases[i].claim);
}

static void test_only_another_value_for_a_configured_limit_makes_a_line_a_rival(void)
{
	struct policy all[2] = { { .id = 0,
				   .table = { 3, { 600000, 1000000, 1400000 } },
				   .lowest = 600000,
				   .highest = 1400000 },
				 { .id = 4 } };
	struct contest ceiling = { KNOB_MAX, &(struct policies){ all, all + 2, 2 },
				   (unsigned int[]){ 1000000, 0 } };
	struct brief name;

	CHECK(line_writes(&ceiling, "cpufreq-set -u 1.4GHz") == CLAIM_OTHER);
	CHECK(line_writes(&ceiling, "cpupower frequency-set -u $1") == CLAIM_MAYBE);
	CHECK(line_writes(&ceiling, "cpufreq-set -u 1.1GHz") == CLAIM_OURS);
	CHECK(!line_writes(&ceiling, "cpufreq-set -d 1.4GHz"));
	CHECK(!line_writes(&ceiling, "cpufreq-set -c 4 -u 1.4GHz"));
	CHECK(!line_writes(&ceiling, "echo 600000 >/sys/policy4/scaling_max_freq"));
	CHECK(line_writes(&ceiling, "runs_ondemand && cpufreq-set -u 1.4GHz") == CLAIM_MAYBE);
	CHECK(line_sets(&ceiling, "export MAX_SPEED=\"1.4GHz\"", "", &name) == CLAIM_OTHER);
	CHECK(line_sets(&ceiling, "\toption maxfreq0 '1000000'", "", &name) == CLAIM_OURS);
	CHECK(!line_sets(&ceiling, "\toption maxfreq4 '600000'", "", &name));
	CHECK(!line_sets(&ceiling, "#MAX_SPEED=600000", "", &name));
	CHECK(!line_sets(&ceiling, "MAX_SPEED=0", "", &name));
}

const struct test judgement_tests[] = {
	TEST(noise_and_turbo_are_not_faults),
	TEST(a_clock_found_one_step_low_is_stuck),
	TEST(a_frequency_that_is_not_reached_is_named),
	TEST(a_clock_that_never_moves_is_flat),
	TEST(a_clock_that_stops_rising_has_a_ceiling),
	TEST(only_a_write_to_the_governor_makes_a_line_a_rival),
	TEST(only_another_value_for_a_configured_limit_makes_a_line_a_rival),
	{ NULL },
};
