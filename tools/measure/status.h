/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_STATUS_H
#define SOEKRISCTL_STATUS_H

#include "config/config.h"
#include "system/board.h"
#include "system/residency.h"
#include "system/thermal.h"

#define NR_COUNTERS 5

/* A file of policyN/soekris/. It counts, unless it has a @unit. */
struct counter {
	const char *file, *label, *unit, *meaning;
};

extern const struct counter counters[NR_COUNTERS];

enum since {
	SINCE_BOOT,
	SINCE_ENABLE,
	SINCE_LAST_LOOK
};

/* One policy's. A negative number is not known. */
struct status {
	const struct policy *policy;
	bool soekris;
	unsigned int clock_khz;
	long long period_us;
	struct freqs usable, skipped;
	bool continuous; /* @usable is only the two ends of a range */
	long long counters[NR_COUNTERS];
	struct temperature temperature;
	struct cap cap;
	struct residency since_boot, counted;
	enum since since; /* when @counted begins */
};

struct look {
	struct policies policies;
	struct status *statuses; /* one for each of them */
	const struct soekris_board *board;
	struct freqs board_skips;
	/* The module's. */
	bool loaded;
	char version[NAME_SIZE];
	struct freqs skips;
	unsigned int tunables[NR_TUNABLES];
	bool changed[NR_TUNABLES];
};

/* Time is counted from @last, unless that is all zeroes. */
void look_take(struct look *look, const struct look *last);
void look_free(struct look *look);

#endif
