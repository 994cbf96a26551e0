/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_BLAME_H
#define SOEKRISCTL_BLAME_H

#include "system/switches.h"

/* What has kept one policy at its top clock lately. */
struct blame {
	double seconds; /* a minute, or as far back as the ring tells */
	double top_share;
	const struct clock_switch *mostly; /* NULL if it is not known */
	bool majority;
};

/* @clock_khz serves if the ring has nothing of @policy. */
struct blame blame_find(const struct switches *switches, int policy, unsigned int top_khz,
			unsigned int clock_khz);

char *blame_describe(const struct blame *blame);

#endif
