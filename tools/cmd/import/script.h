/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SCRIPT_H
#define SOEKRISCTL_SCRIPT_H

#include "cmd/import/writes.h"
#include "cmd/import/shell.h"

/* What another tool's script, unit, crontab or file of settings does to cpufreq. */
struct script {
	struct writes writes;
	bool cpu_section; /* it is a UCI file with a section for the CPU */
	bool rules; /* it has lines of udev or tmpfiles */
	bool *unread; /* by line, from 1: it does something else, or something unknown */
	unsigned int lines;
	struct shell shell; /* with the variables and UCI options as they are at the end */
};

struct script *script_read(const char *text);
void script_free(struct script *script);

#endif
