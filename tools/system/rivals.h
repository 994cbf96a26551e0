/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RIVALS_H
#define SOEKRISCTL_RIVALS_H

#include "util/util.h"

/* Something else that sets the governor. */
struct rival {
	char *name;
	char *cure; /* an instruction, without its full stop */
	bool sure; /* it is set up to; or else it is only a suspect */
};

struct rivals {
	struct rival *all;
	size_t count;
};

/* With @suspects, and nothing sure, it lists what might have. */
void rivals_find(struct rivals *rivals, bool suspects);
void rivals_free(struct rivals *rivals);

#endif
