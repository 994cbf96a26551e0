/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SCRIPT_H
#define SOEKRISCTL_SCRIPT_H

#include "cmd/import/shell.h"
#include "system/policy.h"

/* Why a write cannot be taken at its word. The later reason prevails. */
enum doubt {
	CERTAIN,
	DOUBT_CPU,
	DOUBT_PATTERN, /* it is redirected to one, which the shell does not expand */
	DOUBT_VALUE,
	DOUBT_RUNS,
	NEVER_RUNS,
};

/* A write to one of cpufreq's files, directly or through a program. */
struct write {
	unsigned int line;
	enum doubt doubt;
	int policy; /* ALL_POLICIES too if it is not known */
	bool by_cpu; /* @policy is the number of a CPU */
	bool by_program; /* cpupower, cpufreq-set or soekrisctl; @value may have a unit */
	char file[32];
	char value[32]; /* empty if it is not known */
};

struct writes {
	struct write *all;
	size_t count;
	bool too_many;
};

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

/* writes.c. @doubt is that so far. Each returns whether it added any. */
bool writes_add_path(struct writes *writes, unsigned int line, enum doubt doubt, const char *path,
		     const char *value);
bool writes_add_program(struct writes *writes, unsigned int line, enum doubt doubt, char **words);

#endif
