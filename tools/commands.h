/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_COMMANDS_H
#define SOEKRISCTL_COMMANDS_H

#include "config.h"

struct options {
	struct config flags; /* --skip, --min and --max */
	const char *config_path; /* NULL for the default, which may be missing */
	const char *file;
	unsigned int wait_seconds;
	bool save, json, watch;
};

/* Each returns the program's exit code. */
int cmd_enable(const struct options *options);
int cmd_disable(const struct options *options);
int cmd_status(const struct options *options);
int cmd_doctor(const struct options *options);
int cmd_compare(const struct options *options);
int cmd_import(const struct options *options);

#endif
