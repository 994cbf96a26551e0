/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SWITCHES_H
#define SOEKRISCTL_SWITCHES_H

#include "util/util.h"

#define DEBUG_DIR "/sys/kernel/debug/soekris"
#define RING_SIZE 256

/* One line of the module's ring. */
struct clock_switch {
	double age; /* in seconds */
	int policy;
	unsigned int cpu, from_khz, to_khz, took_us;
	char cause[16];
	int pid; /* 0, unless the cause is a task */
	char task[64];
	bool own; /* this very run of soekrisctl caused it */
};

/* Oldest first. */
struct switches {
	struct clock_switch all[RING_SIZE];
	size_t count;
};

/* These report their errors, and return an exit code. */
int debugfs_open(const char *command, const char *file, int *fd);
int switches_read(struct switches *switches);

bool switches_parse(struct switches *switches, char *text);

#endif
