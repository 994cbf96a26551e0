/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_DOCTOR_H
#define SOEKRISCTL_DOCTOR_H

#include "cmd/doctor/exam.h"

/* Each finding is followed by its cure. A note is worth knowing, but not a fault. */
#define finding(...) print_remark(true, TEXT(__VA_ARGS__))
#define cure(...) print_paragraph(BOLD, "To do:", TEXT(__VA_ARGS__))
#define note(...) print_remark(false, TEXT(__VA_ARGS__))

void print_remark(bool is_finding, const char *text);

/* Stuck, slow, capped and hot clocks. */
void check_clocks(const struct visit *visit);

/* A driver or a governor that is set up badly. */
void check_setup(const struct visit *visit);

/* Others that have overwritten the governor or the limits, or are set up to. */
void check_rivals(const struct visit *visit);

/* Settings outside cpufreq that cost more than any governor saves. These are only notes. */
void note_savings(void);

#endif
