/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_CHOICE_H
#define SOEKRISCTL_CHOICE_H

#include "measure/contrast.h"

struct choice {
	const char *winner; /* soekris, performance, old, trade-off or no difference */
	char *sentence;
};

/* @old may be NULL. */
struct choice *choice_make(const struct tally *soekris, const struct tally *performance,
			   const struct tally *old);

#endif
