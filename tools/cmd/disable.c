// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl disable */

#include "cmd/command.h"
#include "system/machine.h"
#include "system/module.h"
#include "txn/restore.h"
#include "txn/txn.h"
#include "util/file.h"
#include "util/output.h"

/* Loads it if need be: a governor that is not loaded is not listed. */
static bool can_run(const struct policy *policy, const char *governor)
{
	__freed char *module = xasprintf("cpufreq_%s", governor);

	if (!*governor || !strcmp(governor, GOVERNOR))
		return false;
	if (!policy_offers(policy, governor))
		free(module_load(module));
	return policy_offers(policy, governor);
}

/* For a policy whose earlier governor is unknown or gone: the kernel's default. */
static const char *substitute(const struct policy *policy)
{
	static const char *const usual[] = { "schedutil", "ondemand", "performance" };
	static char preferred[NAME_SIZE];

	read_attr(preferred, sizeof(preferred), "/sys/module/cpufreq/parameters/default_governor");
	if (can_run(policy, preferred))
		return preferred;
	for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
		if (policy_offers(policy, usual[i]))
			return usual[i];
	return "performance";
}

static void forget_governor(struct journal *state, int policy)
{
	for (struct change *change = state->first, *next; change; change = next) {
		next = change->next;
		if (change->owner == policy &&
		    (is_governor_setting(change) || !strcmp(change->name, GOVERNOR_FILE)))
			journal_drop(state, change);
	}
}

static void choose_governor(struct journal *state, const struct policy *policy)
{
	const struct change *first = journal_find(state, policy->id, GOVERNOR_FILE);

	if (strcmp(policy->governor, GOVERNOR)) {
		/* Somebody has chosen another since, and that choice stands. */
		if (first && strcmp(first->before, policy->governor))
			warn_user("policy%d was switched to %s after 'enable', and stays on it",
				  policy->id, policy->governor);
		forget_governor(state, policy->id);
	} else if (!first || !can_run(policy, first->before)) {
		const char *governor = substitute(policy);

		warn_user("policy%d's earlier governor is %s, so it gets %s", policy->id,
			  first && strcmp(first->before, GOVERNOR) ? "gone" : "not known",
			  governor);
		forget_governor(state, policy->id);
		journal_record(state, policy->id, GOVERNOR_FILE, governor, GOVERNOR);
	}
}

/* An offline policy cannot be written, and comes back with soekris: keep its entries. */
static void keep_only_offline(struct journal *state, const struct policies *policies)
{
	for (struct change *change = state->first, *next; change; change = next) {
		next = change->next;
		if (change->owner < 0 || policies_find(policies, change->owner) ||
		    !exists(POLICY_DIR, change->owner))
			journal_drop(state, change);
		else if (!strcmp(change->name, GOVERNOR_FILE))
			warn_user("policy%d is offline; run this again once it is online",
				  change->owner);
	}
}

static int restore(struct journal *state, struct policies *policies)
{
	for_each_policy(policy, policies)
		choose_governor(state, policy);
	/* After a failure the file stays, for another try. */
	if (!restore_all(state))
		return EXIT_FAILED;
	keep_only_offline(state, policies);
	for_each_policy(policy, policies) {
		policy_refresh(policy);
		print_line("policy%d: %s, %s to %s MHz", policy->id, policy->governor,
			   MHZ(policy->limit[LIMIT_MIN]), MHZ(policy->limit[LIMIT_MAX]));
	}
	return journal_save(state, JOURNAL_STATE);
}

static int cmd_disable(char **operands)
{
	struct journal state = { 0 };
	struct policies policies;
	int code;

	code = require_root("disable");
	if (!code)
		code = txn_begin();
	if (code)
		return code;

	policies_read(&policies);
	journal_load(&state, JOURNAL_STATE);
	if (state.first || policies_run(&policies, GOVERNOR))
		code = restore(&state, &policies);
	else
		print_line(GOVERNOR " is not enabled, so there is nothing to undo.");
	journal_free(&state);
	policies_free(&policies);
	return txn_commit(code);
}

const struct command disable_command = {
	.name = "disable",
	.run = cmd_disable,
	.synopsis = "",
	.summary = "go back to the earlier governor and limits",
	.about = "Undoes what 'enable' has done since boot. The module stays loaded.\n",
	.examples = "  soekrisctl disable\n",
};
