/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RESTORE_H
#define SOEKRISCTL_RESTORE_H

#include "txn/journal.h"

bool restore_all(const struct journal *journal);
void restore_governor_settings(const struct journal *journal, int policy);

#endif
