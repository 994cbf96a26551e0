/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_JOURNAL_H
#define SOEKRISCTL_JOURNAL_H

#include "system/policy.h"

/* The owner of a change is a policy's number, or one of these. */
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
	bool owed; /* an earlier run failed to undo it; this flag is not saved in the file */
	struct change *next;
};

struct journal {
	struct change *first;
};

/* The files under /run: what "enable" replaced, what is yet to be undone, what watch.c expects. */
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

/* On failure it reports the error, and returns an empty journal. */
struct journal journal_read(const char *file);

/* These report their errors, and return an exit code. */
int journal_load(struct journal *journal, const char *file);
int journal_save(const struct journal *journal, const char *file);
int journal_lock(bool urgent);

void journal_offer_lock(void);
bool journal_lock_is_offered(void);
bool journal_is_locked(void);
void journal_unlock(void);

/* restore.c. restore_all() drops each entry that is restored, or whose policy or module is gone. */
void restore_all(struct journal *journal);
void restore_governor_settings(const struct journal *journal, int policy);

/*
 * Warns of the entries that restore_all() could not restore, a line for each owner. Those that an
 * earlier run left are included only if @all is set. Returns whether it printed anything.
 */
bool restore_tell_owed(const struct journal *journal, bool all);

/* Whether the entry belongs to a policy that has no CPU online, and so cannot be written. */
bool restore_must_wait(const struct change *change);

#endif
