// SPDX-License-Identifier: GPL-2.0-only
/* Putting back what a journal remembers, without passing through a skipped frequency. */

#include "system/module.h"
#include "txn/journal.h"
#include "util/file.h"
#include "util/output.h"

static struct page setting_path(const struct change *change)
{
	return page_format(CPUFREQ_DIR "/%s", change->name);
}

/* A governor forgets its settings when the last policy leaves it. */
void restore_governor_settings(const struct journal *journal, int policy)
{
	/* Twice, as some are checked against each other: conservative's two thresholds. */
	for (int pass = 0; pass < 2; pass++) {
		for (const struct change *change = journal->first; change; change = change->next) {
			if (change->owner != policy || !is_governor_setting(change))
				continue;
			if (strcmp(read_attr("%s", setting_path(change).text).text, change->before))
				write_attr(change->before, setting_path(change).text);
		}
	}
}

/* A policy, and what became of the writes to it. */
struct attempt {
	struct policy *policy;
	const struct journal *journal;
	bool refused[NR_LIMITS];
};

/* The lower limit goes first: left high, it would drag the clock up as the upper one lifts. */
static void write_limits(struct attempt *attempt)
{
	unsigned int khz;

	for (enum limit limit = 0; limit < NR_LIMITS; limit++)
		if (journal_limit(attempt->journal, attempt->policy->id, limit, &khz))
			attempt->refused[limit] = policy_write_limit(attempt->policy, limit, khz);
}

/* Without the module only the tightest request shows, so a tighter limit counts as restored. */
static bool limit_is_back(const struct attempt *attempt, enum limit limit, unsigned int khz)
{
	const struct policy *policy = attempt->policy;
	unsigned int wanted = policy_resolve(policy, limit, khz);
	unsigned int own = policy_own(policy, limit);

	if (policy->requests_known)
		return own == wanted;
	if (attempt->refused[limit] || !policy->limit[limit])
		return false;
	if (limit == LIMIT_MAX)
		return own <= wanted;
	/* The ceiling holds the floor down. */
	return own >= wanted || own >= policy->limit[LIMIT_MAX];
}

static bool setting_is_back(const struct attempt *attempt, const struct change *change)
{
	const struct change *governor = journal_find(attempt->journal, change->owner,
						     GOVERNOR_FILE);
	struct page now;

	if (governor && strcmp(governor->before, attempt->policy->governor))
		return false;
	/* A setting that is gone, as the owner has chosen another governor, counts as restored. */
	return !try_attr(setting_path(change).text, &now) || !strcmp(now.text, "<unsupported>") ||
	       !strcmp(now.text, change->before);
}

static bool is_back(const struct change *change, const void *data)
{
	const struct attempt *attempt = data;
	unsigned int khz;

	if (change->owner != attempt->policy->id)
		return false;
	if (!strcmp(change->name, GOVERNOR_FILE))
		return !strcmp(attempt->policy->governor, change->before);
	if (is_governor_setting(change))
		return setting_is_back(attempt, change);
	for (enum limit limit = 0; limit < NR_LIMITS; limit++)
		if (!strcmp(change->name, limit_files[limit]) && parse_uint(change->before, &khz))
			return limit_is_back(attempt, limit, khz);
	return true;
}

static void restore_policy(struct journal *journal, struct policy *policy)
{
	const struct change *governor = journal_find(journal, policy->id, GOVERNOR_FILE);
	struct attempt attempt = { policy, journal };
	/* Widen the limits under soekris where possible, as it alone heeds the skips. */
	bool limits_first = policy_runs_soekris(policy);

	if (limits_first)
		write_limits(&attempt);
	if (governor && strcmp(policy->governor, governor->before))
		policy_write_governor(policy, governor->before);
	if (!limits_first)
		write_limits(&attempt);
	restore_governor_settings(journal, policy->id);

	/* Its last CPU may have gone offline meanwhile, and then nothing reads back. */
	if (policy_refresh(policy))
		journal_drop_if(journal, is_back, &attempt);
}

/* While restoring, skip both the old and the present skip list. The module may refuse that. */
static void skip_both(const struct journal *journal)
{
	const struct change *change = journal_find(journal, OWNER_TUNABLES, "skip_freqs");
	struct freqs skips, before;

	if (!change || !*change->before)
		return;
	skips = module_skips();
	before = freqs_from_sysfs(change->before);
	freqs_merge(&skips, &before);
	tunable_write(change->name, freqs_to_sysfs(&skips).text);
}

static bool tunable_differs(const struct change *change)
{
	return tunable_exists(change->name) &&
	       strcmp(tunable_read(change->name).text, change->before);
}

/* Restores a tunable. Returns true if the entry is restored, or its module or policy is gone. */
static bool restore_other(const struct change *change, const void *unused)
{
	if (change->owner != OWNER_TUNABLES)
		return change->owner >= 0 && !exists(POLICY_DIR, change->owner);
	if (tunable_differs(change))
		tunable_write(change->name, change->before);
	return !tunable_differs(change);
}

/*
 * Unloads a module, and returns whether to drop its entry. If the module is in use, the entry is
 * kept for another try only while some policy is still to be restored.
 */
static bool unload(const struct change *change, const void *journal)
{
	const struct change *other = ((const struct journal *)journal)->first;

	if (change->owner != OWNER_LOADED)
		return false;
	module_unload(change->name);
	while (other && other->owner < 0)
		other = other->next;
	return !other || !exists("/sys/module/%s", change->name);
}

void restore_all(struct journal *journal)
{
	__freed struct policies *policies = policies_read();

	skip_both(journal);
	for_each_policy(policy, policies)
		restore_policy(journal, policy);
	journal_drop_if(journal, restore_other, NULL);
	journal_drop_if(journal, unload, journal);
}

bool restore_must_wait(const struct change *change)
{
	return change->owner >= 0 && read_number(POLICY_DIR "/scaling_max_freq", change->owner) < 0;
}

static bool is_told(const struct change *change, bool all)
{
	return change->owner != OWNER_LOADED && (all || !change->owed);
}

/* Prints one warning for all of an owner's entries, and only if @first is the first of them. */
static bool tell_owner(const struct journal *journal, const struct change *first, bool all)
{
	__freed char *list = NULL;
	bool governor = journal_find(journal, first->owner, GOVERNOR_FILE);
	bool reached = false;

	for (const struct change *change = journal->first; change; change = change->next) {
		reached |= change == first;
		if (change->owner != first->owner || !is_told(change, all))
			continue;
		if (!reached)
			return false;
		/* If the governor itself is listed, its settings are left out. */
		if (!governor || !is_governor_setting(change))
			append(&list, "%s%s=%s", list ? ", " : "", change->name, change->before);
	}
	if (!list)
		return false;
	if (first->owner < 0)
		warn_user("the module would not go back, and is still owed %s", list);
	else
		warn_user("policy%d %s, and is still owed %s", first->owner,
			  restore_must_wait(first) ? "is offline" : "would not go back", list);
	return true;
}

bool restore_tell_owed(const struct journal *journal, bool all)
{
	bool told = false;

	for (const struct change *change = journal->first; change; change = change->next)
		told |= is_told(change, all) && tell_owner(journal, change, all);
	return told;
}
