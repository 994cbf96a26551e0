/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RIVALS_H
#define SOEKRISCTL_RIVALS_H

#include "system/writer.h"

#define MAX_RIVALS 20

/* A setting of ours that others may overwrite. The governor needs only @knob. */
struct contest {
	enum knob knob;
	const struct policies *policies;
	const unsigned int *khz; /* the limit for each of @policies, or 0 where it is not ours */
};

/* A service or a line that is set up to write another value there. */
struct rival {
	struct page name;
	struct page cure; /* an instruction, without its full stop */
	bool sure; /* or else its value or its condition is more than a search can know */
};

struct rivals {
	size_t count;
	struct rival all[MAX_RIVALS];
};

/* A known service that is among @writer's names is one, whatever its settings say. */
struct rivals *rivals_find(const struct contest *contest, const struct writer *writer);

/* rival_line.c */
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
