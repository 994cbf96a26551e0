/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RIVALS_H
#define SOEKRISCTL_RIVALS_H

#include "system/writer.h"

#define MAX_RIVALS 20

/* A setting of ours that others may overwrite. For KNOB_GOVERNOR, only @knob need be set. */
struct contest {
	enum knob knob;
	const struct policies *policies;
	const unsigned int *khz; /* the limit for each of @policies, or 0 where it is not ours */
};

/* A service, or a line in a file, that is set up to write another value to that setting. */
struct rival {
	struct page name;
	struct page cure; /* an instruction, without its full stop */
	bool sure; /* false if its value, or whether it runs, cannot be told from the text */
};

struct rivals {
	size_t count;
	struct rival all[MAX_RIVALS];
};

/* A known service that is among @writer's names counts as a rival, whatever its settings say. */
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

/* The same for a line of a service's settings. @name gets the key; it must start with @prefix. */
enum claim line_sets(const struct contest *contest, const char *line, const char *prefix,
		     struct brief *name);

#endif
