/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_CHECK_CLOCK_H
#define SOEKRISCTL_CHECK_CLOCK_H

#include "measure/exam.h"

/* Stuck, slow, capped and hot clocks. @skips are the frequencies that were not timed. */
void check_clocks(const struct exam *exams, const struct policies *policies,
		  const struct freqs *skips);

#endif
