/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RIVALS_H
#define SOEKRISCTL_RIVALS_H

#include "system/contest.h"

struct rivals {
	struct rival *all;
	size_t count;
};

/* With @suspects, and nothing sure, it has what might be one. */
struct rivals rivals_find(const struct contest *contest, bool suspects);
void rivals_free(struct rivals *rivals);

/* services.c */
#define NR_SERVICES 15

/* From the name of a program, a unit or a link in rc.d. Returns its number, or -1. */
int service_named(const char *path);

struct rival service_as_rival(int number, bool running, const struct contest *contest);

#endif
