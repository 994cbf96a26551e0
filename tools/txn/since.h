/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SINCE_H
#define SOEKRISCTL_SINCE_H

#include "system/policy.h"
#include "system/residency.h"

/* For the end of a transaction. It reports a failure, which harms only "status". */
void since_update(void);

/* Takes the time before soekris was enabled out of @residency, if that is known. */
bool since_enabled(const struct policy *policy, struct residency *residency);

#endif
