// SPDX-License-Identifier: GPL-2.0-only
/* Time at each frequency, from the kernel's statistics. */

#include <unistd.h>

#include "system/residency.h"
#include "util/file.h"

/* @text has pairs of kHz and ticks. */
struct residency residency_parse(char *text)
{
	struct residency residency = { 0 };
	struct freqs *freqs = &residency.freqs;
	double tick = 1.0 / sysconf(_SC_CLK_TCK);
	unsigned long khz;

	while ((khz = strtoul(text, &text, 10))) {
		double seconds = strtoll(text, &text, 10) * tick;
		unsigned int i = freqs->count;

		if (khz <= NO_LIMIT_KHZ)
			freqs_add(freqs, khz);
		if (i == freqs->count)
			continue;
		/* The kernel's list may be in any order, so sort @seconds along with @freqs. */
		for (; freqs->khz[i] != khz; i--)
			residency.seconds[i] = residency.seconds[i - 1];
		residency.seconds[i] = seconds;
		residency.total += seconds;
	}
	return residency;
}

struct residency residency_read(int policy)
{
	struct page count = read_attr(RESIDENCY_FILE, policy);

	return residency_parse(count.text);
}

/* Fails, and leaves @later as it is, if the statistics were reset in between. */
bool residency_subtract(struct residency *later, const struct residency *earlier)
{
	if (later->freqs.count != earlier->freqs.count)
		return false;
	for (unsigned int i = 0; i < later->freqs.count; i++)
		if (later->seconds[i] < earlier->seconds[i])
			return false;
	for (unsigned int i = 0; i < later->freqs.count; i++)
		later->seconds[i] -= earlier->seconds[i];
	later->total -= earlier->total;
	return true;
}

/* From 0 to 1. */
double residency_share(const struct residency *residency, unsigned int entry)
{
	return residency->total > 0 ? residency->seconds[entry] / residency->total : 0;
}

/* 0 if no time was counted. */
double residency_mean_khz(const struct residency *residency)
{
	double khz = 0;

	for (unsigned int i = 0; i < residency->freqs.count; i++)
		khz += residency->freqs.khz[i] * residency_share(residency, i);
	return khz;
}

/* Since boot, under every governor; or -1. */
double residency_switches(int policy)
{
	return read_number(POLICY_DIR "/stats/total_trans", policy);
}
