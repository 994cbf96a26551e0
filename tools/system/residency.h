/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RESIDENCY_H
#define SOEKRISCTL_RESIDENCY_H

#include "system/sysfs.h"
#include "util/freq.h"

#define RESIDENCY_FILE POLICY_DIR "/stats/time_in_state"

struct residency {
	struct freqs freqs;
	double seconds[ARRAY_SIZE(((struct freqs *)0)->khz)];
	double total;
};

/* These return false if the kernel keeps no statistics. */
bool residency_read(struct residency *residency, int policy);
bool residency_parse(struct residency *residency, char *text);

bool residency_subtract(struct residency *later, const struct residency *earlier);
double residency_share(const struct residency *residency, unsigned int entry);
double residency_mean_khz(const struct residency *residency);
long long residency_switches(int policy);

#endif
