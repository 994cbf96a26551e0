// SPDX-License-Identifier: GPL-2.0-only
/* What holds of the rule on every board, under seeded loads. */

#include <math.h>

#include "../../core/boards.h"
#include "check.h"

static void keeps_the_promise(const char *what, struct trial trial, long seed)
{
	expect(&trial.setup, seed, what, 100 * measure_trial(trial).lateness, 100);
}

static void test_no_burst_is_later_than_promised(const struct setup *setup, long seed)
{
	keeps_the_promise("a burst's lateness in % of the promise", random_bursts(setup, seed),
			  seed);
}

/* On the Armada 3720, this seed has many runs in a row that wasted rises have let go on. */
static void test_a_burst_after_wasted_rises_keeps_the_promise(const struct setup *setup, long seed)
{
	seed = 2852;
	test_no_burst_is_later_than_promised(setup, seed);
}

static void test_no_packet_is_later_than_promised(const struct setup *setup, long seed)
{
	keeps_the_promise("a packet's lateness in % of the promise", random_surges(setup, seed),
			  seed);
}

static void test_no_stretch_of_a_graph_is_later_than_promised(const struct setup *setup, long seed)
{
	keeps_the_promise("a job's lateness in % of the promise", random_graph(setup, seed), seed);
}

static void test_a_job_on_any_cpus_keeps_its_speed(const struct setup *setup, long seed)
{
	expect(setup, seed, "a job's speed in %", -measure_trial(random_job(setup, seed)).speed,
	       -93);
}

/* A trivial step, and one in the millisecond after it, for which the scheduler calls no hook. */
static void test_a_step_that_wakes_unheard_is_counted(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);
	double work_us = 100 + 150 * drand48(), gap_us = 2000 + 3000 * drand48();

	for (int i = 0; i < 400; i++) {
		add_burst(&trial.load, i ? gap_us : SECONDS, 5);
		add_burst(&trial.load, 200, work_us);
	}
	keeps_the_promise("such a job's lateness in % of the promise", trial, seed);
}

static struct trial random_load(const struct setup *setup, long seed)
{
	static struct trial (*const kinds[])(const struct setup *setup, long seed) = {
		random_graph, random_bursts, random_surges,	random_job,
		random_light, random_graph,  random_steady_job,
	};

	return kinds[seed % ARRAY_SIZE(kinds)](setup, seed);
}

/* As likely to be doubled at the low end as at the high. */
static u32 random_slowdown(void)
{
	return pow(SOEKRIS_MAX_SLOWDOWN + 1, drand48());
}

static void test_the_promise_holds_at_every_slowdown(const struct setup *setup, long seed)
{
	struct trial trial = seed % 9 ? random_load(setup, seed) : random_circuit(setup, seed);

	trial.load.slowdown = random_slowdown();
	keeps_the_promise("lateness in % of that promise", trial, seed);
}

static void test_the_promise_of_1_percent_holds(const struct setup *setup, long seed)
{
	struct trial trial = random_load(setup, seed);

	trial.load.slowdown = 1;
	keeps_the_promise("lateness in % of that promise", trial, seed);
}

static void test_a_job_on_many_policies_keeps_the_promise(const struct setup *setup, long seed)
{
	keeps_the_promise("such a job's lateness in % of the promise", random_circuit(setup, seed),
			  seed);
}

static void test_a_job_on_many_policies_keeps_the_promise_of_1_percent(const struct setup *setup,
								       long seed)
{
	struct trial trial = random_circuit(setup, seed);

	trial.load.slowdown = 1;
	keeps_the_promise("such a job's lateness in % of that promise", trial, seed);
}

/* At a low clock, much of each step is its wakeup. At the floor they lose about 30%. */
static void test_tiny_steps_on_several_cpus_keep_the_promise(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 4, seed);
	struct step step = { .job = 1, .work_us = 40 + 60 * drand48() };

	trial.load.slowdown = 30;
	step.wait_us = (step.work_us + 8) * loss_at_floor(&trial.setup, 30) * (1.2 + 2 * drand48());
	for (int i = 0; i < 5000; i++) {
		step.cpu = i % 4;
		step.task = step.cpu;
		step.after = add_step(&trial.load, step);
	}
	keeps_the_promise("such a job's lateness in % of the promise", trial, seed);
}

/* On the R7800 this seed's job loses little more than it may, so a small error adds up. */
static void test_tiny_steps_that_lose_only_just_too_much_keep_the_promise(const struct setup *setup,
									  long seed)
{
	seed = 45;
	test_tiny_steps_on_several_cpus_keep_the_promise(setup, seed);
}

/* The values of the manual's plot, and more of them. Each list ends with 0. */
static const u32 plotted[] = { 1, 5, 15, 30, 50, 0 };
static const u32 finer[] = { 1, 3, 5, 10, 19, 20, 30, 50, SOEKRIS_MAX_SLOWDOWN, 0 };

/* Add the energy at each of the @slowdowns, over the time that the largest of all takes. */
static void add_energies(struct trial trial, const u32 *slowdowns, double *energies)
{
	struct result ours, top;

	trial.load.slowdown = SOEKRIS_MAX_SLOWDOWN;
	ours = simulate(&trial.setup, &trial.load, true);
	trial.load.until_us = trial.load.from_us + ours.seconds * SECONDS;
	top = simulate(&trial.setup, &trial.load, false);
	for (int i = 0; slowdowns[i]; i++) {
		result_free(&ours);
		trial.load.slowdown = slowdowns[i];
		ours = simulate(&trial.setup, &trial.load, true);
		energies[i] += 100 * ours.energy / top.energy;
	}
	result_free(&ours);
	result_free(&top);
	load_free(&trial.load);
}

/* The most that any of the @slowdowns uses over a smaller one. */
static double worst_cost(const u32 *slowdowns, const double *energies)
{
	double least = INFINITY, worst = 0;

	for (int i = 0; slowdowns[i]; i++) {
		least = fmin(least, energies[i]);
		worst = fmax(worst, energies[i] - least);
	}
	return worst;
}

static void
test_a_larger_slowdown_costs_no_plotted_load_more_than_a_point(const struct setup *setup, long seed)
{
	static const char *const names[] = {
		"bursts-40ms", "bursts-5ms",  "frames-2.5ms", "every-17ms", "random-2ms",
		"jobs",	       "daemons",     "poller",	      "chatter",    "uneven",
		"turns",       "round-trips", "tiny-steps",   "long-steps", "waits-120us",
		"waits-1ms",   "waits-3ms",   "waits-5ms",
	};
	const int runs = 6;

	for (size_t i = 0; i < ARRAY_SIZE(names) && !strcmp(setup->name, "hikey"); i++) {
		double energies[ARRAY_SIZE(finer)] = {};

		for (int run = 0; run < runs; run++) {
			struct trial trial;

			load_by_name(&trial.load, names[i], 4, seed + run);
			trial.setup = with_cpus(setup, cpus_used(&trial.load));
			add_housekeeping(&trial.load);
			add_energies(trial, finer, energies);
		}
		expect(setup, seed, names[i], worst_cost(finer, energies) / runs, 1);
	}
}

/* From 19 to 20 the RK3399's lower floor costs 0.8 points, so a few loads may exceed the bound. */
static void test_a_larger_slowdown_costs_a_board_no_more_than_a_point(const struct setup *setup,
								      long seed)
{
	double energies[ARRAY_SIZE(finer)] = {};
	const int loads = 14;

	for (int i = 0; i < loads; i++)
		add_energies(random_load(setup, seed * loads + i), finer, energies);
	expect(setup, seed, "a larger slowdown's mean cost in points",
	       worst_cost(finer, energies) / loads, 1);
}

/* The looks fall at other times in each run, so that what is left is not chance. */
static void
test_a_larger_slowdown_seldom_costs_one_load_more_than_a_point(const struct setup *setup, long seed)
{
	double energies[ARRAY_SIZE(plotted)] = {};
	const int runs = 6;

	for (int run = 0; run < runs; run++) {
		struct trial trial = random_load(setup, seed);

		trial.load.luck = run;
		add_energies(trial, plotted, energies);
	}
	expect(setup, seed, "a larger slowdown's cost in points",
	       worst_cost(plotted, energies) / runs, 1);
}

static void test_a_cpu_that_never_pauses_gets_the_top_at_any_slowdown(const struct setup *setup,
								      long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);

	trial.load.slowdown = random_slowdown();
	add_burst(&trial.load, SECONDS, 10 * SECONDS);
	expect(setup, seed, "its speed in %", -measure_trial(trial).speed, -98.5);
}

/* Packets that take 70% of the top overfill the floor, in rounds that are each a new softirq. */
static void test_a_surge_loses_no_packet_at_any_slowdown(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 2, seed);

	trial.load.slowdown = random_slowdown();
	add_traffic(&trial.load, 70, SECONDS, 1.5 * SECONDS);
	expect(setup, seed, "the count of lost packets", measure_trial(trial).drops, 0);
}

/* As acpi-cpufreq lists all of turbo. The clock has settled 1 MHz below the top. */
static void test_an_entry_just_below_the_top_is_not_taken_for_it(const struct setup *setup,
								 long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);
	struct cluster *cluster = trial.setup.clusters;
	double work_us = 100 + 4900 * drand48();

	cluster->table[0].frequency = cluster->top_khz;
	cluster->table[1].frequency = cluster->top_khz - 1000;
	cluster->table[2].frequency = 0;
	memset(cluster->uv, 0, sizeof(cluster->uv));
	trial.load.from_us = SECONDS;
	for (int i = 0; i * work_us < 200000; i++)
		add_burst(&trial.load, i ? work_us / 2 : SECONDS, work_us);
	expect(setup, seed, "a job's percentage of time below turbo", measure_trial(trial).at_floor,
	       15);
}

/* Packets in step with the timer, which a regular one would find in the same phase each time. */
static void test_load_cannot_hide_between_samples(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 2, seed);
	double apart_us = 495 + 15 * drand48();

	trial.setup = with_split(setup, 2, 0);
	trial.load = (struct load){ .up_threshold = 5, .from_us = 0.5 * SECONDS };
	for (double us = 10000 * drand48(); us < SECONDS; us += apart_us)
		add_batch(&trial.load, us, 2);
	expect(setup, seed, "a periodic load's percentage of time at the floor",
	       measure_trial(trial).at_floor, 20);
}

static void test_steady_load_settles(const struct setup *setup, long seed)
{
	expect(setup, seed, "steady load's rate of switching",
	       measure_trial(random_steady(setup, seed)).most_switches_per_s, 5);
}

static void test_a_long_job_settles(const struct setup *setup, long seed)
{
	expect(setup, seed, "a long job's rate of switching",
	       measure_trial(random_steady_job(setup, seed)).most_switches_per_s, 5);
}

/* Bursts that are each worth a switch, and come as often as that allows. */
static void test_switches_stay_within_the_boards_budget(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);
	double gap_us = 31000 + 16000 * drand48();
	struct figures figures;

	for (int i = 0; i < 100; i++)
		add_burst(&trial.load, gap_us, 1500);
	figures = measure_trial(trial);
	expect(setup, seed, "the count of switches in one second", figures.most_switches,
	       setup->fragile ? SOEKRIS_FRAGILE_SWITCHES : 50);
	expect(setup, seed, "the percentage of time spent switching", figures.switching_share, 2.4);
}

/* On a board that switching has crashed, a fall may have to wait for up to a second. */
static void stays_at_the_floor(const char *what, struct trial trial, long seed)
{
	expect(&trial.setup, seed, what, 100 - measure_trial(trial).at_floor,
	       trial.setup.fragile ? 35 : 10);
}

static void test_light_load_reaches_the_floor(const struct setup *setup, long seed)
{
	stays_at_the_floor("light load's percentage of time above the floor",
			   random_light(setup, seed), seed);
}

/* Each run takes a little over a millisecond at the floor, and would be over before the rise. */
static void test_runs_that_a_rise_cannot_help_stay_at_the_floor(const struct setup *setup,
								long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);
	double work_us =
		fmin((1050 + 200 * drand48()) / (1 + loss_at_floor(&trial.setup, SOEKRIS_SLOWDOWN)),
		     600);

	for (int i = 0; i < 500; i++)
		add_burst(&trial.load, 35000 + 10000 * drand48(), work_us);
	trial.load.from_us = 2 * SECONDS;
	stays_at_the_floor("such runs' percentage of time above the floor", trial, seed);
}

/* One CPU leaves a job, and has only a rare wakeup left, while the other goes on. */
static void test_a_policy_that_has_left_a_job_falls(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);
	struct step step = { .job = 1, .work_us = 100, .wait_us = 100 };

	trial.setup = with_split(setup, 2, 2);
	for (int i = 0; i < 10000; i++) {
		step.cpu = i < 1000 && i % 2;
		step.task = step.cpu;
		step.after = add_step(&trial.load, step);
	}
	add_daemon(&trial.load, 1, 300000, 10, 3 * SECONDS);
	trial.load.from_us = 1.2 * SECONDS;
	expect(setup, seed, "the percentage of time that its CPUs are above the floor",
	       100 - measure_trial(trial).at_floor, 60);
}

/* Bursts that are worth a fall between them. With @stray, after a job and beside a daemon. */
static double bursts_above_floor(const struct setup *setup, long seed, bool stray)
{
	struct trial trial = begin_trial(setup, 1, seed);

	for (int i = 0; stray && i < 100; i++)
		add_burst(&trial.load, 2000, 3000);
	for (int i = 0; i < 200; i++)
		add_burst(&trial.load, 50000 + 8000 * drand48(), 3000);
	if (stray)
		add_daemon(&trial.load, 0, 20000, 20, 12 * SECONDS);
	trial.load.from_us = 2 * SECONDS;
	return 100 - measure_trial(trial).at_floor;
}

static void test_stray_work_does_not_hold_the_clock_up(const struct setup *setup, long seed)
{
	expect(setup, seed, "stray work's factor on the time above the floor",
	       bursts_above_floor(setup, seed, true) / bursts_above_floor(setup, seed, false), 1.5);
}

/* On one CPU, where a rise must wait for the packets. A daemon has long runs now and then. */
static void test_the_clock_falls_after_a_stream_despite_daemons(const struct setup *setup,
								long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);

	for (int train = 1; train <= 3; train++)
		add_batch(&trial.load, 2 * train * SECONDS, 300);
	add_daemon(&trial.load, 0, 12000, 30, 46 * SECONDS);
	add_daemon(&trial.load, 0, 2 * SECONDS, 2500, 46 * SECONDS);
	trial.load.from_us = 36 * SECONDS;
	trial.load.until_us = 46 * SECONDS;
	stays_at_the_floor("the percentage of time above the floor, 30 s later,", trial, seed);
}

static void test_a_fixed_hold_is_kept_to(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);
	double held_us = INFINITY;
	struct result result;

	trial.load = (struct load){ .from_us = 3 * SECONDS, .until_us = 6 * SECONDS };
	trial.load.hold_periods = 20 + pick(200);
	add_burst(&trial.load, 3 * SECONDS, 20000);
	result = simulate(&trial.setup, &trial.load, true);
	if (result.switches->count == 2)
		held_us = result.switches->us[1] - result.ended_us[1];
	expect(setup, seed, "the hold's error in µs",
	       fabs(held_us - trial.load.hold_periods * setup->clusters->period_us),
	       promise_us(&trial.setup, SOEKRIS_SLOWDOWN));
	result_free(&result);
	load_free(&trial.load);
}

static void test_up_threshold_is_the_load_that_saturates(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 2, seed);

	trial.setup = with_split(setup, 2, 0);
	trial.load = (struct load){ .up_threshold = 10, .from_us = 0.5 * SECONDS };
	/* Long, as the slowest board's few samples now and then miss a window's packets. */
	add_traffic(&trial.load, 16, 0.1 * SECONDS, 8 * SECONDS);
	expect(setup, seed, "the percentage of time at the floor, over up_threshold,",
	       measure_trial(trial).at_floor, 5);
}

/* The surge's load, at the top, is no load for the clock that follows it. */
static void test_a_surge_costs_one_rise(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 2, seed);

	trial.load.from_us = SECONDS;
	add_traffic(&trial.load, 75, SECONDS, SECONDS + 30000 + 30000 * drand48());
	trial.load.until_us = 2 * SECONDS;
	add_daemon(&trial.load, 1, 10000, 5, 2 * SECONDS);
	expect(setup, seed, "a surge's count of switches", measure_trial(trial).most_switches, 2);
}

/* Jobs, and then nothing. */
static void test_an_idle_cpu_is_not_sampled(const struct setup *setup, long seed)
{
	struct trial trial = random_graph(setup, seed);
	struct figures figures;

	/* Past the last of the housekeeping. */
	trial.load.from_us = 150 * SECONDS;
	trial.load.until_us = 151 * SECONDS;
	figures = measure_trial(trial);
	expect(setup, seed, "an idle box's rate of sampling", figures.samples_per_s, 0);
	expect(setup, seed, "its percentage of time above the floor", 100 - figures.at_floor,
	       0.001);
}

#define PROPERTY(name, seeds, one_in)             \
	{                                         \
#name, test_##name, seeds, one_in \
	}

const struct property properties[] = {
	PROPERTY(no_burst_is_later_than_promised, 80, 1000),
	PROPERTY(a_burst_after_wasted_rises_keeps_the_promise, 1, 0),
	PROPERTY(no_packet_is_later_than_promised, 40, 500),
	PROPERTY(no_stretch_of_a_graph_is_later_than_promised, 240, 1000),
	PROPERTY(a_job_on_any_cpus_keeps_its_speed, 400, 2500),
	PROPERTY(a_step_that_wakes_unheard_is_counted, 40, 200),
	PROPERTY(the_promise_holds_at_every_slowdown, 100, 1000),
	PROPERTY(the_promise_of_1_percent_holds, 60, 0),
	PROPERTY(a_job_on_many_policies_keeps_the_promise, 20, 0),
	PROPERTY(a_job_on_many_policies_keeps_the_promise_of_1_percent, 10, 0),
	PROPERTY(tiny_steps_on_several_cpus_keep_the_promise, 15, 0),
	PROPERTY(tiny_steps_that_lose_only_just_too_much_keep_the_promise, 1, 0),
	PROPERTY(a_larger_slowdown_costs_no_plotted_load_more_than_a_point, 1, 0),
	PROPERTY(a_larger_slowdown_costs_a_board_no_more_than_a_point, 1, 16),
	PROPERTY(a_larger_slowdown_seldom_costs_one_load_more_than_a_point, 10, 15),
	PROPERTY(a_cpu_that_never_pauses_gets_the_top_at_any_slowdown, 10, 0),
	PROPERTY(a_surge_loses_no_packet_at_any_slowdown, 20, 0),
	PROPERTY(an_entry_just_below_the_top_is_not_taken_for_it, 20, 0),
	PROPERTY(load_cannot_hide_between_samples, 20, 100),
	PROPERTY(steady_load_settles, 60, 200),
	PROPERTY(a_long_job_settles, 12, 50),
	PROPERTY(switches_stay_within_the_boards_budget, 20, 0),
	PROPERTY(light_load_reaches_the_floor, 40, 40),
	PROPERTY(runs_that_a_rise_cannot_help_stay_at_the_floor, 10, 50),
	PROPERTY(a_policy_that_has_left_a_job_falls, 10, 50),
	PROPERTY(stray_work_does_not_hold_the_clock_up, 10, 50),
	PROPERTY(the_clock_falls_after_a_stream_despite_daemons, 10, 0),
	PROPERTY(a_fixed_hold_is_kept_to, 20, 0),
	PROPERTY(up_threshold_is_the_load_that_saturates, 10, 50),
	PROPERTY(a_surge_costs_one_rise, 20, 20),
	PROPERTY(an_idle_cpu_is_not_sampled, 20, 0),
	{},
};
