/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_WRITER_H
#define SOEKRISCTL_WRITER_H

#include "system/policy.h"

/* The kernel keeps 15 bytes of a process's name, and the module may escape each one as \xNN. */
#define COMM_LEN 15
#define MAX_NAMES 6

/* The files of a policy whose last writer the module records. */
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

/* The result's @count is 0 without the module, without root, or if this tool was the writer. */
struct writer writer_read(const struct policy *policy, enum knob knob);

/* As "ondemand was selected 41 s after boot by tee, run by clock". */
struct page writer_describe(const struct writer *writer);

#endif
