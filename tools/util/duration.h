/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_DURATION_H
#define SOEKRISCTL_DURATION_H

#include "util/util.h"

/* As "4.2 s", "42 s", "12 min", "3.5 h" or "40 days". */
struct brief duration_format(double seconds);

#define DURATION(seconds) duration_format(seconds).text

/* Accepts @least seconds up to a day. Reports an error as @flag's, and returns an exit code. */
int duration_parse(const char *flag, const char *text, unsigned int least, double *seconds);

#endif
