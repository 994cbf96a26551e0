/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_WATCH_H
#define SOEKRISCTL_WATCH_H

#include "txn/journal.h"

/* Reads the file that @owner and @name mean, as in struct change. Empty if it cannot be read. */
struct page watch_read(int owner, const char *name);

/*
 * These report their errors, and return an exit code. watch_policy() notes that the policy should
 * keep @governor and its present limits. To write a watched file without counting as somebody else,
 * call watch_pause() before the write and watch_policy() after it.
 */
int watch_tunable(const char *name);
int watch_policy(const struct policy *policy, const char *governor);
int watch_pause(const struct policy *policy, const char *name);

/* A watched file that somebody else has written, or NULL. A NULL @policy means every file. */
const struct change *watch_overruled(const struct policy *policy);

/* Drops from @undo the files that somebody else has written. Returns whether there are any. */
bool watch_concede(struct journal *undo);

/* Whether the files that another soekrisctl is watching are all still as it set them. */
bool watch_is_intact(void);

/* Loads the list of watched files that another soekrisctl has saved. */
void watch_resume(void);
void watch_end(void);

#endif
