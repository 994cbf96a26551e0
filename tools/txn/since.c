// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel counts time at each frequency from boot, and other programs read that count too. So it
 * is never reset. Its value when soekris was enabled is kept under /run, to be subtracted.
 */

#include "txn/txn.h"
#include "util/file.h"

/* An entry's @before is the text of time_in_state, and its @after is from read_start(). */
#define JOURNAL_SINCE "since"
#define ENTRY "time_in_state"

/* The inode number of policyN/soekris, which is new each time that soekris is selected. */
static struct brief read_start(const struct policy *policy)
{
	struct stat status;

	if (stat(TEXT(POLICY_DIR "/" GOVERNOR, policy->id), &status))
		return (struct brief){ "" };
	return brief_format("%u", (unsigned int)status.st_ino);
}

void since_update(void)
{
	__cleanup(journal_free) struct journal state = journal_read(JOURNAL_STATE);
	__cleanup(journal_free) struct journal old = journal_read(JOURNAL_SINCE), marks = { NULL };
	__freed struct policies *policies = policies_read();

	for_each_policy(policy, policies) {
		const struct change *mark = journal_find(&old, policy->id, ENTRY);
		struct page count = read_attr(RESIDENCY_FILE, policy->id);
		struct brief start = read_start(policy);

		if (!journal_find(&state, policy->id, GOVERNOR_FILE) || !*start.text ||
		    !*count.text)
			continue;
		replace_char(count.text, '\n', ' ');
		journal_record(&marks, policy->id, ENTRY,
			       mark && !strcmp(mark->after, start.text) ? mark->before : count.text,
			       start.text);
	}
	journal_save(&marks, JOURNAL_SINCE);
}

bool since_enabled(const struct policy *policy, struct residency *residency)
{
	__cleanup(journal_free) struct journal marks = journal_read(JOURNAL_SINCE);
	const struct change *mark = journal_find(&marks, policy->id, ENTRY);
	struct residency before;

	if (!mark || !policy_runs_soekris(policy) || !residency->freqs.count)
		return false;
	before = residency_parse(mark->before);
	return residency_subtract(residency, &before);
}
