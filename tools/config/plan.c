// SPDX-License-Identifier: GPL-2.0-only
/* Whose setting wins, and whether this machine can do what it asks. */

#include "config/plan.h"
#include "system/module.h"
#include "util/file.h"
#include "util/text.h"

int plan_load(struct plan *plan, const char *path, const struct config *flags, bool saved)
{
	__freed char *text = NULL;

	*plan = (struct plan){ .path = path ?: CONFIG_PATH };
	if (text_load(plan->path, !path || saved, &text) ||
	    config_parse(&plan->config, plan->path, text))
		return EXIT_INPUT;
	if (flags)
		config_override(&plan->config, flags);
	return config_check(&plan->config);
}

void plan_free(struct plan *plan)
{
	config_free(&plan->config);
}

static const struct setting *limit_setting(const struct plan *plan, const struct policy *policy,
					   enum limit limit)
{
	return config_limit(&plan->config, limit == LIMIT_MIN ? KEY_MIN_FREQ : KEY_MAX_FREQ,
			    policy->id);
}

/* The request to write, if the configuration has one. */
bool plan_limit(const struct plan *plan, const struct policy *policy, enum limit limit,
		unsigned int *khz)
{
	const struct setting *setting = limit_setting(plan, policy, limit);

	if (!setting)
		return false;
	*khz = setting->value ? setting->value : limit == LIMIT_MIN ? policy->lowest : NO_LIMIT_KHZ;
	return true;
}

/* Whether the skips leave a frequency inside the configuration's own limits. */
static bool leaves_a_frequency(const struct plan *plan, const struct policy *policy)
{
	unsigned int limits[NR_LIMITS] = { 0, NO_LIMIT_KHZ };
	struct freqs usable;

	for (enum limit limit = 0; limit < NR_LIMITS; limit++)
		plan_limit(plan, policy, limit, &limits[limit]);
	policy_usable(policy, limits, &plan->skips, &usable);
	return usable.count;
}

static void use_board(struct plan *plan, const struct policies *policies)
{
	const struct soekris_board *board = board_find();

	board_skips(board, policies, &plan->skips);
	for_each_policy(policy, policies)
		if (!leaves_a_frequency(plan, policy))
			plan->skips.count = 0;
	plan->board = plan->skips.count ? board : NULL;
}

/* The configuration's list; or else one that the owner gave the module; or else the board's. */
void plan_choose_skips(struct plan *plan, const struct policies *policies,
		       const struct journal *state)
{
	const struct change *ours = journal_find(state, OWNER_TUNABLES, key_names[KEY_SKIP_FREQS]);
	char now[ATTR_SIZE];

	if (config_find(&plan->config, KEY_SKIP_FREQS, ALL_POLICIES)) {
		plan->skips = plan->config.skips;
		return;
	}
	tunable_read(key_names[KEY_SKIP_FREQS], now, sizeof(now));
	freqs_from_sysfs(&plan->skips, ours && !strcmp(now, ours->after) ? ours->before : now);
	if (!plan->skips.count)
		use_board(plan, policies);
}

/* What "doctor" and "compare" keep away from: what is skipped now, or would be. */
void plan_trial_skips(struct plan *plan, const struct policies *policies)
{
	module_skips(&plan->skips);
	if (config_find(&plan->config, KEY_SKIP_FREQS, ALL_POLICIES))
		freqs_merge(&plan->skips, &plan->config.skips);
	else if (!plan->skips.count && !policies_run(policies, GOVERNOR))
		use_board(plan, policies);
}

static void warn_of_idle_skips(const struct plan *plan, const struct policies *policies)
{
	const struct setting *setting = config_find(&plan->config, KEY_SKIP_FREQS, ALL_POLICIES);
	struct freqs matched = { 0 }, offered = { 0 }, skipped;

	if (!setting)
		return;
	for_each_policy(policy, policies) {
		policy_skipped(policy, &plan->skips, &skipped);
		freqs_merge(&matched, &skipped);
		freqs_merge(&offered, &policy->table);
	}
	for (unsigned int i = 0; i < plan->skips.count; i++)
		if (!freqs_has(&matched, plan->skips.khz[i]))
			warn_at(setting->at, "%s MHz matches no frequency, so it skips nothing%s%s",
				MHZ(plan->skips.khz[i]), offered.count ? "; this machine has " : "",
				offered.count ? MHZ_LIST(&offered) : "");
}

static bool out_of_reach(const struct setting *setting, const struct policy *policy)
{
	if (setting->key == KEY_MIN_FREQ)
		return setting->value > policy->highest &&
		       setting->value > freqs_top(&policy->table);
	return setting->value && setting->value < policy->lowest;
}

/* A limit for all policies need only suit one: big and little cores differ. */
static int check_limit(const struct plan *plan, const struct setting *setting,
		       const struct policies *policies)
{
	const struct policy *missed = NULL;
	bool floor = setting->key == KEY_MIN_FREQ;
	bool suits_one = false;

	if (setting->policy != ALL_POLICIES && !policies_find(policies, setting->policy)) {
		warn_at(setting->at, "this machine has no policy%d online, so the line is unused",
			setting->policy);
		return EXIT_OK;
	}
	for_each_policy(policy, policies) {
		if (config_limit(&plan->config, setting->key, policy->id) != setting)
			continue;
		if (out_of_reach(setting, policy))
			missed = policy;
		else
			suits_one = true;
	}
	if (!missed)
		return EXIT_OK;

	return tell(suits_one ? EXIT_OK : EXIT_INPUT, setting->at, suits_one,
		    "%s (%s MHz) is %s policy%d's %s frequency, %s MHz%s", key_names[setting->key],
		    MHZ(setting->value), floor ? "above" : "below", missed->id,
		    floor ? "highest" : "lowest", MHZ(floor ? missed->highest : missed->lowest),
		    suits_one ? ", so it will stay there" : "");
}

static int nothing_left(const struct plan *plan, const struct policy *policy)
{
	const struct setting *skip = config_find(&plan->config, KEY_SKIP_FREQS, ALL_POLICIES);
	bool limited = limit_setting(plan, policy, LIMIT_MIN) ||
		       limit_setting(plan, policy, LIMIT_MAX);

	return fail_at(skip ? skip->at : (struct origin){ "the module's skip_freqs" },
		       "skipping %s leaves policy%d no frequency%s; it has %s",
		       MHZ_LIST(&plan->skips), policy->id,
		       limited ? " within min_freq and max_freq" : "", MHZ_LIST(&policy->table));
}

int plan_check(const struct plan *plan, const struct policies *policies)
{
	for (size_t i = 0; i < plan->config.count; i++)
		if (plan->config.settings[i].key >= NR_TUNABLES &&
		    check_limit(plan, &plan->config.settings[i], policies))
			return EXIT_INPUT;
	for_each_policy(policy, policies)
		if (!leaves_a_frequency(plan, policy))
			return nothing_left(plan, policy);
	warn_of_idle_skips(plan, policies);
	return EXIT_OK;
}
