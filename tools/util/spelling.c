// SPDX-License-Identifier: GPL-2.0-only
/* "Did you mean": the name that is near a mistyped one. */

#include <ctype.h>

#include "util/util.h"

#define LONGEST 40

/* How many letters are missing, extra or wrong, or pairs of them swapped. */
static unsigned int slips(const char *a, const char *b)
{
	size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
	unsigned int cost[LONGEST + 1][LONGEST + 1];

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			cost[i][j] = i + j;
			if (i && j)
				cost[i][j] = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
						 cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
		}
	}
	return cost[rows][columns];
}

/* Whether @whole has @part from the start of one of its words. */
static bool has_part(const char *whole, const char *part)
{
	const char *found = strstr(whole, part);

	return strlen(part) >= 3 && found && (found == whole || strchr("_-", found[-1]));
}

static bool is_near(const char *typed, const char *name)
{
	size_t first_word = strcspn(name, "_");

	return slips(typed, name) <= (strlen(name) < 6 ? 1 : 2) || has_part(typed, name) ||
	       has_part(name, typed) || !strncmp(typed, name, first_word + 1);
}

/* @names are in lower case. Returns NULL if none is near. */
const char *near_name(const char *typed, const char *const *names, size_t count)
{
	char lower[LONGEST + 1] = "";
	const char *best = NULL;

	for (size_t i = 0; i < LONGEST && typed[i]; i++)
		lower[i] = tolower((unsigned char)typed[i]);
	for (size_t i = 0; i < count; i++)
		if (is_near(lower, names[i]) &&
		    (!best || slips(lower, names[i]) < slips(lower, best)))
			best = names[i];
	return best;
}
