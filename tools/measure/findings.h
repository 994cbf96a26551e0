/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_FINDINGS_H
#define SOEKRISCTL_FINDINGS_H

#include "util/util.h"

/* Each finding is followed by its cure. A note is worth knowing, but not a fault. */
__printf(1, 2) void finding(const char *format, ...);
__printf(1, 2) void cure(const char *format, ...);
__printf(1, 2) void note(const char *format, ...);

unsigned int findings_so_far(void);

#endif
