/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SERVICES_H
#define SOEKRISCTL_SERVICES_H

#include "system/contest.h"

#define NR_SERVICES 15

/* From the name of a program, a unit or a link in rc.d. Returns its number, or -1. */
int service_named(const char *path);

/* NULL unless the service is a rival. */
struct rival *service_as_rival(int number, bool running, const struct contest *contest);

#endif
