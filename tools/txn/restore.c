// SPDX-License-Identifier: GPL-2.0-only
/* Putting back what a journal remembers, without passing through a skipped frequency. */

#include "system/module.h"
#include "txn/restore.h"
#include "util/file.h"
#include "util/output.h"

/* A governor forgets its settings when the last policy leaves it. */
void restore_governor_settings(const struct journal *journal, int policy)
{
	const struct change *change;
	char now[NAME_SIZE];

	/* Twice, as some are checked against each other: conservative's two thresholds. */
	for (int pass = 0; pass < 2; pass++) {
		for (change = journal->first; change; change = change->next) {
			if (change->owner != policy || !is_governor_setting(change))
				continue;
			read_attr(now, sizeof(now), CPUFREQ_DIR "/%s", change->name);
			if (strcmp(now, change->before))
				write_attr(change->before, CPUFREQ_DIR "/%s", change->name);
		}
	}
}

static bool restore_governor(const struct journal *journal, struct policy *policy)
{
	const struct change *change = journal_find(journal, policy->id, GOVERNOR_FILE);

	if (!change)
		return true;
	if (strcmp(policy->governor, change->before))
		policy_write_governor(policy, change->before);
	if (strcmp(policy->governor, change->before)) {
		fail(EXIT_FAILED, "policy%d cannot go back to %s, and runs %s", policy->id,
		     change->before, policy->governor);
		return false;
	}
	return true;
}

static bool restore_limits(const struct journal *journal, struct policy *policy)
{
	bool done = true;

	/* The floor first: left high, it would drag the clock up as the ceiling lifts. */
	for (enum limit limit = 0; limit < NR_LIMITS; limit++) {
		const struct change *change = journal_find(journal, policy->id, limit_files[limit]);
		unsigned int khz;
		int err;

		if (!change || !parse_uint(change->before, &khz))
			continue;
		err = policy_write_limit(policy, limit, khz);
		if (err) {
			fail(EXIT_FAILED, "cannot restore policy%d's %s: %s", policy->id,
			     change->name, strerror(-err));
			done = false;
		}
	}
	return done;
}

static bool restore_policy(const struct journal *journal, struct policy *policy)
{
	/* Widen the limits under soekris where possible, as it alone heeds the skips. */
	bool limits_first = !strcmp(policy->governor, GOVERNOR);
	bool done = true;

	if (limits_first)
		done &= restore_limits(journal, policy);
	done &= restore_governor(journal, policy);
	if (!limits_first)
		done &= restore_limits(journal, policy);
	restore_governor_settings(journal, policy->id);
	return done;
}

/* While the rest changes, skip what either list skips. The module may refuse that. */
static void skip_both(const struct journal *journal)
{
	const struct change *change = journal_find(journal, OWNER_TUNABLES, "skip_freqs");
	struct freqs skips;

	if (!change || !*change->before)
		return;
	module_skips(&skips);
	freqs_from_sysfs(&skips, change->before);
	module_write_skips(&skips);
}

static bool restore_tunable(const struct change *change)
{
	char now[ATTR_SIZE];
	int err;

	if (!tunable_read(change->name, now, sizeof(now)) || !strcmp(now, change->before))
		return true;
	err = tunable_write(change->name, change->before);
	if (err)
		fail(EXIT_FAILED, "cannot restore %s: %s", change->name, strerror(-err));
	return !err;
}

/* Goes on after a failure, and reports each. Offline policies are passed over. */
bool restore_all(const struct journal *journal)
{
	const struct change *change;
	struct policies policies;
	bool done = true;

	policies_read(&policies);
	skip_both(journal);
	for_each_policy(policy, &policies)
		done &= restore_policy(journal, policy);
	policies_free(&policies);

	for (change = journal->first; change; change = change->next)
		if (change->owner == OWNER_TUNABLES)
			done &= restore_tunable(change);
	for (change = journal->first; change; change = change->next)
		if (change->owner == OWNER_LOADED)
			module_unload(change->name);
	return done;
}
