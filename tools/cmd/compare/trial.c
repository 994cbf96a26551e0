// SPDX-License-Identifier: GPL-2.0-only
/*
 * What every kind of "compare" shares: find the owner's old setup, shut the skipped frequencies out
 * with limits, and switch from one setup to another. No setup goes outside the limits that were in
 * force. Once somebody else has set a limit or a governor, the trial stops.
 */

#include <unistd.h>

#include "cmd/compare/trial.h"
#include "system/machine.h"
#include "system/module.h"
#include "system/thermal.h"
#include "txn/txn.h"
#include "txn/watch.h"

struct stance *stance_of(const struct trial *trial, const struct policy *policy)
{
	return &trial->stances[policy - trial->policies->all];
}

static const char *governor_of(const struct setup *setup, const struct stance *stance)
{
	return strcmp(setup->name, OLD_SETUP) ? setup->name : stance->old_governor;
}

static bool runs_old(const struct trial *trial, const struct setup *setup,
		     const struct stance *stance)
{
	return trial->old_known && setup->old &&
	       !strcmp(governor_of(setup, stance), stance->old_governor);
}

/* performance and powersave stay at an end of the range, and soekris obeys the skip list. */
static bool avoids_inner_skips(const char *governor)
{
	return has_word("performance powersave " GOVERNOR, governor);
}

/* Tries to load @governor's module. The caller must check whether the governor is then offered. */
int trial_load(const struct trial *trial, const char *governor)
{
	struct page said;

	if (policy_offers(trial->policies->all, governor))
		return EXIT_OK;
	return txn_load(TEXT("cpufreq_%s", governor), &said);
}

/* The old setup is the one that runs, or else the one that "disable" would go back to. */
static void find_old(const struct policy *policy, struct stance *stance)
{
	const struct change *change = journal_find(txn_state(), policy->id, GOVERNOR_FILE);

	stance->journalled = change && policy_runs_soekris(policy);
	copy_string(stance->old_governor, NAME_SIZE,
		    stance->journalled ? change->before : policy->governor);
	for (enum limit limit = 0; limit < NR_LIMITS; limit++) {
		stance->old[limit] = policy->limit[limit];
		if (stance->journalled)
			journal_limit(txn_state(), policy->id, limit, &stance->old[limit]);
	}
}

/* Whether somebody else has changed @policy, or anything for NULL. */
static bool is_overruled(struct trial *trial, const struct policy *policy)
{
	const struct change *file = watch_overruled(policy);

	if (!file)
		return false;
	trial->cut_short = page_format("something else set %s%s",
				       file->owner < 0 ? "" : TEXT("policy%d's ", file->owner),
				       file->name);
	fail(EXIT_FAILED, "%s, and that stands", trial->cut_short.text);
	return true;
}

int trial_begin(struct trial *trial)
{
	int code;

	trial->policies = policies_read();
	code = require_governors(trial->policies);
	if (code)
		return code;
	progress("Preparing");
	meter_find(&trial->meter);
	trial->stances = xcalloc(trial->policies->count, sizeof(*trial->stances));
	trial->old_known = true;
	/* Load soekris first: only its module shows the requests that watch_policy() reads. */
	code = trial_load(trial, GOVERNOR);
	for_each_policy(policy, trial->policies) {
		struct stance *stance = stance_of(trial, policy);

		if (code)
			break;
		code = watch_policy(policy, policy->governor) ?: txn_refresh(policy);
		find_old(policy, stance);
		trial->old_known &= !!strcmp(stance->old_governor, GOVERNOR);
		code = code ?: trial_load(trial, stance->old_governor);
	}
	return code;
}

void trial_free(struct trial *trial)
{
	for (size_t i = 0; i < MAX_SETUPS; i++) {
		free(trial->setups[i].left_out);
		free(trial->setups[i].settings);
	}
	config_free(&trial->plan.config);
	free(trial->stances);
	free(trial->policies);
}

/* Adds a setup. Returns NULL if @name is empty or there already, or if there is no room. */
struct setup *trial_enter(struct trial *trial, const char *name)
{
	struct setup *setup = trial->setups;

	for (; setup < trial->setups + trial->nr_setups; setup++)
		if (!strcmp(setup->name, name))
			return NULL;
	if (!*name || trial->nr_setups == MAX_SETUPS)
		return NULL;
	trial->nr_setups++;
	copy_string(setup->name, NAME_SIZE, name);
	return setup;
}

/* A running soekris is compared as it is; otherwise as "enable" would set it up. */
static int tune_soekris(const struct trial *trial)
{
	int code = txn_skips(&trial->plan.skips);

	if (policies_run_soekris(trial->policies))
		return code;
	code = code ?: plan_check_tunables(&trial->plan);
	for (enum key key = KEY_SKIP_FREQS + 1; key < NR_TUNABLES && !code; key++) {
		const struct setting *setting = plan_setting(&trial->plan, key);

		if (setting)
			code = txn_tunable(key_names[key], UINT(setting->value));
	}
	return code;
}

/* Moves each limit inward to one of @usable. Returns whether that changes what it allows. */
static bool snap(const struct policy *policy, const struct freqs *usable, unsigned int *limits)
{
	unsigned int min = policy_resolve(policy, LIMIT_MIN, limits[LIMIT_MIN]);
	unsigned int max = policy_resolve(policy, LIMIT_MAX, limits[LIMIT_MAX]);
	unsigned int low = 0, high = usable->count - 1;

	while (high && usable->khz[high] > max)
		high--;
	while (low < high && usable->khz[low] < min)
		low++;
	limits[LIMIT_MIN] = usable->khz[low];
	limits[LIMIT_MAX] = usable->khz[high];
	return limits[LIMIT_MIN] != min || limits[LIMIT_MAX] != max;
}

/* Without a table, a limit between the ends of @usable is itself a usable frequency, so add it. */
static void add_between(struct freqs *usable, const unsigned int *limits, const struct freqs *skips)
{
	for (enum limit limit = 0; limit < NR_LIMITS; limit++)
		if (limits[limit] > usable->khz[0] && limits[limit] < freqs_top(usable) &&
		    !freqs_has(skips, limits[limit]))
			freqs_add(usable, limits[limit]);
}

static int choose_limits(struct trial *trial, const struct policy *policy)
{
	struct stance *stance = stance_of(trial, policy);
	struct freqs usable = policy_usable(policy, policy->limit, &trial->plan.skips);

	if (!usable.count)
		return fail(EXIT_INPUT, "every frequency within policy%d's limits is skipped",
			    policy->id);
	for (enum limit limit = 0; limit < NR_LIMITS; limit++) {
		stance->now[limit] = policy_shown(policy, limit);
		if (policy_runs_soekris(policy) ||
		    !plan_limit(&trial->plan, policy, limit, &stance->usual[limit]))
			stance->usual[limit] = policy->limit[limit];
	}
	if (!policy->table.count) {
		add_between(&usable, stance->usual, &trial->plan.skips);
		add_between(&usable, stance->old, &trial->plan.skips);
	}
	snap(policy, &usable, stance->usual);
	trial->old_narrowed |= snap(policy, &usable, stance->old);
	return EXIT_OK;
}

/* Limits cannot shut out a skipped frequency that lies between two usable ones. */
static void leave_out_if_unfit(struct trial *trial, const struct policy *policy,
			       struct setup *setup)
{
	const struct stance *stance = stance_of(trial, policy);
	const unsigned int *limits = runs_old(trial, setup, stance) ? stance->old : stance->usual;
	const char *governor = governor_of(setup, stance);
	struct freqs skipped = policy_skipped(policy, &trial->plan.skips);

	if (!setup->left_out && !policy_offers(policy, governor))
		append(&setup->left_out, "the module of %s cannot be loaded", governor);
	if (avoids_inner_skips(governor))
		return;
	for (unsigned int i = 0; i < skipped.count && !setup->left_out; i++)
		if (skipped.khz[i] > limits[LIMIT_MIN] && skipped.khz[i] < limits[LIMIT_MAX])
			append(&setup->left_out,
			       "limits cannot fence off %s MHz, which is skipped mid-range",
			       MHZ(skipped.khz[i]));
}

static int set_limit(struct trial *trial, struct policy *policy, enum limit limit, unsigned int khz)
{
	struct brief governor = brief_format("%s", policy->governor);
	int code;

	if (is_overruled(trial, policy))
		return EXIT_FAILED;
	code = watch_pause(policy, limit_files[limit]) ?: txn_limit(policy, limit, khz);
	return watch_policy(policy, governor.text) ?: code;
}

static int set_governor(struct trial *trial, struct policy *policy, const char *governor)
{
	struct brief before = brief_format("%s", policy->governor);
	int code;

	if (is_overruled(trial, policy))
		return EXIT_FAILED;
	if (!strcmp(before.text, governor))
		return EXIT_OK;
	code = watch_pause(policy, GOVERNOR_FILE) ?: txn_governor(policy, governor);
	/* If the write was refused, expect the old governor. Any other is somebody else's. */
	if (!strcmp(policy->governor, before.text))
		governor = before.text;
	return watch_policy(policy, governor) ?: code;
}

/* Both @limits are usable frequencies, so the clock is at a usable one between the writes too. */
int trial_limit(struct trial *trial, struct policy *policy, const unsigned int *limits)
{
	struct stance *stance = stance_of(trial, policy);
	int code = EXIT_OK;

	for (enum limit limit = 0; limit < NR_LIMITS && !code; limit++) {
		if (stance->now[limit] != limits[limit])
			code = set_limit(trial, policy, limit, limits[limit]);
		stance->now[limit] = limits[limit];
	}
	return code;
}

/* Journals both limits before moving either: without the module, one could hide the other. */
static int fence(struct trial *trial, struct policy *policy)
{
	const struct stance *stance = stance_of(trial, policy);
	bool moves = memcmp(stance->usual, stance->now, sizeof(stance->now)) ||
		     memcmp(stance->old, stance->now, sizeof(stance->now));
	int code = txn_remember_governor(policy);

	for (enum limit limit = 0; limit < NR_LIMITS && moves && !code; limit++)
		code = txn_remember_limit(policy, limit);
	return code ?: trial_limit(trial, policy, stance->usual);
}

/* Call it once the setups are entered, as modprobe may have given the module a skip list. */
int trial_prepare(struct trial *trial)
{
	int code = plan_check_board(&trial->plan);

	if (code)
		return code;
	plan_trial_skips(&trial->plan, trial->policies);
	for_each_policy(policy, trial->policies) {
		if (choose_limits(trial, policy))
			return EXIT_INPUT;
		for (size_t i = 0; i < trial->nr_setups; i++)
			leave_out_if_unfit(trial, policy, &trial->setups[i]);
	}
	code = module_loaded() ? tune_soekris(trial) : EXIT_OK;
	for (enum key key = 0; key < NR_TUNABLES; key++)
		code = code ?: watch_tunable(key_names[key]);
	for_each_policy(policy, trial->policies)
		code = code ?: fence(trial, policy);
	if (code)
		return code;
	trial->begun = true;
	unlink(REPORT_PATH);
	return note_user("the report will also be in " REPORT_PATH ", even if this is cut short");
}

int trial_select(struct trial *trial, struct setup *setup)
{
	struct page value;

	for_each_policy(policy, trial->policies) {
		const struct stance *stance = stance_of(trial, policy);
		const char *governor = governor_of(setup, stance);
		bool old = runs_old(trial, setup, stance);

		/* The present governor may need its limits to avoid a skip, so replace it first. */
		if (avoids_inner_skips(governor) && set_governor(trial, policy, governor))
			return EXIT_FAILED;
		if (trial_limit(trial, policy, old ? stance->old : stance->usual) ||
		    set_governor(trial, policy, governor))
			return EXIT_FAILED;
		if (old && stance->journalled)
			restore_governor_settings(txn_state(), policy->id);
	}
	if (setup->settings)
		return EXIT_OK;
	for_each_path(path, "%s", policy_settings(trial->policies->all).text)
		if (try_attr(*path, &value))
			append(&setup->settings, "%s=%s\n", file_name(*path), value.text);
	return EXIT_OK;
}

/* After a turn: did it run as it was set up? */
int trial_check(struct trial *trial)
{
	if (is_overruled(trial, NULL))
		return EXIT_FAILED;
	for_each_policy(policy, trial->policies) {
		struct stance *stance = stance_of(trial, policy);

		if (txn_refresh(policy))
			return EXIT_FAILED;
		trial->throttled |= thermal_cap(policy).kind == CAP_THERMAL;
		if (policy_runs_soekris(policy)) {
			stance->floor = floor_read(policy);
			trial->max_slowdown =
				to_uint(tunable_read(key_names[KEY_MAX_SLOWDOWN]).text);
		}
	}
	return EXIT_OK;
}
