/* SPDX-License-Identifier: GPL-2.0-only */
/* Which frequencies a policy may use. */
#ifndef _SOEKRIS_FREQ_H
#define _SOEKRIS_FREQ_H

#include <linux/cpufreq.h>

#define SOEKRIS_MAX_SKIPS 64

/* The frequencies that the user has ruled out. */
struct soekris_skips {
	unsigned int count;
	u32 khz[SOEKRIS_MAX_SKIPS]; /* ascending, without duplicates */
};

/*
 * The frequencies that a policy may use, and the limits for which the list was made.
 * Each array is soekris_usable_room() entries long. A voltage of 0 is unknown.
 */
struct soekris_usable {
	u32 min_khz;
	u32 max_khz;
	unsigned int count; /* at least 1 */
	u32 *khz; /* ascending, without duplicates */
	u32 *uv; /* the voltage of each */
	u32 *table_uv; /* and of each entry of the driver's table */
	bool boost; /* boost entries are allowed */
	bool thrifty; /* an entry may be selected though a faster one needs no more voltage */
};

unsigned int soekris_sort_unique(u32 *khz, unsigned int count);
bool soekris_all_skipped(struct cpufreq_frequency_table *table, struct soekris_skips *skips);
unsigned int soekris_usable_room(struct cpufreq_frequency_table *table);
void soekris_usable_fill(struct soekris_usable *usable, struct cpufreq_frequency_table *table,
			 const struct soekris_skips *skips);
unsigned int soekris_select_index(const struct soekris_usable *usable, u32 khz);
u32 soekris_second_khz(const struct soekris_usable *usable);
u32 soekris_select(const struct soekris_usable *usable, u32 khz);

#endif /* _SOEKRIS_FREQ_H */
