// SPDX-License-Identifier: GPL-2.0-only
/* Whose setting wins: the flags', the file's, the module's or the board's. */

#include "config/plan.h"
#include "system/module.h"
#include "txn/watch.h"
#include "util/file.h"

int plan_load(struct plan *plan, const char *path, const struct config *flags, bool saved)
{
	plan->path = path ?: config_default_path();
	plan->board = board_find();
	if (config_load(&plan->config, plan->path, !path || saved))
		return EXIT_INPUT;
	if (flags)
		config_override(&plan->config, flags);
	return config_check(&plan->config);
}

/* The configuration's, for all policies; or NULL. */
const struct setting *plan_setting(const struct plan *plan, enum key key)
{
	return config_find(&plan->config, key, ALL_POLICIES);
}

/* The request to write, if the configuration has one. */
bool plan_limit(const struct plan *plan, const struct policy *policy, enum limit limit,
		unsigned int *khz)
{
	const struct setting *setting = config_limit(&plan->config, KEY_MIN_FREQ + limit,
						     policy->id);

	if (!setting)
		return false;
	*khz = setting->value ? setting->value : limit == LIMIT_MIN ? policy->lowest : NO_LIMIT_KHZ;
	return true;
}

/* What a policy can run at, with its present limits narrowed by the configured ones. */
struct freqs plan_usable(const struct plan *plan, const struct policy *policy)
{
	unsigned int limits[NR_LIMITS] = { policy->limit[LIMIT_MIN], policy->limit[LIMIT_MAX] };
	unsigned int khz;

	for (enum limit limit = 0; limit < NR_LIMITS; limit++)
		if (plan_limit(plan, policy, limit, &khz) && khz >= limits[LIMIT_MIN] &&
		    khz <= limits[LIMIT_MAX])
			limits[limit] = khz;
	return policy_usable(policy, limits, &plan->skips);
}

/* Whether the skips leave a frequency inside the configuration's own limits. */
bool plan_leaves_a_frequency(const struct plan *plan, const struct policy *policy)
{
	unsigned int limits[NR_LIMITS] = { 0, NO_LIMIT_KHZ };

	for (enum limit limit = 0; limit < NR_LIMITS; limit++)
		plan_limit(plan, policy, limit, &limits[limit]);
	return policy_usable(policy, limits, &plan->skips).count;
}

/* Whether @plan->skips, as the module has them, are nobody's choice. */
static bool is_default(const struct plan *plan, const struct policies *policies)
{
	struct freqs boards = board_skips(plan->board, policies);

	return !module_loaded() || freqs_equal(&plan->skips, &boards);
}

/* The owner's limits beat the board's list. */
static void use_board(struct plan *plan, const struct policies *policies)
{
	plan->skips = board_skips(plan->board, policies);
	for_each_policy(policy, policies)
		if (!plan_leaves_a_frequency(plan, policy))
			plan->skips.count = 0;
	plan->skips_are_the_boards = plan->skips.count;
}

/* The configuration's list; or else one that the owner gave the module; or else the board's. */
void plan_choose_skips(struct plan *plan, const struct policies *policies,
		       const struct journal *state)
{
	const struct change *ours = journal_find(state, OWNER_TUNABLES, key_names[KEY_SKIP_FREQS]);
	struct page now = tunable_read(key_names[KEY_SKIP_FREQS]);
	struct freqs modules =
		freqs_from_sysfs(ours && !strcmp(now.text, ours->after) ? ours->before : now.text);

	plan->skips = modules;
	if (plan_setting(plan, KEY_SKIP_FREQS)) {
		plan->skips = plan->config.skips;
		return;
	}
	if (is_default(plan, policies))
		use_board(plan, policies);
	plan->skips_are_the_modules = freqs_equal(&plan->skips, &modules);
}

/* What "doctor" and "compare" keep away from: what is skipped now, or would be. */
void plan_trial_skips(struct plan *plan, const struct policies *policies)
{
	bool configured = plan_setting(plan, KEY_SKIP_FREQS);

	plan->skips = module_skips();
	if (!policies_run_soekris(policies) && is_default(plan, policies)) {
		plan->skips.count = 0;
		if (!configured)
			use_board(plan, policies);
	}
	if (configured)
		freqs_merge(&plan->skips, &plan->config.skips);
}

/* A module that does not know the board lacks its skips, which would pass for the owner's wish. */
int plan_check_board(const struct plan *plan)
{
	if (!plan->board || !module_loaded() || plan_setting(plan, KEY_SKIP_FREQS) ||
	    !strcmp(read_attr(MODULE_DIR "/parameters/board").text, plan->board->name))
		return EXIT_OK;
	return module_too_old("this board's skips");
}

int plan_check_tunables(const struct plan *plan)
{
	for (enum key key = 0; key < NR_TUNABLES; key++)
		if (plan_setting(plan, key) && !tunable_exists(key_names[key]))
			return module_too_old(key_names[key]);
	return EXIT_OK;
}

/* What a comparison has replaced, and what "enable" has. */
struct history {
	struct journal undo, state;
};

/* What a file will hold once the comparison has ended. */
static struct page value_afterwards(const struct history *history, int owner, const char *name)
{
	const struct change *change = journal_find(&history->undo, owner, name);

	return change ? page_format("%s", change->before) : watch_read(owner, name);
}

/* Whether "enable" last gave the file @value and that holds, or for NULL left it alone. */
static bool is_applied(const struct history *history, int owner, const char *name,
		       const char *value)
{
	const struct change *ours = journal_find(&history->state, owner, name);

	if (!ours || !value)
		return !ours && !value;
	return !strcmp(ours->after, value) &&
	       !strcmp(value_afterwards(history, owner, name).text, value);
}

static bool is_enabled(const struct plan *plan, const struct policies *policies,
		       const struct history *history)
{
	bool same = true;
	unsigned int khz;

	for (enum key key = 0; key < NR_TUNABLES; key++) {
		const struct setting *setting = plan_setting(plan, key);
		struct page value = key == KEY_SKIP_FREQS ?
					    freqs_to_sysfs(&plan->config.skips) :
					    page_format("%u", setting ? setting->value : 0);

		same &= is_applied(history, OWNER_TUNABLES, key_names[key],
				   setting ? value.text : NULL);
	}
	for_each_policy(policy, policies) {
		same &= is_applied(history, policy->id, GOVERNOR_FILE, GOVERNOR);
		for (enum limit limit = 0; limit < NR_LIMITS; limit++)
			same &= is_applied(history, policy->id, limit_files[limit],
					   plan_limit(plan, policy, limit, &khz) ? UINT(khz) :
										   NULL);
	}
	return same;
}

static bool is_disabled(const struct policies *policies, const struct history *history)
{
	for_each_policy(policy, policies)
		if (!strcmp(value_afterwards(history, policy->id, GOVERNOR_FILE).text, GOVERNOR))
			return false;
	return !history->state.first;
}

bool plan_spares_comparison(const struct plan *plan)
{
	__freed struct policies *policies = policies_read();
	struct history history;
	bool same;

	if (!journal_lock_is_offered())
		return false;
	history = (struct history){ journal_read(JOURNAL_UNDO), journal_read(JOURNAL_STATE) };
	same = plan->config.off ? is_disabled(policies, &history) :
				  is_enabled(plan, policies, &history);
	journal_free(&history.undo);
	journal_free(&history.state);
	return same && watch_is_intact();
}
