// SPDX-License-Identifier: GPL-2.0-only
/* The rule's properties on every board under seeded loads, and the targets that apply here. */

#include <math.h>

#include "../../core/boards.h"
#include "sim.h"

#define SECONDS 1e6
/* A job's pauses hide it from the first millisecond, and it takes a count of samples. */
#define JOB_PROMISE_PERIODS 4

static const char *failure;

static void expect(const struct setup *setup, long seed, const char *what, double value,
		   double most)
{
	static char text[256];
	static double worst;

	/* Of several, keep the one that is furthest out. */
	if (value <= most || (failure && (value - most) / fabs(most) <= worst))
		return;
	worst = (value - most) / fabs(most);
	snprintf(text, sizeof(text), "%s on %s is %.4g, against a bound of %.4g (seed %ld)", what,
		 setup->name, fabs(value), fabs(most), seed);
	failure = text;
}

static void test_no_burst_is_later_than_promised(const struct setup *setup, long seed)
{
	expect(setup, seed, "a burst's lateness in ms",
	       measure_seeded(setup, random_bursts, seed).worst_late_us / 1000,
	       promise_us(setup) / 1000);
}

static void test_no_packet_is_later_than_promised(const struct setup *setup, long seed)
{
	expect(setup, seed, "a packet's lateness in ms",
	       measure_seeded(setup, random_surges, seed).worst_late_us / 1000,
	       promise_us(setup) / 1000);
}

static void test_short_pauses_do_not_hide_a_job(const struct setup *setup, long seed)
{
	double bound_ms = (promise_us(setup) + JOB_PROMISE_PERIODS * setup->period_us) / 1000;

	expect(setup, seed, "a job's lateness in ms",
	       measure_seeded(setup, random_jobs, seed).worst_late_us / 1000, bound_ms);
	expect(setup, seed, "a job's lateness in ms at HZ=1000",
	       measure_seeded(setup, random_jobs_at_hz_1000, seed).worst_late_us / 1000, bound_ms);
}

/* Packets in step with the timer, which a regular one would find in the same phase each time. */
static void test_load_cannot_hide_between_samples(const struct setup *setup, long seed)
{
	struct load load = { .second_cpu = true, .up_threshold = 5, .from_us = 0.5 * SECONDS };
	double apart_us = setup->period_us / ceil(setup->period_us / 600.0);

	for (double us = seed * 10000; us < SECONDS; us += apart_us)
		add_batch(&load, us, 2);
	expect(setup, seed, "a periodic load's percentage of time at the floor",
	       measure(setup, &load).at_floor, 5);
	load_free(&load);
}

static void test_steady_load_settles(const struct setup *setup, long seed)
{
	expect(setup, seed, "steady load's rate of switching",
	       measure_seeded(setup, random_steady, seed).switches_per_s, 5);
}

/* Bursts that are each worth a switch, and come as often as that allows. */
static void tempting_bursts(struct load *load, long seed)
{
	*load = (struct load){};
	for (int i = 0; i < 100; i++)
		add_step(load, 0, (struct step){ 31000 + seed * 1000, 1500, .ends_burst = true });
}

static void test_switches_stay_within_the_boards_budget(const struct setup *setup, long seed)
{
	struct figures figures = measure_seeded(setup, tempting_bursts, seed);

	expect(setup, seed, "the count of switches in one second", figures.most_switches,
	       setup->fragile ? SOEKRIS_FRAGILE_SWITCHES : 50);
	expect(setup, seed, "the percentage of time spent switching", figures.switching_share, 2.4);
}

/* Whatever came before; and then with half a minute for the bar to sink. */
static void daemons_after_anything(struct load *load, long seed)
{
	random_bursts(load, seed);
	for (size_t i = 0; i < load->step_count[0]; i++)
		load->from_us += load->steps[0][i].gap_us + load->steps[0][i].work_us;
	load->from_us += 20 * SECONDS;
	add_daemons(load, 50);
}

static void test_light_load_reaches_the_floor(const struct setup *setup, long seed)
{
	expect(setup, seed, "light load's percentage of time above the floor",
	       100 - measure_seeded(setup, daemons_after_anything, seed).at_floor,
	       setup->fragile ? 25 : 10);
}

/* Bursts worth a fall between them. With @stray, beside a daemon, which also follows each. */
static double bursts_above_floor(const struct setup *setup, long seed, bool stray)
{
	struct load load = {};
	double at_floor, us = 0;

	srand48(seed);
	for (int i = 0; i < 100; i++) {
		us += 55000 + 100000 * drand48();
		add_step(&load, 0, (struct step){ us, 5000, true, true });
	}
	for (int i = 0; stray && i < 100; i++)
		add_step(&load, 1,
			 (struct step){ load.steps[0][i].gap_us + 5000 + 2000 * drand48(), 100,
					true });
	for (int i = 0; stray && i < 600; i++)
		add_step(&load, 2, (struct step){ 10000 + 20000 * drand48(), 20 });

	at_floor = measure(setup, &load).at_floor;
	load_free(&load);
	return 100 - at_floor;
}

/*
 * It may put off a fall by 2 ms, after some 6 at the top. A mean, since several samples that
 * meet the daemon in one gap cannot be told from load, and rightly cost a hold.
 */
static void test_stray_work_does_not_hold_the_clock_up(const struct setup *setup, long seed)
{
	double with = 0, without = 0;

	for (int run = 0; run < 40; run++) {
		with += bursts_above_floor(setup, seed + run, true);
		without += bursts_above_floor(setup, seed + run, false);
	}
	expect(setup, seed, "stray work's factor on the time above the floor", with / without, 1.5);
}

static struct result after_a_sleep(const struct setup *setup, long history, long seed)
{
	struct result result;
	struct load load, later;

	random_bursts(&load, history);
	random_bursts(&later, seed);
	load.step_count[MAX_TASKS - 1] = 0;
	load.from_us = 100 * SECONDS;
	later.steps[0][0] = (struct step){ load.from_us + 1, 5000, true, true };
	for (size_t i = 0; i < later.step_count[0]; i++)
		add_step(&load, 0, later.steps[0][i]);

	result = simulate(setup, &load, true);
	load_free(&load);
	load_free(&later);
	return result;
}

static void test_nothing_is_remembered_after_a_long_sleep(const struct setup *setup, long seed)
{
	struct result a = after_a_sleep(setup, 100 + seed, seed);
	struct result b = after_a_sleep(setup, 200 + seed, seed);

	expect(setup, seed, "the difference in switches", fabs(1.0 * a.switches - b.switches), 0);
	for (size_t i = 0; i < min(a.switches, b.switches); i++)
		expect(setup, seed, "history's effect on a switch's time in µs",
		       fabs(a.switched_at_us[i] - b.switched_at_us[i]), 0);
	result_free(&a);
	result_free(&b);
}

static void test_a_fixed_hold_is_kept_to(const struct setup *setup, long seed)
{
	struct load load = { .hold_us = seed * 20000, .from_us = SECONDS, .until_us = 3 * SECONDS };
	double held_us = INFINITY;
	struct result result;

	add_step(&load, 0, (struct step){ SECONDS, 20000, .ends_burst = true });
	result = simulate(setup, &load, true);
	if (result.switches == 2)
		held_us = result.switched_at_us[1] - SECONDS - result.took_us[0];
	expect(setup, seed, "the hold's error", fabs(held_us - load.hold_us),
	       2 * promise_us(setup));
	result_free(&result);
	load_free(&load);
}

static void test_up_threshold_is_the_load_that_saturates(const struct setup *setup, long seed)
{
	struct load load = { .up_threshold = 10, .second_cpu = true };

	srand48(seed);
	add_traffic(&load, 16, 0.1 * SECONDS, SECONDS);
	load.from_us = 0.3 * SECONDS;
	expect(setup, seed, "% of the time at the floor", measure(setup, &load).at_floor, 5);
	load_free(&load);
}

/* Bursts of work, and then nothing. */
static void test_an_idle_cpu_is_not_sampled(const struct setup *setup, long seed)
{
	struct figures figures;
	struct load load;

	random_bursts(&load, seed);
	load.step_count[MAX_TASKS - 1] = 0;
	load.from_us = 100 * SECONDS;
	load.until_us = 101 * SECONDS;
	figures = measure(setup, &load);
	expect(setup, seed, "samples a second", figures.samples_per_s, 0);
	expect(setup, seed, "% of the time above the floor", 100 - figures.at_floor, 0.001);
	load_free(&load);
}

static bool report(const char *name)
{
	bool failed = failure;

	if (failed)
		printf("# %s\n", failure);
	printf("%sok %s\n", failed ? "not " : "", name);
	failure = NULL;
	return failed;
}

static bool wanted(const char *name)
{
	const char *only = getenv("ONLY");

	return !only || !*only || !strcmp(only, name);
}

/* A line is: setup cpus load figure <= or >= must goal. */
static void check_target(char **words)
{
	double must = *words[5] == '-' ? NAN : atof(words[5]), sign = *words[4] == '<' ? 1 : -1,
	       sum = 0;
	const struct setup *setup;
	char copy[4][32], what[80];

	for (int i = 0; i < 4; i++)
		snprintf(copy[i], sizeof(copy[i]), "%s", words[i]);
	setup = find_setup(copy[0]);

	for (long seed = 1; seed <= 3; seed++) {
		struct figures figures;
		struct load load;

		if (!load_by_name(&load, copy[2], seed))
			return;
		load.second_cpu = atol(copy[1]) > 1;
		figures = measure(setup, &load);
		sum += figure_by_name(&figures, copy[3]);
		load_free(&load);
	}
	snprintf(what, sizeof(what), "the %s of %s", copy[3], copy[2]);
	if (!isnan(sum + must))
		expect(setup, 3, what, sign * sum / 3, sign * must);
}

static bool check_targets(const char *path, const char *name)
{
	char *words[MAX_WORDS];
	FILE *file;

	if (!wanted(name))
		return false;

	for (file = open_list(path); read_words(file, words);)
		check_target(words);
	fclose(file);
	return report(name);
}

#define PROPERTY(name, seeds)             \
	{                                 \
#name, test_##name, seeds \
	}

int check(void)
{
	static const struct {
		const char *name;
		void (*test)(const struct setup *setup, long seed);
		long seeds;
	} properties[] = {
		PROPERTY(no_burst_is_later_than_promised, 24),
		PROPERTY(no_packet_is_later_than_promised, 6),
		PROPERTY(short_pauses_do_not_hide_a_job, 12),
		PROPERTY(load_cannot_hide_between_samples, 4),
		PROPERTY(switches_stay_within_the_boards_budget, 16),
		PROPERTY(light_load_reaches_the_floor, 4),
		PROPERTY(stray_work_does_not_hold_the_clock_up, 1),
		PROPERTY(nothing_is_remembered_after_a_long_sleep, 6),
		PROPERTY(a_fixed_hold_is_kept_to, 4),
		PROPERTY(up_threshold_is_the_load_that_saturates, 2),
		PROPERTY(an_idle_cpu_is_not_sampled, 6),
		PROPERTY(steady_load_settles, 64),
	};
	struct setup *setups;
	size_t count = read_setups(&setups);
	bool failed = false;

	failed |= check_targets("tests/bench/targets.list", "the_benchmarks_targets_are_met");
	failed |= check_targets("tests/sim/targets.list", "the_simulators_own_targets_are_met");
	for (size_t i = 0; i < ARRAY_SIZE(properties); i++) {
		if (!wanted(properties[i].name))
			continue;
		for (size_t j = 0; j < count; j++)
			for (long seed = 1; seed <= properties[i].seeds && !failure; seed++)
				properties[i].test(&setups[j], seed);
		failed |= report(properties[i].name);
	}
	return failed;
}
