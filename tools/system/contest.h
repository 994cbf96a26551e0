/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_CONTEST_H
#define SOEKRISCTL_CONTEST_H

#include "system/script.h"

/* A setting of ours that others may overwrite.  */
struct contest {
	const struct policies *policies;
	enum limit limit;
	const unsigned int *khz; /* that limit for each of @policies, or 0 where it is not ours */
};

/* Something else that writes it. */
struct rival {
	struct page name; /* empty if it is no rival */
	struct page cure; /* an instruction, without its full stop */
	bool sure; /* it is set up to; or else it is only a suspect */
};

extern const struct contest for_the_governor;

/* Whether @value, written for policy or CPU @id or for ALL_POLICIES, may be another than ours. */
bool contest_differs(const struct contest *contest, int id, const char *value);

/* The first line at which @script overwrites the setting for good, or 0. */
unsigned int contest_line(const struct contest *contest, const struct script *script, bool *sure);

#endif
