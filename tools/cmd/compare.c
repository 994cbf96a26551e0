// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl compare: fence the skipped frequencies off, and give each governor a turn. */

#include "cmd/command.h"
#include "config/plan.h"
#include "measure/comparison.h"
#include "measure/workload.h"
#include "system/machine.h"
#include "system/module.h"
#include "system/thermal.h"
#include "txn/limits.h"
#include "util/signals.h"

#define SETTLE_MS 300

static struct {
	const char *config;
	bool json;
} options;

/* In the order of the report. A governor that is not loaded is not listed, so each is tried. */
static const char *const usual[] = { "performance", GOVERNOR,	    "ondemand",
				     "schedutil",   "conservative", "powersave" };

static struct entrant *enter(struct comparison *comparison, const char *name)
{
	struct entrant *entrant = comparison->entrants;

	for (size_t i = 0; i < comparison->nr_entrants; i++)
		if (!strcmp(entrant[i].name, name))
			return NULL;
	if (!*name || comparison->nr_entrants == MAX_GOVERNORS)
		return NULL;
	entrant += comparison->nr_entrants++;
	copy_string(entrant->name, sizeof(entrant->name), name);
	return entrant;
}

static int find_entrants(struct comparison *comparison)
{
	const struct policy *policy = comparison->policies.all;
	char text[ATTR_SIZE], *rest = text, *name;
	struct entrant *entrant;

	for (size_t i = 0; i < ARRAY_SIZE(usual); i++) {
		__freed char *said = NULL;

		snprintf(text, sizeof(text), "cpufreq_%s", usual[i]);
		if (!policy_offers(policy, usual[i]) && txn_load(text, &said))
			return EXIT_FAILED;
		if (policy_offers(policy, usual[i]))
			enter(comparison, usual[i]);
		else if (!strcmp(usual[i], GOVERNOR))
			append(&enter(comparison, GOVERNOR)->left_out,
			       "its module cannot be loaded");
	}
	read_attr(text, sizeof(text), POLICY_DIR "/scaling_available_governors", policy->id);
	while ((name = strsep(&rest, " "))) {
		entrant = enter(comparison, name);
		if (entrant && !strcmp(name, "userspace"))
			append(&entrant->left_out, "it makes no choice of its own");
	}
	return EXIT_OK;
}

/* Limits cannot shut out a skipped frequency that lies between two usable ones. */
static void leave_out_unfenced(struct comparison *comparison, const struct policy *policy,
			       const struct freqs *usable)
{
	struct freqs skipped;
	unsigned int inside = 0;

	policy_skipped(policy, &comparison->skips, &skipped);
	for (unsigned int i = 0; i < skipped.count; i++)
		if (skipped.khz[i] > usable->khz[0] && skipped.khz[i] < freqs_top(usable))
			inside = skipped.khz[i];

	for (size_t i = 0; inside && i < comparison->nr_entrants; i++) {
		struct entrant *entrant = &comparison->entrants[i];

		/* Two stay at an end of the range, and one knows the list. */
		if (!entrant->left_out &&
		    !has_word("performance powersave " GOVERNOR, entrant->name))
			append(&entrant->left_out,
			       "limits cannot fence off %s MHz, which is skipped mid-range",
			       MHZ(inside));
	}
}

static int fence(struct comparison *comparison, struct policy *policy, const struct freqs *usable)
{
	bool capped;
	int code;

	leave_out_unfenced(comparison, policy, usable);
	code = txn_remember_governor(policy);
	if (!code && usable->khz[0] > policy->limit[LIMIT_MIN])
		code = txn_limit(policy, LIMIT_MIN, usable->khz[0]);
	if (code ||
	    freqs_top(usable) >= policy_resolve(policy, LIMIT_MAX, policy->limit[LIMIT_MAX]))
		return code;
	code = txn_remember_max(policy, &comparison->skips, &capped);
	return code ? code : txn_limit(policy, LIMIT_MAX, freqs_top(usable));
}

/* Sizes the bursts, by timing the loop at the top clock. */
static int add_subject(struct comparison *comparison, struct policy *policy,
		       const struct freqs *usable)
{
	struct subject *subject = comparison->subjects;

	for (size_t i = 0; i < comparison->nr_subjects; i++)
		if (subject[i].policy->highest == policy->highest &&
		    freqs_top(&subject[i].usable) == freqs_top(usable))
			return EXIT_OK;
	if (!workload_move_to(policy))
		return EXIT_OK;

	subject += comparison->nr_subjects++;
	subject->policy = policy;
	subject->usable = *usable;
	if (txn_limit(policy, LIMIT_MIN, freqs_top(usable)))
		return EXIT_FAILED;
	workload_spin(SETTLE_MS / 4);
	subject->top_speed = workload_speed();
	return txn_limit(policy, LIMIT_MIN, usable->khz[0]);
}

/* A running soekris is compared as it is; otherwise as "enable" would set it up. */
static int tune_soekris(const struct comparison *comparison, const struct config *config)
{
	int code = txn_skips(&comparison->skips);

	if (policies_run(&comparison->policies, GOVERNOR))
		return code;
	for (enum key key = KEY_SKIP_FREQS + 1; key < NR_TUNABLES && !code; key++) {
		const struct setting *setting = config_find(config, key, ALL_POLICIES);

		if (setting)
			code = txn_tunable(key_names[key], uint_format(setting->value).text);
	}
	return code;
}

static int prepare(struct comparison *comparison, const struct config *config)
{
	struct freqs usable;
	int code = EXIT_OK;

	for_each_policy(policy, &comparison->policies) {
		policy_usable(policy, policy->limit, &comparison->skips, &usable);
		if (!usable.count)
			return fail(EXIT_INPUT,
				    "every frequency within policy%d's limits is skipped",
				    policy->id);
	}
	if (module_loaded())
		code = tune_soekris(comparison, config);
	for_each_policy(policy, &comparison->policies) {
		policy_usable(policy, policy->limit, &comparison->skips, &usable);
		if (!code)
			code = fence(comparison, policy, &usable);
		if (!code)
			code = add_subject(comparison, policy, &usable);
	}
	if (!code && !comparison->nr_subjects)
		return fail(EXIT_FAILED, "this process may not run on any CPU that has a policy");
	return code;
}

static void read_settings(struct entrant *entrant, const struct policy *policy)
{
	char value[ATTR_SIZE];
	glob_t found;

	policy_find_settings(policy, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (read_attr(value, sizeof(value), "%s", found.gl_pathv[i]))
			append(&entrant->settings, "%s=%s\n", file_name(found.gl_pathv[i]), value);
	globfree(&found);
}

static int take_turn(struct comparison *comparison, size_t turn)
{
	struct entrant *entrant = &comparison->entrants[turn];

	for_each_policy(policy, &comparison->policies) {
		if (txn_governor(policy, entrant->name)) {
			append(&entrant->left_out, "policy%d would not run it", policy->id);
			return EXIT_OK;
		}
	}
	read_settings(entrant, comparison->subjects->policy);

	for (size_t i = 0; i < comparison->nr_subjects * NR_LOADS; i++) {
		struct subject *subject = &comparison->subjects[i / NR_LOADS];
		const struct load *load = &compare_loads[i % NR_LOADS];

		progress("Governor %zu of %zu: %s, policy%d, %u ms bursts", turn + 1,
			 comparison->nr_entrants, entrant->name, subject->policy->id,
			 load->work_ms);
		workload_move_to(subject->policy);
		if (!sleep_until(now_ns() + SETTLE_MS * NSEC_PER_MSEC) ||
		    !bursts_run(load, subject->policy, subject->top_speed, &comparison->meter,
				&subject->outcomes[turn][i % NR_LOADS]))
			return EXIT_FAILED;
	}

	for_each_policy(policy, &comparison->policies) {
		policy_refresh(policy);
		comparison->throttled |= thermal_cap(policy).kind == CAP_THERMAL;
		if (strcmp(policy->governor, entrant->name))
			return fail(EXIT_FAILED, "something switched policy%d from %s to %s; %s",
				    policy->id, entrant->name, policy->governor,
				    "'soekrisctl doctor' may know what");
	}
	return EXIT_OK;
}

static int run(struct comparison *comparison, struct plan *plan)
{
	int code;

	policies_read(&comparison->policies);
	code = require_governors(&comparison->policies);
	if (code)
		return code;
	comparison->subjects = xcalloc(comparison->policies.count, sizeof(struct subject));
	progress("Preparing");
	meter_find(&comparison->meter);
	if (find_entrants(comparison))
		return EXIT_FAILED;
	/* Only now, as modprobe may have given the module a list. */
	plan_trial_skips(plan, &comparison->policies);
	comparison->skips = plan->skips;

	code = prepare(comparison, &plan->config);
	for (size_t i = 0; i < comparison->nr_entrants && !code; i++)
		if (!comparison->entrants[i].left_out)
			code = take_turn(comparison, i);
	return code;
}

static int cmd_compare(char **operands)
{
	struct comparison comparison = { 0 };
	struct plan plan = { 0 };
	int code;

	code = require_root("compare");
	if (!code)
		code = plan_load(&plan, options.config, NULL, false);
	if (!code)
		code = txn_begin();
	if (!code)
		code = txn_rollback(run(&comparison, &plan));
	if (!code)
		(options.json ? compare_print_json : compare_print)(&comparison);

	for (size_t i = 0; i < comparison.nr_entrants; i++) {
		free(comparison.entrants[i].left_out);
		free(comparison.entrants[i].settings);
	}
	free(comparison.subjects);
	free(comparison.meter.source);
	policies_free(&comparison.policies);
	plan_free(&plan);
	return code;
}

static const struct flag flags[] = {
	{ "json", NULL, "print a report to attach to a bug", &options.json },
	{ "config", "FILE", "take the frequencies to keep away from out of FILE",
	  .text = &options.config },
	{ NULL },
};

const struct command compare_command = {
	.name = "compare",
	.run = cmd_compare,
	.flags = flags,
	.synopsis = " [--json] [--config FILE]",
	.summary = "run short bursts under each governor, and compare them",
	.about = "Takes about 6 seconds a governor, and puts everything back. Run it while the\n"
		 "machine is quiet.\n",
	.examples = "  soekrisctl compare --json >report.json\n",
};
