// SPDX-License-Identifier: GPL-2.0-only
/* "compare" without a load of the owner's: the same bursts under every governor. */

#include <sys/prctl.h>

#include "cmd/compare/contrast.h"
#include "cmd/compare/trial.h"
#include "system/residency.h"
#include "system/workload.h"
#include "txn/txn.h"
#include "util/json.h"
#include "util/process.h"

#define NR_LOADS 2
#define MAX_BURSTS 20
#define SETTLE_MS 300

struct load {
	unsigned int work_ms; /* at the top clock */
	unsigned int period_ms; /* on average */
	unsigned int bursts;
};

struct outcome {
	double speed; /* the loop's, over all bursts */
	double best_speed; /* of one burst */
	double median_ms, worst_ms; /* from when a burst was due until it was done */
	double mean_khz; /* over the whole run, gaps included; 0 if unknown */
	double joules; /* negative if unknown */
	double seconds;
};

static const struct load loads[NR_LOADS] = {
	{ .work_ms = 5, .period_ms = 100, .bursts = MAX_BURSTS },
	{ .work_ms = 40, .period_ms = 500, .bursts = 7 },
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

/* One policy of each kind is timed. */
struct comparison {
	struct subject *subjects;
	size_t nr_subjects;
};

/* For what has no counter: readings, each weighted by the time that it stands for. */
struct samples {
	bool clock, power;
	double khz_seconds, joules, seconds;
};

static void sample(struct samples *samples, const struct policy *policy, const struct meter *meter,
		   double seconds)
{
	samples->seconds += seconds;
	if (samples->clock)
		samples->khz_seconds += policy_clock(policy) * seconds;
	if (samples->power) {
		double watts = meter_watts(meter);

		samples->joules += watts * seconds;
		samples->power = watts >= 0;
	}
}

/* From 3/4 to 5/4 of the period, so that bursts do not keep step with a governor's timer. */
static double gap(const struct load *load, unsigned int burst)
{
	double turns = 0.5 + 0.618 * burst;

	return load->period_ms / 1e3 * (0.75 + (turns - (int)turns) / 2);
}

/* Returns false if interrupted. */
static bool bursts_run(const struct load *load, const struct policy *policy, double top_speed,
		       struct meter *meter, struct outcome *outcome)
{
	double steps = top_speed * load->work_ms / 1000, latency_ms[MAX_BURSTS];
	struct samples samples = { .power = meter->kind == METER_POWER };
	double began, due, idle_since, busy = 0;
	struct residency before = residency_read(policy->id);

	*outcome = (struct outcome){ .joules = -1 };
	prctl(PR_SET_TIMERSLACK, 1UL);
	samples.clock = !before.freqs.count;
	meter_start(meter);
	began = time_now();
	due = began;
	idle_since = began;

	for (unsigned int i = 0; i < load->bursts; i++) {
		double start, took;

		/* A governor too slow to keep the timetable still gets a rest. */
		due += gap(load, i);
		if (due < idle_since + gap(load, i) / 4)
			due = idle_since + gap(load, i) / 4;
		/* Halfway, as reading a sensor is itself load. */
		if ((samples.clock || samples.power) && sleep_until((idle_since + due) / 2))
			sample(&samples, policy, meter, due - idle_since);
		if (!sleep_until(due))
			return false;

		start = time_now();
		workload_run(steps);
		idle_since = time_now();
		took = idle_since > start ? idle_since - start : 1 / 1e9;
		sample(&samples, policy, meter, idle_since - due);

		busy += took;
		latency_ms[i] = (idle_since - due) * 1e3;
		if (steps / took > outcome->best_speed)
			outcome->best_speed = steps / took;
	}

	outcome->seconds = time_now() - began;
	if (meter->kind == METER_COUNTER)
		outcome->joules = meter_joules(meter);
	else if (samples.power && samples.joules > 0)
		outcome->joules = samples.joules;
	outcome->mean_khz = samples.clock ? samples.khz_seconds / samples.seconds :
					    residency_mean_since(&before, policy->id);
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

/* Sizes the bursts, by timing the loop at the top clock. */
static int add_subject(struct comparison *comparison, struct trial *trial, struct policy *policy)
{
	const unsigned int *limits = stance_of(trial, policy)->usual;
	const unsigned int pinned[] = { limits[LIMIT_MAX], limits[LIMIT_MAX] };
	struct subject *subject = comparison->subjects;

	for (; subject < comparison->subjects + comparison->nr_subjects; subject++)
		if (subject->policy->highest == policy->highest &&
		    subject->limits[LIMIT_MAX] == limits[LIMIT_MAX])
			return EXIT_OK;
	if (!workload_move_to(policy))
		return EXIT_OK;

	comparison->nr_subjects++;
	subject->policy = policy;
	subject->limits = limits;
	if (trial_limit(trial, policy, pinned))
		return EXIT_FAILED;
	workload_spin(SETTLE_MS / 4);
	subject->top_speed = workload_speed();
	return trial_limit(trial, policy, limits);
}

static int take_turn(struct comparison *comparison, struct trial *trial, size_t turn)
{
	struct setup *setup = &trial->setups[turn];

	if (trial_select(trial, setup)) {
		append(&setup->left_out, "a policy would not run it");
		return EXIT_OK;
	}
	for (size_t i = 0; i < comparison->nr_subjects * NR_LOADS; i++) {
		struct subject *subject = &comparison->subjects[i / NR_LOADS];
		const struct load *load = &loads[i % NR_LOADS];

		progress("Governor %zu of %zu: %s, policy%d, %u ms bursts", turn + 1,
			 trial->nr_setups, setup->name, subject->policy->id, load->work_ms);
		workload_move_to(subject->policy);
		if (!sleep_for(SETTLE_MS / 1e3) ||
		    !bursts_run(load, subject->policy, subject->top_speed, &trial->meter,
				&subject->outcomes[turn][i % NR_LOADS]))
			return EXIT_FAILED;
	}
	return trial_check(trial, setup);
}

static int comparison_run(struct comparison *comparison, struct trial *trial, struct plan *plan)
{
	int code = enter_governors(trial) ?: trial_prepare(trial, plan);

	comparison->subjects = xcalloc(trial->policies->count, sizeof(struct subject));
	for_each_policy(policy, trial->policies)
		code = code ?: add_subject(comparison, trial, policy);
	if (!code && !comparison->nr_subjects)
		return fail(EXIT_FAILED, "this process may not run on any CPU that has a policy");
	for (size_t i = 0; i < trial->nr_setups && !code; i++)
		if (!trial->setups[i].left_out)
			code = take_turn(comparison, trial, i);
	return code;
}

/* The yardstick is the fastest that the loop has run, in case the first timing was throttled. */
static double speed_percent(const struct subject *subject, const struct outcome *outcome)
{
	double best = subject->top_speed;

	for (size_t i = 0; i < MAX_SETUPS; i++)
		for (size_t load = 0; load < NR_LOADS; load++)
			if (subject->outcomes[i][load].best_speed > best)
				best = subject->outcomes[i][load].best_speed;
	return 100 * outcome->speed / best;
}

static void print_table(const struct trial *trial, const struct subject *subject, size_t load)
{
	bool metered = trial->meter.kind != METER_NONE;

	print_part(BOLD, "policy%d", subject->policy->id);
	print_line(", %s to %s MHz: %u ms bursts, about %u ms apart",
		   MHZ(subject->limits[LIMIT_MIN]), MHZ(subject->limits[LIMIT_MAX]),
		   loads[load].work_ms, loads[load].period_ms);
	print_line("  %-13s %6s %11s %11s %11s%s", "governor", "speed", "latency", "worst",
		   "mean clock", metered ? "     energy" : "");

	for (size_t i = 0; i < trial->nr_setups; i++) {
		const struct outcome *outcome = &subject->outcomes[i][load];

		if (trial->setups[i].left_out)
			continue;
		print_part(PLAIN, "  %-13s %5.0f%% %8.1f ms %8.1f ms", trial->setups[i].name,
			   speed_percent(subject, outcome), outcome->median_ms, outcome->worst_ms);
		if (outcome->mean_khz > 0)
			print_part(PLAIN, " %7.0f MHz", outcome->mean_khz / 1000);
		else
			print_part(PLAIN, " %11s", "unknown");
		if (outcome->joules >= 0)
			print_part(PLAIN, " %8.2f J", outcome->joules);
		else if (metered)
			print_part(PLAIN, " %10s", "unknown");
		putchar('\n');
	}
	putchar('\n');
}

static void comparison_print(const struct comparison *comparison, const struct trial *trial)
{
	for (size_t i = 0; i < comparison->nr_subjects; i++)
		for (size_t load = 0; load < NR_LOADS; load++)
			print_table(trial, &comparison->subjects[i], load);

	print_line("Speed is against the top clock. Latency is the median, from wake to finish.");
	print_line("All but soekris and your old setup have their default tunables.");
	trial_print_notes(trial);
}

static void json_result(const struct subject *subject, const char *governor,
			const struct load *load, const struct outcome *outcome)
{
	json("{ governor=%s policy=%d burst_ms=%u period_ms=%u bursts=%u speed_percent=%.1f",
	     governor, subject->policy->id, load->work_ms, load->period_ms, load->bursts,
	     speed_percent(subject, outcome));
	json("latency_ms=%.3f worst_latency_ms=%.3f mean_clock_khz=%.0f", outcome->median_ms,
	     outcome->worst_ms, outcome->mean_khz ?: UNKNOWN);
	json("energy_j=%.4f? seconds=%.3f }", outcome->joules, outcome->seconds);
}

static void comparison_print_json(const struct comparison *comparison, const struct trial *trial)
{
	const struct subject *subject = comparison->subjects;

	trial_print_json(trial);
	json("results=[");
	for (; subject < comparison->subjects + comparison->nr_subjects; subject++)
		for (size_t load = 0; load < NR_LOADS; load++)
			for (size_t i = 0; i < trial->nr_setups; i++)
				if (!trial->setups[i].left_out)
					json_result(subject, trial->setups[i].name, &loads[load],
						    &subject->outcomes[i][load]);
	json("] }");
}

int compare_bursts(struct trial *trial, struct plan *plan, bool as_json)
{
	struct comparison comparison = { 0 };
	int code = txn_begin();

	if (!code)
		code = txn_rollback(trial_begin(trial) ?: comparison_run(&comparison, trial, plan));
	if (!code)
		(as_json ? comparison_print_json : comparison_print)(&comparison, trial);
	free(comparison.subjects);
	return code;
}
