// SPDX-License-Identifier: GPL-2.0-only
/* "compare" without a load of the owner's: the same bursts under every governor. */

#include <sched.h>
#include <sys/prctl.h>

#include "cmd/compare/trial.h"
#include "system/workload.h"
#include "util/json.h"
#include "util/process.h"

#define NR_LOADS 3
#define MAX_BURSTS 20
#define MAX_STOPS 4
#define SETTLE_MS 300

struct load {
	unsigned int work_ms; /* at the top clock */
	unsigned int period_ms; /* on average */
	unsigned int bursts;
	bool crosses; /* it moves to the next CPU each millisecond, so that none looks busy */
};

struct outcome {
	double speed; /* the loop's, over all bursts */
	double best_speed; /* of one burst */
	double median_ms, worst_ms; /* from when a burst was due until it was done */
	double mean_khz, joules; /* over the whole run, gaps included; they may be UNKNOWN */
	double seconds; /* 0 if the load did not run to its end */
};

static const struct load loads[NR_LOADS] = {
	{ .work_ms = 5, .period_ms = 100, .bursts = MAX_BURSTS },
	{ .work_ms = 40, .period_ms = 500, .bursts = 7 },
	{ .work_ms = 30, .period_ms = 300, .bursts = 7, .crosses = true },
};

/* In the order of the report. */
static const char *const usual[] = { "performance", GOVERNOR,	    "ondemand",
				     "schedutil",   "conservative", "powersave" };

struct subject {
	const struct policy *policy;
	const unsigned int *limits;
	double top_speed;
	struct outcome outcomes[MAX_SETUPS][NR_LOADS];
};

/* One CPU of the job that moves between CPUs. That job's outcomes are kept in the first subject. */
struct stop {
	cpu_set_t cpu;
	double top_speed;
};

static bool has_load(const struct bursts *bursts, const struct subject *subject, size_t load)
{
	return !loads[load].crosses || (subject == bursts->subjects && bursts->nr_stops > 1);
}

/* From 3/4 to 5/4 of the period, so that bursts do not keep step with a governor's timer. */
static double gap(const struct load *load, unsigned int burst)
{
	double turns = 0.5 + 0.618 * burst;

	return load->period_ms / 1e3 * (0.75 + (turns - (int)turns) / 2);
}

static void cross(const struct bursts *bursts, unsigned int work_ms)
{
	for (unsigned int ms = 0; ms < work_ms; ms++) {
		const struct stop *stop = &bursts->route[ms % bursts->nr_stops];

		sched_setaffinity(0, sizeof(stop->cpu), &stop->cpu);
		workload_run(stop->top_speed / 1000);
	}
}

/* Returns false if interrupted. */
static bool run_load(const struct bursts *bursts, struct trial *trial,
		     const struct subject *subject, const struct load *load,
		     struct outcome *outcome)
{
	double steps = subject->top_speed * load->work_ms / 1000, latency_ms[MAX_BURSTS];
	double due, idle_since, busy = 0, figures[NR_FIGURES];
	struct gauges gauges;
	unsigned int i;

	prctl(PR_SET_TIMERSLACK, 1UL);
	gauges_start(&gauges, trial, load->crosses ? NULL : subject->policy);
	due = gauges.began;
	idle_since = due;

	for (i = 0; i < load->bursts; i++) {
		double start, took;

		/* A governor too slow to keep the timetable still gets a rest. */
		due = MAX(due + gap(load, i), idle_since + gap(load, i) / 4);
		/* Sample halfway through the gap, as reading a sensor is itself load. */
		if ((gauges.sample_clock || gauges.sample_power) &&
		    sleep_until((idle_since + due) / 2))
			gauges_sample(&gauges, due - idle_since);
		if (!sleep_until(due))
			break;

		start = time_now();
		if (load->crosses)
			cross(bursts, load->work_ms);
		else
			workload_run(steps);
		idle_since = time_now();
		took = idle_since > start ? idle_since - start : 1 / 1e9;
		gauges_sample(&gauges, idle_since - due);

		busy += took;
		latency_ms[i] = (idle_since - due) * 1e3;
		if (steps / took > outcome->best_speed && !load->crosses)
			outcome->best_speed = steps / took;
	}
	gauges_stop(&gauges, figures);
	if (i < load->bursts)
		return false;

	outcome->seconds = gauges.seconds;
	outcome->joules = figures[WATTS] > 0 ? figures[WATTS] * gauges.seconds : UNKNOWN;
	outcome->mean_khz = figures[CLOCK_KHZ];
	outcome->speed = steps * load->bursts / busy;
	outcome->median_ms = percentile(latency_ms, load->bursts, 0.5);
	outcome->worst_ms = percentile(latency_ms, load->bursts, 1);
	return true;
}

static int enter_governors(struct trial *trial)
{
	const struct policy *first = trial->policies->all;
	struct page offered;
	char *rest = offered.text, *name;
	struct setup *setup;

	for (size_t i = 0; i < ARRAY_SIZE(usual); i++) {
		if (trial_load(trial, usual[i]))
			return EXIT_FAILED;
		if (policy_offers(first, usual[i]) || !strcmp(usual[i], GOVERNOR))
			trial_enter(trial, usual[i]);
	}
	offered = policy_read(first, "scaling_available_governors");
	while ((name = strsep(&rest, " "))) {
		setup = trial_enter(trial, name);
		if (setup && !strcmp(name, "userspace"))
			append(&setup->left_out, "it makes no choice of its own");
	}
	for (setup = trial->setups; setup < trial->setups + trial->nr_setups; setup++)
		for (size_t i = 0; i < trial->policies->count && trial->old_known; i++)
			setup->old |= !strcmp(setup->name, trial->stances[i].old_governor);
	return EXIT_OK;
}

/* The subject with the same top frequency and upper limit as @policy, or NULL. */
static const struct subject *find_subject(const struct bursts *bursts, const struct trial *trial,
					  const struct policy *policy)
{
	for (size_t i = 0; i < bursts->nr_subjects; i++)
		if (bursts->subjects[i].policy->highest == policy->highest &&
		    bursts->subjects[i].limits[LIMIT_MAX] ==
			    stance_of(trial, policy)->usual[LIMIT_MAX])
			return &bursts->subjects[i];
	return NULL;
}

/* Sizes the bursts, by timing the loop at the top clock. */
static int add_subject(struct bursts *bursts, struct trial *trial, struct policy *policy)
{
	const unsigned int *limits = stance_of(trial, policy)->usual;
	const unsigned int pinned[] = { limits[LIMIT_MAX], limits[LIMIT_MAX] };
	struct subject *subject = &bursts->subjects[bursts->nr_subjects];
	int code;

	if (find_subject(bursts, trial, policy) || !workload_move_to(policy))
		return EXIT_OK;

	bursts->nr_subjects++;
	subject->policy = policy;
	subject->limits = limits;
	code = trial_limit(trial, policy, pinned);
	if (code)
		return code;
	workload_spin(SETTLE_MS / 4);
	subject->top_speed = workload_speed();
	return trial_limit(trial, policy, limits);
}

/* Takes one CPU from each policy before a second from any, as separate clocks are harder. */
static void plan_route(struct bursts *bursts, const struct trial *trial)
{
	bursts->route = xcalloc(MAX_STOPS, sizeof(*bursts->route));
	for (unsigned int nth = 1; nth <= MAX_STOPS; nth++) {
		for_each_policy(policy, trial->policies) {
			const struct subject *kind = find_subject(bursts, trial, policy);
			struct stop stop = { 0 };

			if (!kind || nth > policy->nr_cpus || bursts->nr_stops == MAX_STOPS)
				continue;
			stop.top_speed = kind->top_speed;
			CPU_SET(policy->cpus[policy->nr_cpus - nth], &stop.cpu);
			if (!sched_setaffinity(0, sizeof(stop.cpu), &stop.cpu))
				bursts->route[bursts->nr_stops++] = stop;
		}
	}
}

static int take_turn(struct bursts *bursts, struct trial *trial, size_t turn)
{
	struct setup *setup = &trial->setups[turn];

	if (trial_select(trial, setup)) {
		if (*trial->cut_short.text)
			return EXIT_FAILED;
		append(&setup->left_out, "a policy would not run it");
		return EXIT_OK;
	}
	for (size_t i = 0; i < bursts->nr_subjects * NR_LOADS; i++) {
		struct subject *subject = &bursts->subjects[i / NR_LOADS];
		const struct load *load = &loads[i % NR_LOADS];
		struct outcome outcome = { 0 };

		if (!has_load(bursts, subject, i % NR_LOADS))
			continue;
		progress("Governor %zu of %zu: %s, %s, %u ms bursts", turn + 1, trial->nr_setups,
			 setup->name,
			 load->crosses ? "across CPUs" : TEXT("policy%d", subject->policy->id),
			 load->work_ms);
		workload_move_to(subject->policy);
		if (!sleep_for(SETTLE_MS / 1e3) ||
		    !run_load(bursts, trial, subject, load, &outcome) || trial_check(trial))
			return EXIT_FAILED;
		subject->outcomes[turn][i % NR_LOADS] = outcome;
	}
	return EXIT_OK;
}

int bursts_run(struct bursts *bursts, struct trial *trial)
{
	int code = enter_governors(trial) ?: trial_prepare(trial);

	bursts->subjects = xcalloc(trial->policies->count, sizeof(struct subject));
	for_each_policy(policy, trial->policies)
		code = code ?: add_subject(bursts, trial, policy);
	if (!code && !bursts->nr_subjects)
		return fail(EXIT_FAILED, "this process may not run on any CPU that has a policy");
	plan_route(bursts, trial);
	for (size_t i = 0; i < trial->nr_setups && !code; i++)
		if (!trial->setups[i].left_out)
			code = take_turn(bursts, trial, i);
	return code;
}

/* The yardstick is the fastest that the loop has run, in case the first timing was throttled. */
static double speed_percent(const struct subject *subject, const struct outcome *outcome)
{
	double best = subject->top_speed;

	for (size_t i = 0; i < MAX_SETUPS; i++)
		for (size_t load = 0; load < NR_LOADS; load++)
			best = MAX(best, subject->outcomes[i][load].best_speed);
	return 100 * outcome->speed / best;
}

static void print_table(const struct bursts *bursts, const struct trial *trial,
			const struct subject *subject, size_t load)
{
	bool metered = trial->meter.count;

	if (loads[load].crosses) {
		print_part(BOLD, "Across %zu CPUs", bursts->nr_stops);
		print_part(PLAIN, ", 1 ms on each in turn");
	} else {
		print_part(BOLD, "policy%d", subject->policy->id);
		print_part(PLAIN, ", %s to %s MHz", MHZ(subject->limits[LIMIT_MIN]),
			   MHZ(subject->limits[LIMIT_MAX]));
	}
	print_line(": %u ms bursts, about %u ms apart", loads[load].work_ms, loads[load].period_ms);
	print_line("  %-13s %6s %11s %11s %11s%s", "governor", "speed", "latency", "worst",
		   "mean clock", metered ? "     energy" : "");

	for (size_t i = 0; i < trial->nr_setups; i++) {
		const struct outcome *outcome = &subject->outcomes[i][load];

		if (!outcome->seconds)
			continue;
		print_part(PLAIN, "  %-13s %5.0f%% %8.1f ms %8.1f ms %11s", trial->setups[i].name,
			   speed_percent(subject, outcome), outcome->median_ms, outcome->worst_ms,
			   figure_format(CLOCK_KHZ, outcome->mean_khz).text);
		if (is_known(outcome->joules))
			print_part(PLAIN, " %8.2f J", outcome->joules);
		else if (metered)
			print_part(PLAIN, " %10s", "unknown");
		putchar('\n');
	}
	putchar('\n');
}

void bursts_print(const struct bursts *bursts, const struct trial *trial)
{
	for (size_t load = 0; load < NR_LOADS; load++)
		for (size_t i = 0; i < bursts->nr_subjects; i++)
			if (has_load(bursts, &bursts->subjects[i], load))
				print_table(bursts, trial, &bursts->subjects[i], load);

	print_line("Speed is against the top clock. Latency is the median, from wake to finish.");
	print_line("All but soekris and your old setup have their default tunables.");
	trial_print_notes(trial);
}

static void json_result(const struct bursts *bursts, const struct subject *subject,
			const char *governor, const struct load *load,
			const struct outcome *outcome)
{
	json("{ governor=%s policy=%d burst_ms=%u period_ms=%u bursts=%u cpus_crossed=%d?",
	     governor, subject->policy->id, load->work_ms, load->period_ms, load->bursts,
	     load->crosses ? (int)bursts->nr_stops : 0);
	json("speed_percent=%.1f latency_ms=%.3f worst_latency_ms=%.3f",
	     speed_percent(subject, outcome), outcome->median_ms, outcome->worst_ms);
	json("mean_clock_khz=%.0f energy_j=%.4f seconds=%.3f }", outcome->mean_khz, outcome->joules,
	     outcome->seconds);
}

void bursts_print_json(const struct bursts *bursts, const struct trial *trial)
{
	const struct subject *subject = bursts->subjects;

	trial_print_json(trial);
	json("results=[");
	for (; subject < bursts->subjects + bursts->nr_subjects; subject++)
		for (size_t load = 0; load < NR_LOADS; load++)
			for (size_t i = 0; i < trial->nr_setups; i++)
				if (subject->outcomes[i][load].seconds)
					json_result(bursts, subject, trial->setups[i].name,
						    &loads[load], &subject->outcomes[i][load]);
	json("] }");
}
