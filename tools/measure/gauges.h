/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_GAUGES_H
#define SOEKRISCTL_GAUGES_H

#include "measure/contrast.h"
#include "measure/trial.h"
#include "system/residency.h"

/* The machine's counters at the start of a slice, and readings of what has no counter. */
struct gauges {
	struct trial *trial;
	struct residency **residencies; /* one for each policy */
	double began;
	double drops, switches;
	bool sample_clock, sample_power;
	double khz, watts;
	unsigned int samples;
};

void gauges_start(struct gauges *gauges, struct trial *trial);
void gauges_sample(struct gauges *gauges);
void gauges_stop(struct gauges *gauges, double *figures);

#endif
