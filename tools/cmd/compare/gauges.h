/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_GAUGES_H
#define SOEKRISCTL_GAUGES_H

#include "cmd/compare/contrast.h"
#include "cmd/compare/trial.h"
#include "system/residency.h"

/* The machine's counters at the start of a turn, and readings of what has no counter. */
struct gauges {
	struct trial *trial;
	const struct policy *only; /* whose clock counts, or NULL for all */
	struct residency *residencies; /* one for each policy */
	double began, seconds;
	double drops, switches;
	bool sample_clock, sample_power;
	double khz, watts, weight; /* sums over the readings */
};

void gauges_start(struct gauges *gauges, struct trial *trial, const struct policy *only);

/* @weight is the time that the reading stands for. */
void gauges_sample(struct gauges *gauges, double weight);

/* Fills in all of @figures but the command's and the pings'. */
void gauges_stop(struct gauges *gauges, double *figures);

#endif
