/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_UNKNOWN_H
#define SOEKRISCTL_UNKNOWN_H

#include <stdbool.h>

/* A figure that could not be measured. What is computed from it is unknown too, and JSON's null. */
#define UNKNOWN __builtin_nan("")

static inline bool is_known(double figure)
{
	return !__builtin_isnan(figure);
}

/* For the readers that give a negative number on failure. */
static inline double if_known(double reading)
{
	return reading < 0 ? UNKNOWN : reading;
}

#endif
