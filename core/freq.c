// SPDX-License-Identifier: GPL-2.0-only
/* Frequency selection. No clock, lock or cpufreq call belongs here. */

#include <linux/kernel.h>
#include <linux/sort.h>

#include "freq.h"

/* A driver without a table gets its limits, and round steps between them. */
#define STEP_KHZ 100000
#define MAX_STEPS 128

static int compare_khz(const void *a, const void *b)
{
	u32 x = *(const u32 *)a, y = *(const u32 *)b;

	return (x > y) - (x < y);
}

/* Return the number of entries that are left. */
unsigned int soekris_sort_unique(u32 *khz, unsigned int count)
{
	unsigned int i, kept = 0;

	sort(khz, count, sizeof(*khz), compare_khz, NULL);
	for (i = 0; i < count; i++)
		if (!kept || khz[i] != khz[kept - 1])
			khz[kept++] = khz[i];
	return kept;
}

static bool skipped(const struct soekris_skips *skips, u32 khz)
{
	unsigned int i;

	for (i = 0; skips && i < skips->count; i++)
		if (skips->khz[i] == khz)
			return true;
	return false;
}

/* A driver without a table always has a frequency left. */
bool soekris_all_skipped(struct cpufreq_frequency_table *table, struct soekris_skips *skips)
{
	struct cpufreq_frequency_table *pos;

	if (!table)
		return false;

	cpufreq_for_each_valid_entry(pos, table)
		if (!skipped(skips, pos->frequency))
			return false;
	return true;
}

unsigned int soekris_usable_room(struct cpufreq_frequency_table *table)
{
	struct cpufreq_frequency_table *pos;
	unsigned int room = 1;

	if (!table)
		return MAX_STEPS + 2;

	cpufreq_for_each_entry(pos, table)
		room++;
	return room;
}

static void offer(struct soekris_usable *usable, const struct soekris_skips *skips, u32 khz)
{
	/* Should the limits cross, the upper one wins, as it does in the core. */
	if (khz && khz >= min(usable->min_khz, usable->max_khz) && khz <= usable->max_khz &&
	    !skipped(skips, khz))
		usable->khz[usable->count++] = khz;
}

static void offer_all(struct soekris_usable *usable, struct cpufreq_frequency_table *table,
		      const struct soekris_skips *skips)
{
	struct cpufreq_frequency_table *pos;
	u32 step, i;

	if (table) {
		cpufreq_for_each_valid_entry(pos, table)
			if (usable->boost || !(pos->flags & CPUFREQ_BOOST_FREQ))
				offer(usable, skips, pos->frequency);
		return;
	}

	step = (usable->max_khz / (STEP_KHZ * MAX_STEPS) + 1) * STEP_KHZ;
	for (i = 1; i <= usable->max_khz / step; i++)
		offer(usable, skips, i * step);
	offer(usable, skips, usable->min_khz);
	offer(usable, skips, usable->max_khz);
}

static u32 voltage_of(const struct soekris_usable *usable, struct cpufreq_frequency_table *table,
		      u32 khz)
{
	struct cpufreq_frequency_table *pos;

	cpufreq_for_each_valid_entry(pos, table)
		if (pos->frequency == khz)
			return usable->table_uv[pos - table];
	return 0;
}

/*
 * List the frequencies inside the limits that are not skipped. @table is in any order, or NULL.
 * Limits may be thermal, so they win: if the skips leave nothing, the skips are ignored.
 */
void soekris_usable_fill(struct soekris_usable *usable, struct cpufreq_frequency_table *table,
			 const struct soekris_skips *skips)
{
	unsigned int i;

	usable->count = 0;
	offer_all(usable, table, skips);
	if (!usable->count)
		offer_all(usable, table, NULL);
	if (!usable->count)
		usable->khz[usable->count++] = max(usable->max_khz, 1U);
	usable->count = soekris_sort_unique(usable->khz, usable->count);
	for (i = 0; i < usable->count; i++)
		usable->uv[i] = table ? voltage_of(usable, table, usable->khz[i]) : 0;
}

unsigned int soekris_select_index(const struct soekris_usable *usable, u32 khz)
{
	unsigned int low = 0, high = usable->count - 1;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (usable->khz[middle] < khz)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/*
 * Return the lowest usable frequency of at least @khz, or else the highest. A faster one that
 * needs no more voltage takes its place: that does the same work for the same energy, sooner.
 */
u32 soekris_select(const struct soekris_usable *usable, u32 khz)
{
	unsigned int i, best = soekris_select_index(usable, khz);

	for (i = best + 1; i < usable->count && !usable->thrifty; i++)
		if (usable->uv[i] && usable->uv[i] <= usable->uv[best])
			best = i;
	return usable->khz[best];
}

/* Return the highest frequency below the top that a vote can select, or 0. */
u32 soekris_second_khz(const struct soekris_usable *usable)
{
	unsigned int i;

	for (i = usable->count - 1; i--;)
		if (soekris_select(usable, usable->khz[i]) == usable->khz[i])
			return usable->khz[i];
	return 0;
}
