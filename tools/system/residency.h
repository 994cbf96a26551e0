/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RESIDENCY_H
#define SOEKRISCTL_RESIDENCY_H

#include "util/freq.h"

struct residency {
	struct freqs freqs;
	double seconds[ARRAY_SIZE(((struct freqs *)0)->khz)];
	double total;
};

/* Returns false if the kernel keeps no statistics. */
bool residency_read(struct residency *residency, int policy);
void residency_subtract(struct residency *later, const struct residency *earlier);

#endif
