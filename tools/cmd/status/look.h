/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_LOOK_H
#define SOEKRISCTL_LOOK_H

#include "config/config.h"
#include "system/machine.h"
#include "system/residency.h"
#include "system/thermal.h"
#include "system/writer.h"

#define NR_COUNTERS 5

/* A file of policyN/soekris/: a count of events, or a measurement if it has a @unit. */
struct counter {
	const char *file, *label, *unit, *metric, *meaning;
};

extern const struct counter counters[NR_COUNTERS];

enum since {
	SINCE_BOOT,
	SINCE_ENABLE,
	SINCE_LAST_LOOK
};

/* The state of one policy. A negative number means that the figure is not known. */
struct status {
	const struct policy *policy;
	bool soekris;
	unsigned int clock_khz;
	double period_us;
	struct freqs usable, skipped;
	bool continuous; /* @usable is only the two ends of a range */
	struct floor floor;
	struct temperature temperature;
	struct cap cap;
	struct writer writers[NR_KNOBS];
	bool by_enable[NR_LIMITS]; /* the owner's limit is the one that "enable" set */
	struct residency since_boot, counted;
	enum since since; /* when @counted begins */
	double counters[NR_COUNTERS];
};

struct look {
	struct policies *policies;
	struct status *statuses; /* one for each of them */
	const struct soekris_board *board;
	struct freqs board_skips;
	/* The state of the module. */
	bool loaded;
	struct page version;
	struct freqs skips;
	double tunables[NR_TUNABLES]; /* UNKNOWN for one that it lacks */
	bool changed[NR_TUNABLES];
};

/* Reads the state into @look. If that held an earlier state, times are counted from then. */
void look_take(struct look *look);
void look_free(struct look *look);

void look_print_json(const struct look *look);
void look_print_metrics(const struct look *look);

#endif
