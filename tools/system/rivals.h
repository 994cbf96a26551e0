/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RIVALS_H
#define SOEKRISCTL_RIVALS_H

#include "system/contest.h"

/* The first of a list. With @suspects, and nothing sure, it has what might be one. */
struct rival *rivals_find(const struct contest *contest, bool suspects);

#endif
