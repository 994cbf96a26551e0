/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_WHY_H
#define SOEKRISCTL_WHY_H

#include "util/util.h"

#define RING_SIZE 256
#define MOST_CAUSES 16

/* What the module gives as the cause of a switch, or of time at the top clock. */
struct cause {
	char kind[16];
	char task[64]; /* empty, unless the kind is "task" */
};

/* One line of the module's ring. */
struct clock_switch {
	double age; /* in seconds */
	int policy;
	unsigned int cpu, from_khz, to_khz, took_us;
	struct cause cause;
	int pid; /* 0, unless the cause is a task */
	bool own; /* this very run of soekrisctl caused it */
};

/* Oldest first. */
struct switches {
	struct clock_switch all[RING_SIZE];
	size_t count;
};

/* These two report their errors, and return an exit code. */
int debug_text(const char *file, char **text);
int switches_read(struct switches *switches);

struct cause cause_parse(const char *kind, const char *name);
bool switches_parse(struct switches *switches, char *text);
double switches_own_seconds(const struct switches *switches, int policy);

/* What has kept one policy at its top clock lately. */
struct tally {
	double seconds; /* about a minute, or the time since soekris was selected */
	double top_share; /* the part of @seconds spent at the top; UNKNOWN if under a second */
	struct held {
		struct cause cause;
		double share; /* the part of @seconds; causes on different CPUs may overlap */
	} causes[MOST_CAUSES]; /* the largest first */
	size_t count;
};

/* @text is the module's time_at_top. @own_seconds, which this run caused, come off @top_share. */
struct tally tally_parse(const char *text, int policy, double own_seconds);
struct page tally_describe(const struct tally *tally);

#endif
