/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_BURSTS_H
#define SOEKRISCTL_BURSTS_H

#include "system/energy.h"
#include "system/policy.h"

#define MAX_BURSTS 20

struct load {
	unsigned int work_ms; /* at the top clock */
	unsigned int period_ms; /* on average */
	unsigned int bursts;
};

struct outcome {
	double speed; /* the loop's, over all bursts */
	double best_speed; /* of one burst */
	double median_ms, worst_ms; /* from when a burst was due until it was done */
	double mean_khz; /* over the whole run, gaps included; 0 if unknown */
	double joules; /* negative if unknown */
	double seconds;
};

bool bursts_run(const struct load *load, const struct policy *policy, double top_speed,
		struct meter *meter, struct outcome *outcome);

#endif
