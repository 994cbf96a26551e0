// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl disable */

#include "cmd/command.h"
#include "system/machine.h"
#include "system/module.h"
#include "txn/txn.h"
#include "util/file.h"
#include "util/output.h"

/* Loads it if need be: a governor that is not loaded is not listed. */
static bool can_run(const struct policy *policy, const char *governor)
{
	if (!*governor || !strcmp(governor, GOVERNOR))
		return false;
	if (!policy_offers(policy, governor))
		module_load(TEXT("cpufreq_%s", governor));
	return policy_offers(policy, governor);
}

/* For a policy whose earlier governor is unknown or gone: the kernel's default. */
static struct page substitute(const struct policy *policy)
{
	static const char *const usual[] = { "schedutil", "ondemand", "performance" };
	struct page preferred = read_attr("/sys/module/cpufreq/parameters/default_governor");

	if (can_run(policy, preferred.text))
		return preferred;
	for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
		if (policy_offers(policy, usual[i]))
			return page_format("%s", usual[i]);
	return page_format("performance");
}

static bool is_governors(const struct change *change, const void *policy)
{
	return change->owner == ((const struct policy *)policy)->id &&
	       (is_governor_setting(change) || !strcmp(change->name, GOVERNOR_FILE));
}

static void choose_governor(struct journal *state, const struct policy *policy)
{
	const struct change *first = journal_find(state, policy->id, GOVERNOR_FILE);
	const struct change *owed = journal_find(txn_changes(), policy->id, GOVERNOR_FILE);

	if (strcmp(owed ? owed->before : policy->governor, GOVERNOR)) {
		/* Somebody has chosen another since, and that choice stands. */
		if (first && strcmp(first->before, policy->governor))
			warn_user("policy%d was switched to %s after 'enable', and stays on it",
				  policy->id, policy->governor);
		journal_drop_if(state, is_governors, policy);
	} else if (!first || !can_run(policy, first->before)) {
		struct page governor = substitute(policy);

		warn_user("policy%d's earlier governor is %s, so it gets %s", policy->id,
			  first && strcmp(first->before, GOVERNOR) ? "gone" : "not known",
			  governor.text);
		journal_drop_if(state, is_governors, policy);
		journal_record(state, policy->id, GOVERNOR_FILE, governor.text, GOVERNOR);
	}
}

/* What is left stays in the file. An offline policy is no failure: it only has to wait. */
static int restore(struct journal *state, struct policies *policies)
{
	int code = EXIT_OK;

	for_each_policy(policy, policies)
		choose_governor(state, policy);
	restore_all(state);
	for (const struct change *change = txn_state()->first; change; change = change->next)
		if (!journal_find(state, change->owner, change->name))
			txn_forget(change->owner, change->name);
	for (const struct change *change = state->first; change; change = change->next)
		if (!restore_must_wait(change))
			code = EXIT_FAILED;

	for_each_policy(policy, policies) {
		policy_refresh(policy);
		print_line("policy%d: %s, %s to %s MHz", policy->id, policy->governor,
			   MHZ(policy->limit[LIMIT_MIN]), MHZ(policy->limit[LIMIT_MAX]));
	}
	if (restore_tell_owed(state, true))
		note_user("run 'soekrisctl disable' again%s",
			  code ? "; dmesg may say what is wrong" : " once it is online");
	return journal_save(state, JOURNAL_STATE) ?: code;
}

static int cmd_disable(char **operands)
{
	__cleanup(journal_free) struct journal state = { NULL };
	__freed struct policies *policies = NULL;
	int code;

	report_begin();
	code = require_root("disable") ?: txn_begin();
	if (code)
		return code;

	policies = policies_read();
	state = journal_read(JOURNAL_STATE);
	if (state.first || policies_run_soekris(policies))
		code = restore(&state, policies);
	else
		print_line(GOVERNOR " is not enabled, so there is nothing to undo.");
	report_end();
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
