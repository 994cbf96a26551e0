/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_WATCH_H
#define SOEKRISCTL_WATCH_H

#include "txn/journal.h"

/* A file has an @owner and a @name as in struct change. This is empty if it cannot be read. */
struct page watch_read(int owner, const char *name);

/*
 * These report their errors, and return an exit code. watch_policy() expects @governor, and
 * the present limits. Our own write to a file goes between watch_pause() and that.
 */
int watch_tunable(const char *name);
int watch_policy(const struct policy *policy, const char *governor);
int watch_pause(const struct policy *policy, const char *name);

/* A file of @policy, or of any owner for NULL, that somebody else has written; or NULL. */
const struct change *watch_overruled(const struct policy *policy);

/* Drops those files from @undo, and returns whether there are any. */
bool watch_concede(struct journal *undo);

/* Whether nothing is overruled in the watch that another process keeps. */
bool watch_is_intact(void);

/* Takes up the watch that another process has left. */
void watch_resume(void);
void watch_end(void);

#endif
