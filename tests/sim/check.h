/* SPDX-License-Identifier: GPL-2.0-only */
/* The rule's properties, and how they are judged. */
#ifndef _SIM_CHECK_H
#define _SIM_CHECK_H

#include "sim.h"

/* It is tried with so many seeds on each board, and may miss once in @one_in; with 0, never. */
struct property {
	const char *name;
	void (*test)(const struct setup *setup, long seed);
	long seeds, one_in;
};

/* properties.c; the last has no name. */
extern const struct property properties[];

/* check.c */
void expect(const struct setup *setup, long seed, const char *what, double value, double most);

#endif /* _SIM_CHECK_H */
