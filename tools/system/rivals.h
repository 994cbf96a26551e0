/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RIVALS_H
#define SOEKRISCTL_RIVALS_H

#include "system/contest.h"

struct rivals {
	struct rival *all;
	size_t count;
};

/* Of the governor, or of any @contest. With @suspects, and nothing sure, what might be one. */
void rivals_find(struct rivals *rivals, bool suspects);
void rivals_find_in(struct rivals *rivals, const struct contest *contest, bool suspects);
void rivals_free(struct rivals *rivals);

#endif
