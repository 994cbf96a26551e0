/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_VERDICT_H
#define SOEKRISCTL_VERDICT_H

#include "util/util.h"

/* The loop's speed at a clock that the kernel claimed. */
struct reading {
	unsigned int khz;
	double speed;
	bool boost; /* the hardware promises only to try for this clock */
};

struct verdict {
	bool flat; /* the speed does not follow the clock, so @scale means nothing */
	double scale; /* speed per kHz of real clock */
	bool stuck; /* slow as found, and not once it had been reprogrammed */
	const struct reading *slow; /* the furthest below its claim, if too far */
	const struct reading
		*ceiling; /* the speed rises no more after this, which is below @slow */
};

struct verdict verdict_of(const struct reading *found, const struct reading *sweep, size_t count);
bool falls_short(double real, double claimed);

#endif
