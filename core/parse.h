/* SPDX-License-Identifier: GPL-2.0-only */
/* Tunables to and from text. */
#ifndef _SOEKRIS_PARSE_H
#define _SOEKRIS_PARSE_H

#include "freq.h"

/* The values that a numeric tunable takes. */
struct soekris_range {
	u32 min;
	u32 max;
	bool or_zero; /* 0 is taken too, and has a meaning of its own */
};

int soekris_parse_number(const char *text, const struct soekris_range *range, u32 *value);
int soekris_parse_skips(const char *text, struct soekris_skips *skips);
int soekris_format_list(char *buf, size_t size, const u32 *list, unsigned int count);

#endif /* _SOEKRIS_PARSE_H */
