/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_JOURNAL_H
#define SOEKRISCTL_JOURNAL_H

#include "system/policy.h"

/* What a change belongs to, if not to a policy. */
#define OWNER_TUNABLES (-1)
#define OWNER_LOADED (-2)

/*
 * One thing that was changed. @name is a tunable of soekris, a module that was
 * loaded, or for a policy: scaling_governor, a limit's file, or a setting of the
 * earlier governor, as a path from the cpufreq directory.
 */
struct change {
	int owner;
	char *name;
	char *before;
	char *after;
	bool owed; /* by an earlier run; this is not saved */
	struct change *next;
};

struct journal {
	struct change *first;
};

/* The files under /run: what "enable" replaced, what is yet to be undone, and watch.c's. */
#define JOURNAL_STATE "state"
#define JOURNAL_UNDO "undo"
#define JOURNAL_WATCH "watch"

struct change *journal_find(const struct journal *journal, int owner, const char *name);
void journal_record(struct journal *journal, int owner, const char *name, const char *before,
		    const char *after);
bool journal_limit(const struct journal *journal, int policy, enum limit limit, unsigned int *khz);
void journal_drop(struct journal *journal, int owner, const char *name);
void journal_drop_if(struct journal *journal, bool (*test)(const struct change *, const void *),
		     const void *data);
void journal_free(struct journal *journal);
bool is_governor_setting(const struct change *change);

void journal_parse(struct journal *journal, char *text);
struct page journal_path(const char *file);

/* It reports a failure, and is then empty. */
struct journal journal_read(const char *file);

/* These report their errors, and return an exit code. */
int journal_load(struct journal *journal, const char *file);
int journal_save(const struct journal *journal, const char *file);
int journal_lock(bool urgent);

void journal_offer_lock(void);
bool journal_lock_is_offered(void);
bool journal_is_locked(void);
void journal_unlock(void);

/* restore.c. It drops each entry that it has restored and read back, or whose subject is gone. */
void restore_all(struct journal *journal);
void restore_governor_settings(const struct journal *journal, int policy);

/*
 * Says what restore_all() has left, a line for each policy, leaving out what an earlier
 * run owes unless @all is set. Returns whether it said anything.
 */
bool restore_tell_owed(const struct journal *journal, bool all);

/* Whether the entry is a policy's that has no CPU online, and so cannot be written. */
bool restore_must_wait(const struct change *change);

#endif
