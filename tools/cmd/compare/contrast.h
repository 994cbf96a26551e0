/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_CONTRAST_H
#define SOEKRISCTL_CONTRAST_H

#include "util/util.h"

#define MAX_ROUNDS 120
/* With fewer rounds, the rank test finds no difference however large it is. */
#define VERDICT_ROUNDS 6

/* For every figure, less is better. Within a group, the most important comes first. */
enum figure {
	/* Speed. */
	COMMAND_S,
	DROPPED,
	PINGS_LOST,
	PING_P99_MS,
	PING_P50_MS,
	/* Cost: measured power, and then the figures that only hint at it. */
	WATTS,
	CELSIUS,
	CLOCK_KHZ,
	/* No part of the verdict. */
	SWITCHES_PER_S,
	NR_FIGURES
};

struct figure_kind {
	const char *key, *label, *unit;
	int decimals;
	double least_gap; /* the smallest difference that an owner could care about */
};

extern const struct figure_kind figure_kinds[NR_FIGURES];

/* One setup's figures, in each of its slices and over all of them. */
struct tally {
	size_t count;
	double whole[NR_FIGURES];
	double slices[NR_FIGURES][MAX_ROUNDS];
};

/* These ignore UNKNOWN values. percentile() sorts @values. @share is from 0 to 1. */
double percentile(double *values, size_t count, double share);
double tally_percentile(const struct tally *tally, enum figure figure, double share);
double tally_spread(const struct tally *tally, enum figure figure);

int contrast(const struct tally *a, const struct tally *b, enum figure figure);
struct brief figure_format(enum figure figure, double value);

struct choice {
	const char *winner; /* soekris, performance, old, trade-off or no difference */
	struct page sentence;
};

/* @old may be NULL. */
struct choice choice_make(const struct tally *soekris, const struct tally *performance,
			  const struct tally *old);

#endif
