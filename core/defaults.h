/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tunables' defaults, where they are not 0, and their bounds.
 * soekrisctl includes this too, so it needs no other header.
 */
#ifndef _SOEKRIS_DEFAULTS_H
#define _SOEKRIS_DEFAULTS_H

/* The promise's percentage. The rule's times are given for this one, and scale with it. */
#define SOEKRIS_SLOWDOWN 5
/* From this one up, the owner wants the lowest floor, however little it saves. */
#define SOEKRIS_THRIFTY_SLOWDOWN 20
#define SOEKRIS_MAX_SLOWDOWN 75

#define SOEKRIS_UP_THRESHOLD 80
#define SOEKRIS_RESYNC_INTERVAL_MS 1000

#define SOEKRIS_MIN_SAMPLING_RATE_US 200
#define SOEKRIS_MAX_SAMPLING_RATE_US 1000000
#define SOEKRIS_MAX_DOWN_FACTOR 100000
#define SOEKRIS_MAX_RESYNC_INTERVAL_MS 3600000

#endif /* _SOEKRIS_DEFAULTS_H */
