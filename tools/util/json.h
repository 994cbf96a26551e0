/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_JSON_H
#define SOEKRISCTL_JSON_H

#include "util/freq.h"

/*
 * Writes the next part of a document to standard output. Each word of @format is a closing
 * bracket, or a value after its "KEY=", if it is in an object. KEY may be %s. The values are:
 *
 *	{ [		opens an object or an array
 *	null
 *	%s		a string; an empty one is unknown, so null
 *	%i		true or false
 *	%p		a struct freqs
 *	%d %u		a whole number; with a '?' after it, 0 is null
 *	%.2f %.*f	a figure, or null if it is UNKNOWN; with a '?', if it is negative too
 */
__printf(1, 2) void json(const char *format, ...);

extern bool json_one_line;

#endif
