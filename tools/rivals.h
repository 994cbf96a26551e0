/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RIVALS_H
#define SOEKRISCTL_RIVALS_H

#include "util.h"

/* Something else that sets the governor. */
struct rival {
	struct str name;
	struct str cure; /* an instruction, without its full stop */
};

struct rivals {
	struct rival *all;
	size_t count;
};

void rivals_find(struct rivals *rivals);
void rivals_free(struct rivals *rivals);
bool line_sets_governor(const char *line);

#endif
