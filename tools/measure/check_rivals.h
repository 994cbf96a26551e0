/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_CHECK_RIVALS_H
#define SOEKRISCTL_CHECK_RIVALS_H

#include "config/plan.h"
#include "measure/exam.h"

/* Others that have overwritten the governor or the limits, or are set up to. */
void check_rivals(const struct exam *exams, const struct policies *policies,
		  const struct plan *plan, const struct journal *state);

#endif
