/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RESTORE_H
#define SOEKRISCTL_RESTORE_H

#include "txn/journal.h"

/* Drops each entry that it has restored and read back, or whose subject is gone. */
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
