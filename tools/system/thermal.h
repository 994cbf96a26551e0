/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_THERMAL_H
#define SOEKRISCTL_THERMAL_H

#include "system/policy.h"

/* A limit that is not the owner's. */
enum cap_kind {
	CAP_NONE,
	CAP_THERMAL,
	CAP_FIRMWARE
};

struct cap {
	enum cap_kind kind;
	unsigned int khz;
};

struct temperature {
	bool known;
	double celsius;
	bool hot; /* at or past the point where the kernel starts to throttle */
};

struct cap thermal_cap(const struct policy *policy);
bool thermal_hides_limit(const struct policy *policy);
struct temperature thermal_temperature(const struct policy *policy);
long long thermal_throttle_events(const struct policy *policy);
const char *thermal_firmware_throttle(void);

#endif
