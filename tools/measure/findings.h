/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_FINDINGS_H
#define SOEKRISCTL_FINDINGS_H

#include "util/util.h"

/* Each finding is followed by its cure. A note is worth knowing, but not a fault. */
#define finding(...) print_finding(xasprintf(__VA_ARGS__))
#define cure(...) print_cure(xasprintf(__VA_ARGS__))
#define note(...) print_note(xasprintf(__VA_ARGS__))

void print_finding(const char *text);
void print_cure(const char *text);
void print_note(const char *text);

unsigned int findings_so_far(void);

#endif
