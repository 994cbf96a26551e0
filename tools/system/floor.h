/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_FLOOR_H
#define SOEKRISCTL_FLOOR_H

#include "system/policy.h"

enum floor_reason {
	FLOOR_NO_VOLTAGES,
	FLOOR_LOWEST_VOLTAGE,
	FLOOR_MAX_SLOWDOWN
};

/* Where soekris leaves an idle policy. */
struct floor {
	unsigned int khz; /* 0 under another governor */
	unsigned int microvolts; /* 0 if the kernel does not know */
	enum floor_reason reason;
	bool raised; /* it is above the lowest usable frequency */
	bool one_voltage; /* there are several usable frequencies, and all have that one */
};

struct floor floor_read(const struct policy *policy);
struct page floor_describe(const struct floor *floor);

#endif
