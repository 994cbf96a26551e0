// SPDX-License-Identifier: GPL-2.0-only
/*
 * Noticing that somebody else has set a governor, a limit or a tunable during a transaction.
 *
 * Usually the value has changed. If they wrote the value that was already there, only the file's
 * mtime shows it. sysfs updates that when the file is opened with O_TRUNC, as by a shell or tee.
 */

#include <fcntl.h>

#include "system/module.h"
#include "txn/watch.h"
#include "util/file.h"

/* An entry's @before is the expected value, and its @after the mtime. Saved for txn.c's guard. */
static struct journal watched;

/* For a limit, reads the owner's request: scaling_*_freq would also show other drivers' caps. */
struct page watch_read(int owner, const char *name)
{
	if (owner == OWNER_TUNABLES)
		return tunable_read(name);
	if (!strcmp(name, GOVERNOR_FILE))
		return read_attr(POLICY_DIR "/" GOVERNOR_FILE, owner);
	return read_attr(POLICY_DIR "/" WRITERS_DIR "/%s_request", owner,
			 strcmp(name, limit_files[LIMIT_MIN]) ? "max" : "min");
}

/* The file's mtime as text; empty for a tunable. */
static struct brief read_time(int owner, const char *name)
{
	struct stat status;

	if (stat(TEXT(POLICY_DIR "/%s", owner, name), &status))
		return (struct brief){ "" };
	return brief_format("%lld.%ld", (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static void add(int owner, const char *name, const char *value)
{
	/* Until a time is set, sysfs makes up a new one whenever the inode has left the cache. */
	utimensat(AT_FDCWD, TEXT(POLICY_DIR "/%s", owner, name), NULL, 0);
	journal_record(&watched, owner, name, value, read_time(owner, name).text);
}

int watch_tunable(const char *name)
{
	add(OWNER_TUNABLES, name, tunable_read(name).text);
	return journal_save(&watched, JOURNAL_WATCH);
}

int watch_policy(const struct policy *policy, const char *governor)
{
	add(policy->id, GOVERNOR_FILE, governor);
	for (enum limit limit = 0; limit < NR_LIMITS; limit++) {
		const char *name = limit_files[limit];

		if (!journal_find(&watched, policy->id, name))
			add(policy->id, name, watch_read(policy->id, name).text);
	}
	return journal_save(&watched, JOURNAL_WATCH);
}

/* policy_write_limit() may write scaling_governor too, so that file's watch is always paused. */
int watch_pause(const struct policy *policy, const char *name)
{
	journal_drop(&watched, policy->id, name);
	journal_drop(&watched, policy->id, GOVERNOR_FILE);
	return journal_save(&watched, JOURNAL_WATCH);
}

/* An empty value is no change: the policy may be offline, or the module not loaded. */
static bool is_overruled(const struct change *file)
{
	struct page value = watch_read(file->owner, file->name);

	if (file->owner == OWNER_TUNABLES)
		return module_loaded() && strcmp(value.text, file->before);
	return (*value.text && *file->before && strcmp(value.text, file->before)) ||
	       strcmp(read_time(file->owner, file->name).text, file->after);
}

const struct change *watch_overruled(const struct policy *policy)
{
	for (const struct change *file = watched.first; file; file = file->next)
		if ((!policy || file->owner == policy->id) && is_overruled(file))
			return file;
	return NULL;
}

bool watch_concede(struct journal *undo)
{
	bool any = false;

	for (const struct change *file = watched.first; file; file = file->next) {
		if (is_overruled(file)) {
			journal_drop(undo, file->owner, file->name);
			any = true;
		}
	}
	return any;
}

bool watch_is_intact(void)
{
	bool intact;

	watch_resume();
	intact = !watch_overruled(NULL);
	journal_free(&watched);
	return intact;
}

void watch_resume(void)
{
	watched = journal_read(JOURNAL_WATCH);
}

void watch_end(void)
{
	journal_free(&watched);
	journal_save(&watched, JOURNAL_WATCH);
}
