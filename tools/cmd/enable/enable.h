/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_ENABLE_H
#define SOEKRISCTL_ENABLE_H

#include "config/plan.h"

#define POLL_MS 100

struct enable {
	struct plan plan;
	struct policies *policies;
	struct journal state; /* what "disable" will find, if all goes well */
};

/* These report their errors, and return an exit code. The second needs a transaction. */
int plan_check(const struct plan *plan, const struct policies *policies);
int enable_apply(struct enable *enable);

void enable_report(const struct enable *enable, bool saved);

#endif
