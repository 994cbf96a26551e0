/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_WATCH_H
#define SOEKRISCTL_WATCH_H

#include "txn/journal.h"

/* A file has an @owner and a @name as in struct change. This is empty if it cannot be read. */
struct page watch_read(int owner, const char *name);

/*
 * watch_add() expects the file to keep @value, or with NULL what it has now. A write of our
 * own goes between watch_remove() and watch_add(). Both report errors, and return an exit code.
 */
int watch_add(int owner, const char *name, const char *value);
int watch_remove(int owner, const char *name);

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
