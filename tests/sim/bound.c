// SPDX-License-Identifier: GPL-2.0-only
/*
 * The bound: what a governor that knew the future would need, to end each stretch of
 * work when we did. It idles at the floor, switches for nothing and ahead of time, and
 * spreads each stretch's work over the cheapest mix of two usable frequencies.
 */

#include <math.h>

#include "sim.h"

static unsigned int entry_of(const struct cluster *cluster, u32 khz)
{
	unsigned int i = 0;

	while (cluster->table[i].frequency != khz)
		i++;
	return i;
}

double least_energy(const struct cluster *cluster, const struct soekris_usable *usable,
		    double work_us, double span_us)
{
	double khz[MAX_ENTRIES + 1] = {}, power[MAX_ENTRIES + 1], least = INFINITY;
	double need = fmin(work_us * cluster->top_khz / span_us, usable->khz[usable->count - 1]);

	power[0] = cluster->idle_power[entry_of(cluster, soekris_select(usable, 0))];
	if (!work_us || !span_us)
		return power[0] * span_us;

	for (unsigned int i = 0; i < usable->count; i++) {
		khz[i + 1] = usable->khz[i];
		power[i + 1] = cluster->busy_power[entry_of(cluster, usable->khz[i])];
	}
	for (unsigned int slow = 0; slow < usable->count && khz[slow] <= need; slow++) {
		for (unsigned int fast = usable->count; fast > slow && khz[fast] >= need; fast--) {
			double share = (need - khz[slow]) / (khz[fast] - khz[slow]);

			least = fmin(least, power[slow] + share * (power[fast] - power[slow]));
		}
	}
	return least * span_us;
}
