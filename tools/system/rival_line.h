/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RIVAL_LINE_H
#define SOEKRISCTL_RIVAL_LINE_H

#include "system/rivals.h"

enum claim {
	CLAIM_NONE,
	CLAIM_OURS,
	CLAIM_MAYBE,
	CLAIM_OTHER
};

/* What a line of a script, a unit, a crontab or a rule writes to the contested file. */
enum claim line_writes(const struct contest *contest, const char *line);

/* The same for a service's setting, whose name starts with @prefix. It is put in @name. */
enum claim line_sets(const struct contest *contest, const char *line, const char *prefix,
		     struct brief *name);

#endif
