// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel counts time at each frequency from boot, and others read that count too.
 * So it is never reset: what it stood at when soekris was enabled is kept under /run.
 */

#include "txn/journal.h"
#include "txn/since.h"
#include "util/file.h"

/* An entry has the count as its @before, and soekris's start as its @after. */
#define JOURNAL_SINCE "since"
#define ENTRY "time_in_state"

/* Tells one start of soekris from the next, as sysfs numbers each new directory anew. */
static char *read_start(const struct policy *policy)
{
	const struct stat *status = file_status(xasprintf(POLICY_DIR "/" GOVERNOR, policy->id));

	return status ? uint_format(status->st_ino) : NULL;
}

void since_update(void)
{
	struct journal *state = journal_read(JOURNAL_STATE), *old = journal_read(JOURNAL_SINCE);
	struct journal *marks = NEW(struct journal);
	struct policies *policies = policies_read();

	for_each_policy(policy, policies) {
		const struct change *mark = journal_find(old, policy->id, ENTRY);
		char *start = read_start(policy), *count = read_attr(RESIDENCY_FILE, policy->id);

		if (!journal_find(state, policy->id, GOVERNOR_FILE) || !start || !*count)
			continue;
		replace_char(count, '\n', ' ');
		journal_record(marks, policy->id, ENTRY,
			       mark && !strcmp(mark->after, start) ? mark->before : count, start);
	}
	journal_save(marks, JOURNAL_SINCE);
}

const struct residency *since_enabled(const struct policy *policy,
				      const struct residency *residency)
{
	const struct change *mark = journal_find(journal_read(JOURNAL_SINCE), policy->id, ENTRY);

	if (!mark || !policy_runs_soekris(policy) || !residency->freqs->count)
		return residency;
	return residency_subtract(residency, residency_parse(mark->before));
}
