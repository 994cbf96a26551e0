/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SINCE_H
#define SOEKRISCTL_SINCE_H

#include "system/policy.h"
#include "system/residency.h"

/* For the end of a transaction. It reports a failure, which harms only "status". */
void since_update(void);

/* @residency without the time before soekris was enabled; or itself, if that is not known. */
const struct residency *since_enabled(const struct policy *policy,
				      const struct residency *residency);

#endif
