// SPDX-License-Identifier: GPL-2.0-only
/* "compare" without a load of the owner's: the same bursts under every governor. */

#include "measure/bursts.h"
#include "measure/comparison.h"
#include "measure/trial_report.h"
#include "measure/workload.h"
#include "util/json.h"
#include "util/signals.h"
#include "util/unknown.h"

#define NR_LOADS 2
#define SETTLE_MS 300

static const struct load loads[NR_LOADS] = {
	{ .work_ms = 5, .period_ms = 100, .bursts = MAX_BURSTS },
	{ .work_ms = 40, .period_ms = 500, .bursts = 7 },
};

/* In the order of the report. */
static const char usual[][13] = { "performance", GOVERNOR,	 "ondemand",
				  "schedutil",	 "conservative", "powersave" };

struct subject {
	const struct policy *policy;
	const unsigned int *limits;
	double top_speed;
	struct outcome outcomes[MAX_SETUPS][NR_LOADS];
};

static int enter_governors(struct trial *trial)
{
	const struct policy *first = trial->policies->all;
	char *rest, *name;
	struct setup *setup;

	for (size_t i = 0; i < ARRAY_SIZE(usual); i++) {
		if (trial_load(trial, usual[i]))
			return EXIT_FAILED;
		if (policy_offers(first, usual[i]) || !strcmp(usual[i], GOVERNOR))
			trial_enter(trial, usual[i]);
	}
	rest = policy_read(first, "scaling_available_governors");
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

int comparison_run(struct comparison *comparison, struct trial *trial, struct plan *plan)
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

void comparison_print(const struct comparison *comparison, const struct trial *trial)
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

void comparison_print_json(const struct comparison *comparison, const struct trial *trial)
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
