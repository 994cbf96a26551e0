// SPDX-License-Identifier: GPL-2.0-only
/* Time at each frequency, from the kernel's statistics. */

#include <unistd.h>

#include "system/residency.h"
#include "system/sysfs.h"
#include "util/file.h"

bool residency_read(struct residency *residency, int policy)
{
	char text[ATTR_SIZE], *rest = text, *line;
	struct freqs *freqs = &residency->freqs;
	double tick = 1.0 / sysconf(_SC_CLK_TCK);

	memset(residency, 0, sizeof(*residency));
	read_attr(text, sizeof(text), POLICY_DIR "/stats/time_in_state", policy);
	while ((line = strsep(&rest, "\n"))) {
		unsigned long long khz = strtoull(line, &line, 10);
		double seconds = strtoull(line, NULL, 10) * tick;
		unsigned int i = freqs->count;

		if (!khz || khz > NO_LIMIT_KHZ)
			continue;
		freqs_add(freqs, khz);
		if (i == freqs->count)
			continue;
		/* The kernel lists them in the table's order, which is any. */
		for (; freqs->khz[i] != khz; i--)
			residency->seconds[i] = residency->seconds[i - 1];
		residency->seconds[i] = seconds;
		residency->total += seconds;
	}
	return freqs->count;
}

/* Leaves @later as it is if the statistics were reset in between. */
void residency_subtract(struct residency *later, const struct residency *earlier)
{
	if (later->freqs.count != earlier->freqs.count)
		return;
	for (unsigned int i = 0; i < later->freqs.count; i++)
		if (later->seconds[i] < earlier->seconds[i])
			return;
	later->total = 0;
	for (unsigned int i = 0; i < later->freqs.count; i++) {
		later->seconds[i] -= earlier->seconds[i];
		later->total += later->seconds[i];
	}
}
