/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_WHY_H
#define SOEKRISCTL_WHY_H

#include "util/util.h"

#define RING_SIZE 256

/* One line of the module's ring. */
struct clock_switch {
	double age; /* in seconds */
	int policy;
	unsigned int cpu, from_khz, to_khz, took_us;
	char cause[16];
	int pid; /* 0, unless the cause is a task */
	char task[64];
	bool own; /* this very run of soekrisctl caused it */
};

/* Oldest first. */
struct switches {
	struct clock_switch all[RING_SIZE];
	size_t count;
};

/* This reports its errors, and returns an exit code. */
int switches_read(struct switches *switches);

bool switches_parse(struct switches *switches, char *text);

/* What has kept one policy at its top clock lately. */
struct blame {
	double seconds; /* a minute, or as far back as the ring tells */
	double top_share; /* UNKNOWN if that is too short */
	const struct clock_switch *mostly; /* NULL if it is not known */
	bool majority;
};

/* @clock_khz serves if the ring has nothing of @policy. */
struct blame blame_find(const struct switches *switches, int policy, unsigned int top_khz,
			unsigned int clock_khz);

struct page blame_describe(const struct blame *blame);

#endif
