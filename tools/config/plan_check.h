/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_PLAN_CHECK_H
#define SOEKRISCTL_PLAN_CHECK_H

#include "config/plan.h"

/* These report their errors, and return an exit code. */
int plan_check_module(const struct plan *plan);
int plan_check(const struct plan *plan, const struct policies *policies);

/* Once the plan is in force. */
void plan_warn_of_unskipped(const struct plan *plan, const struct policies *policies);

#endif
