/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_FREQ_H
#define SOEKRISCTL_FREQ_H

#include "util/util.h"

/* The module's bounds on a skip list. */
#define FREQ_LEAST_KHZ 10000
#define MAX_SKIPS 64
/* Above this, somebody has typed Hz for kHz. */
#define FREQ_MOST_KHZ 20000000

/* One sysfs page cannot list many more. */
#define MAX_FREQS 512

/* Ascending, without repeats. All zeroes is empty. */
struct freqs {
	unsigned int count;
	unsigned int khz[MAX_FREQS];
};

bool freqs_has(const struct freqs *freqs, unsigned int khz);
bool freqs_equal(const struct freqs *a, const struct freqs *b);
void freqs_add(struct freqs *freqs, unsigned int khz);
void freqs_merge(struct freqs *freqs, const struct freqs *more);
void freqs_add_common(struct freqs *freqs, const struct freqs *a, const struct freqs *b);
unsigned int freqs_top(const struct freqs *freqs);
struct freqs freqs_from_sysfs(const char *text);
struct page freqs_to_sysfs(const struct freqs *freqs);
struct page freqs_format(const struct freqs *freqs);

/* A temporary, like TEXT(). Never rounded ("437.5"), as a count of kHz has ten digits at most. */
#define MHZ(khz) brief_format("%.10g", (khz) / 1000.0).text
/* As "384 437.5 MHz" or "none". */
#define MHZ_LIST(freqs) freqs_format(freqs).text

/*
 * These parse what people type. "none" and "0" give a limit of 0, or an empty list. On failure the
 * reason is appended to *@why, and the result is untouched.
 */
bool freq_parse(const char *text, unsigned int *khz, char **why);
bool freqs_parse(const char *text, struct freqs *freqs, char **why);

/* These write what the two above can parse, such as "437.5MHz" or "none". */
struct page freq_spell(unsigned int khz);
struct page freqs_spell(const struct freqs *freqs, const char *separator);

#endif
