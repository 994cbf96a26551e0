/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_IMPORT_SETTING_H
#define SOEKRISCTL_IMPORT_SETTING_H

#include "config/config.h"
#include "util/shell.h"

/* Reading one file of another tool's. */
struct import {
	struct shell shell;
	struct origin at;
	struct config limits;
	struct setting fixed; /* cpupower's FREQ, which overrides the limits */
	struct config disputed; /* limits on which the branches of a script disagree */
	unsigned int branches; /* the depth in if, case and functions */
	unsigned int nesting; /* the depth in commands that are another's argument */
	unsigned int errors, notes;
	bool recognised; /* something in the file is about cpufreq */
	bool acts; /* it has commands that set something, so its variables may be theirs */
	bool disabled;
};

/* @name is a variable, a UCI option or a file in sysfs. */
bool import_knows(const char *name);
bool import_setting(struct import *import, const char *name, int policy, const char *value);
__printf(2, 3) void import_note(struct import *import, const char *format, ...);
void import_leave(struct import *import, const char *name, const char *value, const char *why);

#endif
