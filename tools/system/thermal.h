/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_THERMAL_H
#define SOEKRISCTL_THERMAL_H

#include "system/policy.h"

#define THERMAL_DIR "/sys/class/thermal"

/* A limit that is not the owner's. */
enum cap_kind {
	CAP_NONE,
	CAP_THERMAL,
	CAP_FIRMWARE
};

struct cap {
	enum cap_kind kind;
	unsigned int khz;
	int device; /* the number of the cooling device, if it is thermal */
};

struct temperature {
	double celsius; /* UNKNOWN without a sensor */
	double trip; /* where the kernel starts to throttle; 0 if it never does */
	bool hot; /* at or past that */
};

/* Why a Raspberry Pi's firmware says that it is slowing the CPU. */
enum firmware_alarm {
	ALARM_NONE = 0,
	ALARM_HEAT = 1,
	ALARM_VOLTAGE = 2
};

struct cap thermal_cap(const struct policy *policy);
bool thermal_hides_limit(const struct policy *policy);
struct temperature thermal_temperature(const struct policy *policy);
bool thermal_is_cool(const struct policy *policy);
double thermal_throttle_events(const struct policy *policy);
enum firmware_alarm thermal_firmware_alarm(void);

#endif
