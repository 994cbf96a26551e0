/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RESIDENCY_H
#define SOEKRISCTL_RESIDENCY_H

#include "system/sysfs.h"
#include "util/freq.h"

#define RESIDENCY_FILE POLICY_DIR "/stats/time_in_state"

struct residency {
	struct freqs freqs;
	double total;
	double seconds[MAX_FREQS];
};

/* The result has no frequencies if the kernel keeps no statistics. */
struct residency residency_read(int policy);
struct residency residency_parse(char *text);

bool residency_subtract(struct residency *later, const struct residency *earlier);
double residency_share(const struct residency *residency, unsigned int entry);
double residency_mean_khz(const struct residency *residency);
double residency_switches(int policy);

#endif
