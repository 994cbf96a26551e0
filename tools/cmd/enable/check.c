// SPDX-License-Identifier: GPL-2.0-only
/* Whether this machine can do what the plan asks, and where that may surprise the owner. */

#include "cmd/enable/enable.h"

/* A limit this close to an entry was probably meant to be that entry. */
#define NEAR_PERCENT 5

static void warn_of_idle_skips(const struct plan *plan, const struct policies *policies)
{
	const struct setting *setting = plan_setting(plan, KEY_SKIP_FREQS);
	struct freqs matched = { 0 }, offered = { 0 };

	if (!setting)
		return;
	for_each_policy(policy, policies) {
		struct freqs skipped = policy_skipped(policy, &plan->skips);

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

	return tell(suits_one ? WARNING : EXIT_INPUT, setting->at,
		    "%s (%s MHz) is %s policy%d's %s frequency, %s MHz%s", key_names[setting->key],
		    MHZ(setting->value), floor ? "above" : "below", missed->id,
		    floor ? "highest" : "lowest", MHZ(floor ? missed->highest : missed->lowest),
		    suits_one ? ", so it will stay there" : "");
}

static int nothing_left(const struct plan *plan, const struct policy *policy)
{
	const struct setting *skip = plan_setting(plan, KEY_SKIP_FREQS);
	bool limited = config_limit(&plan->config, KEY_MIN_FREQ, policy->id) ||
		       config_limit(&plan->config, KEY_MAX_FREQ, policy->id);

	return fail_at(skip ? skip->at : (struct origin){ "the module's skip_freqs" },
		       "skipping %s leaves policy%d no frequency%s; it has %s",
		       MHZ_LIST(&plan->skips), policy->id,
		       limited ? " within min_freq and max_freq" : "", MHZ_LIST(&policy->table));
}

/* The entry just outside the limit, if that is near it, and nearer than the one inside; or 0. */
static unsigned int just_missed(const struct policy *policy, enum limit limit, unsigned int khz)
{
	int inside = policy_resolve(policy, limit, khz) - khz;
	int outside = policy_resolve(policy, !limit, khz) - khz;

	if (abs(outside) >= abs(inside) || abs(outside) > (int)(khz / 100 * NEAR_PERCENT))
		return 0;
	return khz + outside;
}

static void warn_of_near_misses(const struct plan *plan, const struct policies *policies,
				enum limit limit)
{
	struct freqs told = { 0 }, usable;

	for_each_policy(policy, policies) {
		const struct setting *setting = config_limit(&plan->config, KEY_MIN_FREQ + limit,
							     policy->id);
		unsigned int limits[NR_LIMITS] = { 0, NO_LIMIT_KHZ };
		unsigned int missed = setting ? just_missed(policy, limit, setting->value) : 0;

		/* Policies with the same table need one warning. */
		if (!missed || freqs_has(&plan->skips, missed) || freqs_has(&told, missed))
			continue;
		freqs_add(&told, missed);
		limits[limit] = setting->value;
		usable = policy_usable(policy, limits, &plan->skips);
		warn_at(setting->at,
			"%s MHz just misses %s MHz, so policy%d %s at %s MHz; did you mean %sMHz?",
			MHZ(setting->value), MHZ(missed), policy->id,
			limit == LIMIT_MIN ? "starts" : "stops",
			MHZ(limit == LIMIT_MIN ? usable.khz[0] : freqs_top(&usable)), MHZ(missed));
	}
}

int plan_check(const struct plan *plan, const struct policies *policies)
{
	for (size_t i = 0; i < plan->config.count; i++)
		if (plan->config.settings[i].key >= NR_TUNABLES &&
		    check_limit(plan, &plan->config.settings[i], policies))
			return EXIT_INPUT;
	for_each_policy(policy, policies)
		if (!plan_leaves_a_frequency(plan, policy))
			return nothing_left(plan, policy);
	warn_of_idle_skips(plan, policies);
	warn_of_near_misses(plan, policies, LIMIT_MIN);
	warn_of_near_misses(plan, policies, LIMIT_MAX);
	return EXIT_OK;
}
