/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_COMPARISON_H
#define SOEKRISCTL_COMPARISON_H

#include "measure/bursts.h"

#define NR_LOADS 2
#define MAX_GOVERNORS 16

extern const struct load compare_loads[NR_LOADS];

struct entrant {
	char name[NAME_SIZE];
	char *left_out; /* why, if it was */
	char *settings; /* name=value, separated by newlines */
};

/* One policy of each kind is timed. */
struct subject {
	const struct policy *policy;
	struct freqs usable;
	double top_speed;
	struct outcome outcomes[MAX_GOVERNORS][NR_LOADS];
};

struct comparison {
	struct policies policies;
	struct freqs skips;
	struct meter meter;
	bool throttled;
	struct entrant entrants[MAX_GOVERNORS];
	size_t nr_entrants;
	struct subject *subjects;
	size_t nr_subjects;
};

void compare_print(const struct comparison *comparison);
void compare_print_json(const struct comparison *comparison);

#endif
