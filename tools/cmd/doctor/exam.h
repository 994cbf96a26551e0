/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_EXAM_H
#define SOEKRISCTL_EXAM_H

#include "config/plan.h"
#include "system/thermal.h"
#include "system/writer.h"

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
	const struct reading *slow; /* the reading furthest below its claimed clock, or NULL */
	const struct reading *ceiling; /* the reading below @slow where the speed stops rising */
};

struct verdict verdict_of(const struct reading *found, const struct reading *sweep, size_t count);
bool falls_short(double real, double claimed);

/* What doctor has measured of one policy. */
struct exam {
	struct policy *live;
	bool reachable; /* this process may run on one of its CPUs */
	struct reading found;
	unsigned int driver_khz; /* the driver's own reading, where there was no sweep */
	bool swept;
	size_t count;
	unsigned int lowered_to; /* a cap that came during the sweep */
	bool disturbed; /* interrupts took so much time that slow timings prove nothing */
	struct temperature hottest;
	unsigned int alarms; /* each firmware_alarm that was seen */
	double throttle_events;
	struct verdict verdict; /* all zeroes if the timings prove nothing */
	struct policy policy; /* as it was found */
	struct writer writers[NR_KNOBS];
	struct freqs usable;
	struct reading sweep[MAX_FREQS];
};

/* One run of doctor. */
struct visit {
	struct plan plan;
	struct journal state; /* what "enable" has done */
	struct policies *policies;
	struct exam *exams, *end; /* one for each policy */
};

#define for_each_exam(each, visit) \
	for (struct exam *each = (visit)->exams; each < (visit)->end; each++)

/* Measures every policy. Call it inside a transaction. Returns an exit code. */
int exams_take(struct visit *visit);

#endif
