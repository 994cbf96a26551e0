// SPDX-License-Identifier: GPL-2.0-only
/* What doctor makes of timings and of scripts. */

#include <stdlib.h>

#include "cmd/doctor/exam.h"
#include "system/contest.h"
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

/* Of the governor if @contest is NULL. */
static unsigned int sure_line(const struct contest *contest, const char *text)
{
	struct script *script = script_read(text);
	bool sure;
	unsigned int line = contest_line(contest ?: &for_the_governor, script, &sure);

	script_free(script);
	return sure ? line : 0;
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
		/* The path is in a variable. */
		{ 2, "knob=/sys/policy0/scaling_governor\necho performance >\"$knob\"" },
		{ 3, "boot() {\nlocal k=/sys/policy0/scaling_governor\necho ondemand >${k}\n}" },
		{ 2, "k=$(ls /sys/cpu*/scaling_governor | head -1)\necho ondemand | tee $k" },
		{ 1, "for g in `find /sys -name scaling_governor`; do echo $1 >$g; done" },
		{ 0, "k=/sys/policy0/scaling_governor\nk=/tmp/log\necho ondemand >$k" },
		{ 0, "g=$(cat /sys/policy0/scaling_governor)\necho 1 >/sys/cpufreq/$g/io_is_busy" },
		/* soekris is mentioned, and does not have the last word. */
		{ 2, "soekrisctl enable\necho ondemand >/sys/policy0/scaling_governor" },
		{ 2, "modprobe cpufreq_soekris\ncpufreq-set -g ondemand # not soekris" },
		{ 1, "cpufreq-set -g ondemand\nsoekrisctl status" },
		{ 1, "cpufreq-set -c 1 -g ondemand\ncpufreq-set -c 0 -g soekris" },
		{ 0, "g=soekris\necho $g >/sys/policy0/scaling_governor" },
		{ 0, "cpufreq-set -g ondemand\ncpupower frequency-set -g soekris" },
		/* Other kinds of file. */
		{ 1, "*/5 * * * * root echo powersave >/sys/policy0/scaling_governor" },
		{ 1, "ACTION==\"add\", RUN+=\"/bin/sh -c 'cpufreq-set -g ondemand'\"" },
		{ 1, "devices/system/cpu/cpu0/cpufreq/scaling_governor = ondemand" },
		{ 2, "Description=Bob's\nExecStart=sh -c 'cpufreq-set -g ondemand'" },
		{ 0, "ExecStop=/usr/bin/cpupower frequency-set -g ondemand" },
		/* Text that never runs. */
		{ 0, "exit 0\necho ondemand >/sys/policy0/scaling_governor" },
		{ 0, "cat <<END\necho ondemand >/sys/policy0/scaling_governor\nEND" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		CHECK_FOR(cases[i].text, sure_line(NULL, cases[i].text) == cases[i].line);
	CHECK(!sure_line(NULL,
			 "start() { soekrisctl enable; }\nstop() { cpufreq-set -g ondemand; }"));
}

static void test_only_another_value_for_a_configured_limit_makes_a_script_a_rival(void)
{
	struct policy all[2] = { { .id = 0,
				   .table = { 3, { 600000, 1000000, 1400000 } },
				   .lowest = 600000,
				   .highest = 1400000 },
				 { .id = 4 } };
	struct contest ceiling = { &(struct policies){ all, all + 2, 2 }, LIMIT_MAX,
				   (unsigned int[]){ 1000000, 0 } };

	CHECK(sure_line(&ceiling, "cpufreq-set -u 1.4GHz") == 1);
	CHECK(sure_line(&ceiling, "cpupower frequency-set -u $1") == 1);
	CHECK(!sure_line(&ceiling, "cpufreq-set -u 1.1GHz"));
	CHECK(!sure_line(&ceiling, "cpufreq-set -d 1.4GHz"));
	CHECK(!sure_line(&ceiling, "cpufreq-set -c 4 -u 1.4GHz"));
	CHECK(!sure_line(&ceiling, "cpufreq-set -u 1.4GHz; soekrisctl enable"));
	CHECK(!sure_line(&ceiling, "runs_ondemand && cpufreq-set -u 1.4GHz"));
}

const struct test judgement_tests[] = {
	TEST(noise_and_turbo_are_not_faults),
	TEST(a_clock_found_one_step_low_is_stuck),
	TEST(a_frequency_that_is_not_reached_is_named),
	TEST(a_clock_that_never_moves_is_flat),
	TEST(a_clock_that_stops_rising_has_a_ceiling),
	TEST(only_a_write_to_the_governor_makes_a_script_a_rival),
	TEST(only_another_value_for_a_configured_limit_makes_a_script_a_rival),
	{ NULL },
};
