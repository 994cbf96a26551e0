/* SPDX-License-Identifier: GPL-2.0-only */
/* The tunables' defaults. soekrisctl includes this too, so it needs no other header. */
#ifndef _SOEKRIS_DEFAULTS_H
#define _SOEKRIS_DEFAULTS_H

/* The promise's percentage. The rule's times are given for this one, and scale with it. */
#define SOEKRIS_SLOWDOWN 5
/* From this one up, the owner wants even the savings that are small beside the time they cost. */
#define SOEKRIS_THRIFTY_SLOWDOWN 20
#define SOEKRIS_MAX_SLOWDOWN 75

#endif /* _SOEKRIS_DEFAULTS_H */
