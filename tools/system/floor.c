// SPDX-License-Identifier: GPL-2.0-only
/* A policy's floor, and the reason for it, which follows from the usable entries' voltages. */

#include "system/policy.h"

struct floor floor_read(const struct policy *policy)
{
	struct floor floor = { to_uint(policy_read(policy, GOVERNOR "/floor_freq").text) };
	struct page voltages = policy_read(policy, GOVERNOR "/usable_microvolts");
	struct freqs usable = policy_usable_now(policy);
	unsigned int microvolts[MAX_FREQS];
	char *next = voltages.text;
	unsigned int sharing = 0, fastest_khz = 0;

	for (unsigned int i = 0; i < usable.count; i++) {
		microvolts[i] = strtoul(next, &next, 10);
		if (usable.khz[i] == floor.khz)
			floor.microvolts = microvolts[i];
	}
	if (!floor.microvolts)
		return floor;

	for (unsigned int i = 0; i < usable.count; i++) {
		if (microvolts[i] == floor.microvolts) {
			sharing++;
			fastest_khz = usable.khz[i];
		}
	}
	floor.reason = fastest_khz > floor.khz ? FLOOR_MAX_SLOWDOWN : FLOOR_LOWEST_VOLTAGE;
	floor.raised = floor.khz > usable.khz[0];
	floor.one_voltage = sharing > 1 && sharing == usable.count;
	return floor;
}

struct page floor_describe(const struct floor *floor)
{
	if (floor->reason == FLOOR_LOWEST_VOLTAGE)
		return page_format("%s MHz, the fastest usable at the lowest voltage (%g mV)",
				   MHZ(floor->khz), floor->microvolts / 1000.0);
	return page_format("%s MHz, the lowest usable, as %s", MHZ(floor->khz),
			   floor->reason == FLOOR_MAX_SLOWDOWN ? "max_slowdown is 20 or more" :
								 "the kernel knows no voltages");
}
