/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_ENERGY_H
#define SOEKRISCTL_ENERGY_H

#include "util/file.h"

#define MAX_SENSORS 8

enum meter_kind {
	METER_NONE,
	METER_COUNTER,
	METER_POWER
};

/* The machine's own energy or power sensors. Nothing here is modelled. */
struct meter {
	enum meter_kind kind;
	char *source; /* their names, for the report */
	size_t count;
	struct sensor {
		const char *path;
		double wrap, start; /* in microjoules */
	} sensors[MAX_SENSORS];
};

/* @meter starts as all zeroes. */
void meter_find(struct meter *meter);
void meter_start(struct meter *meter);

/* A counter's energy since meter_start(), and a power sensor's reading. Negative if unknown. */
double meter_joules(const struct meter *meter);
double meter_watts(const struct meter *meter);

#endif
