/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_WRITER_H
#define SOEKRISCTL_WRITER_H

#include "system/policy.h"

/* The kernel keeps 15 bytes of a process's name, and the module may spell each in four. */
#define COMM_LEN 15
#define MAX_NAMES 6

/* What the module watches. */
enum knob {
	KNOB_MIN = LIMIT_MIN,
	KNOB_MAX = LIMIT_MAX,
	KNOB_GOVERNOR,
	NR_KNOBS
};

/* Who took a policy from soekris, or last changed a limit. */
struct writer {
	enum knob knob;
	double seconds; /* since boot */
	char value[NAME_SIZE]; /* kHz or a governor; empty if that is not known yet */
	unsigned int count; /* 0 if no writer is known */
	char names[MAX_NAMES][4 * COMM_LEN + 1]; /* the process, and then its ancestors */
};

const char *knob_file(enum knob knob);

/* None is known without the module or without root, or if it was this tool. */
struct writer writer_read(const struct policy *policy, enum knob knob);

/* As "ondemand was selected 41 s after boot by tee, run by clock". */
struct page writer_describe(const struct writer *writer);

#endif
