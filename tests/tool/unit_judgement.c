// SPDX-License-Identifier: GPL-2.0-only
/* What doctor makes of timings and of scripts. */

#include <stdlib.h>

#include "measure/verdict.h"
#include "system/rivals_text.h"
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

static void test_only_a_write_to_the_governor_makes_a_script_a_rival(void)
{
	static const struct {
		unsigned int line;
		const char *text;
	} cases[] = {
		{ 2, "#!/bin/sh\necho ondemand > \"/sys/cpu0/cpufreq/scaling_governor\"" },
		{ 1, "echo ondemand | sudo tee /sys/cpu*/cpufreq/scaling_governor" },
		{ 2, "for g in /sys/cpu*/scaling_governor; do\n echo ondemand >\"$g\"\ndone" },
		{ 1, "ExecStart=/usr/bin/cpupower -c all frequency-set -g performance" },
		{ 1, "w /sys/devices/system/cpu/cpu*/cpufreq/scaling_governor - - - - ondemand" },
		{ 1, "KERNEL==\"cpu0\", ATTR{cpufreq/scaling_governor}=\"ondemand\"" },
		{ 0, "ATTR{cpufreq/scaling_governor}==\"ondemand\"" },
		{ 0, "governor=$(cat /sys/policy0/scaling_governor)\necho 1 >$floor" },
		{ 0, "true 2>/dev/null; cat /sys/policy0/scaling_governor >/tmp/log" },
		{ 0, "for g in /sys/cpu*/scaling_governor; do\n cat $g\ndone\necho >$log" },
		{ 0, "# echo ondemand >/sys/policy0/scaling_governor" },
		{ 0, "echo performance >/sys/policy0/scaling_governor\nsoekrisctl enable" },
		{ 0, "cpufreq-set -d 600MHz" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		CHECK_FOR(cases[i].text, text_sets_governor(cases[i].text) == cases[i].line);
}

const struct test judgement_tests[] = {
	TEST(noise_and_turbo_are_not_faults),
	TEST(a_clock_found_one_step_low_is_stuck),
	TEST(a_frequency_that_is_not_reached_is_named),
	TEST(a_clock_that_never_moves_is_flat),
	TEST(only_a_write_to_the_governor_makes_a_script_a_rival),
	{ NULL },
};
