// SPDX-License-Identifier: GPL-2.0-only
/* "Did you mean": the name that is nearest to a mistyped one. */

#include <ctype.h>
#include <string.h>

#include "spelling.h"

/* The longest run of letters, not necessarily adjacent, that both names have. */
static unsigned int letters_shared(const char *typed, const char *name)
{
	unsigned int row[33] = { 0 };
	size_t len = strnlen(name, ARRAY_SIZE(row) - 1);

	for (size_t i = 0; typed[i] && i < 64; i++) {
		unsigned int diagonal = 0;

		for (size_t j = 1; j <= len; j++) {
			unsigned int above = row[j];

			if (tolower((unsigned char)typed[i]) == name[j - 1])
				row[j] = diagonal + 1;
			else if (row[j - 1] > above)
				row[j] = row[j - 1];
			diagonal = above;
		}
	}
	return row[len];
}

/* Unlike edit distance, this finds "skip_freqs" for "skip" as well as for "skp_freq". */
const char *nearest_name(const char *typed, const char *const *names, size_t count)
{
	size_t best = 0, best_score = 0;

	for (size_t i = 0; i < count; i++) {
		size_t score = 1000 * letters_shared(typed, names[i]) /
			       (strnlen(typed, 64) + strlen(names[i]));

		if (strcasestr(names[i], typed))
			score += 250;
		if (score > best_score) {
			best = i;
			best_score = score;
		}
	}
	return names[best];
}
