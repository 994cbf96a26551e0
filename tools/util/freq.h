/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_FREQ_H
#define SOEKRISCTL_FREQ_H

#include "util/util.h"

/* The module's bounds on a skip list. */
#define FREQ_LEAST_KHZ 10000
#define MAX_SKIPS 64
/* Above this, somebody has typed Hz for kHz. */
#define FREQ_MOST_KHZ 20000000

/* Ascending, without repeats. One sysfs page cannot list many more. */
struct freqs {
	unsigned int count;
	unsigned int khz[512];
};

struct freqs *freqs_new(void);
struct freqs *freqs_copy(const struct freqs *freqs);
bool freqs_has(const struct freqs *freqs, unsigned int khz);
bool freqs_equal(const struct freqs *a, const struct freqs *b);
void freqs_add(struct freqs *freqs, unsigned int khz);
void freqs_merge(struct freqs *freqs, const struct freqs *more);
unsigned int freqs_top(const struct freqs *freqs);
struct freqs *freqs_from_sysfs(const char *text);
char *freqs_to_sysfs(const struct freqs *freqs);

char *freq_format(unsigned int khz);
char *freqs_format(const struct freqs *freqs);

/* Exact, as "437.5"; and as "384 437.5 MHz" or "none". */
#define MHZ(khz) freq_format(khz)
#define MHZ_LIST(freqs) freqs_format(freqs)

/*
 * What people type. "none" and "0" are a limit of 0, and an empty list. On
 * failure what is wrong is appended to *@why, and the result is untouched.
 */
bool freq_parse(const char *text, unsigned int *khz, char **why);
bool freqs_parse(const char *text, struct freqs *freqs, char **why);

#endif
