/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_LIMITS_H
#define SOEKRISCTL_LIMITS_H

#include "txn/txn.h"

int txn_remember_max(struct policy *policy, const struct freqs *skips, bool *capped);
int txn_limit(struct policy *policy, enum limit limit, unsigned int khz);

#endif
