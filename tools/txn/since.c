// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel counts time at each frequency from boot, and others read that count too.
 * So it is never reset: what it stood at when soekris was enabled is kept under /run.
 */

#include <sys/stat.h>

#include "txn/journal.h"
#include "txn/since.h"
#include "util/file.h"

/* An entry has the count as its @before, and soekris's start as its @after. */
#define JOURNAL_SINCE "since"
#define ENTRY "time_in_state"

/* Tells one start of soekris from the next, as sysfs numbers each new directory anew. */
static bool read_start(const struct policy *policy, struct number_text *start)
{
	__freed char *path = xasprintf(POLICY_DIR "/" GOVERNOR, policy->id);
	struct stat status;

	if (stat(path, &status))
		return false;
	*start = uint_format(status.st_ino);
	return true;
}

void since_update(void)
{
	struct journal state = { 0 }, old = { 0 }, marks = { 0 };
	struct policies policies;

	policies_read(&policies);
	journal_load(&state, JOURNAL_STATE);
	journal_load(&old, JOURNAL_SINCE);
	for_each_policy(policy, &policies) {
		const struct change *mark = journal_find(&old, policy->id, ENTRY);
		struct number_text start;
		char count[ATTR_SIZE];

		if (!journal_find(&state, policy->id, GOVERNOR_FILE) ||
		    !read_start(policy, &start) ||
		    !read_attr(count, sizeof(count), RESIDENCY_FILE, policy->id))
			continue;
		for (char *end = count; (end = strchr(end, '\n'));)
			*end = ' ';
		journal_record(&marks, policy->id, ENTRY,
			       mark && !strcmp(mark->after, start.text) ? mark->before : count,
			       start.text);
	}
	journal_save(&marks, JOURNAL_SINCE);
	journal_free(&marks);
	journal_free(&old);
	journal_free(&state);
	policies_free(&policies);
}

bool since_enabled(const struct policy *policy, struct residency *residency)
{
	struct journal marks = { 0 };
	const struct change *mark;
	struct residency before;
	bool known;

	journal_load(&marks, JOURNAL_SINCE);
	mark = journal_find(&marks, policy->id, ENTRY);
	known = mark && !strcmp(policy->governor, GOVERNOR) &&
		residency_parse(&before, mark->before) && residency_subtract(residency, &before);
	journal_free(&marks);
	return known;
}
