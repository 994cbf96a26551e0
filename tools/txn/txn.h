/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_TXN_H
#define SOEKRISCTL_TXN_H

#include "system/residency.h"
#include "txn/journal.h"

/*
 * A transaction: every change goes through here, and is undone unless it is committed, however the
 * program ends. There is one at a time on the machine. A change that cannot be undone stays in the
 * journal and is called "owed": every later transaction tries again to undo it. Functions that
 * return int report their errors, and return an exit code.
 */
int txn_begin(void);
int txn_commit(int code);
int txn_rollback(int code);

/*
 * Begins a transaction that only measures, and will be rolled back. It gives way: if another
 * process calls txn_begin(), interrupted() becomes true in this one.
 */
int txn_begin_measuring(void);

/* For a command that changes nothing: warns of changes that earlier runs could not undo. */
void txn_tell_owed(void);

/* This transaction's changes, with those still owed; and what earlier runs of "enable" did. */
const struct journal *txn_changes(void);
const struct journal *txn_state(void);

int txn_refresh(struct policy *policy);
int txn_record(int owner, const char *name, const char *before);
void txn_forget(int owner, const char *name);

int txn_load(const char *module, struct page *said);
int txn_tunable(const char *name, const char *value);
int txn_skips(const struct freqs *skips);
int txn_remember_governor(struct policy *policy);
int txn_governor(struct policy *policy, const char *governor);

int txn_find_requests(struct policy *policy);
int txn_remember_limit(struct policy *policy, enum limit limit);
int txn_limit(struct policy *policy, enum limit limit, unsigned int khz);

/* since.c. Called as a transaction ends. A failure is reported, and affects only "status". */
void since_update(void);

/* Takes the time before soekris was enabled out of @residency, if that is known. */
bool since_enabled(const struct policy *policy, struct residency *residency);

#endif
