// SPDX-License-Identifier: GPL-2.0-only
/* Lengths of time, as people read and type them. */

#include "util/duration.h"
#include "util/output.h"

#define MINUTE 60
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

static const struct unit {
	unsigned int seconds;
	const char *shown, *typed;
} units[] = {
	{ 1, "s", "s sec secs second seconds" },
	{ MINUTE, "min", "m min mins minute minutes" },
	{ HOUR, "h", "h hr hrs hour hours" },
	{ DAY, "days", "d day" },
};

struct brief duration_format(double seconds)
{
	const struct unit *unit = units + ARRAY_SIZE(units) - 1;
	double count;

	while (unit > units && seconds < 2 * unit->seconds)
		unit--;
	count = seconds / unit->seconds;
	return brief_format("%.*f %s", count < 9.95, count, unit->shown);
}

/* A number without a unit is in seconds. */
int duration_parse(const char *flag, const char *text, unsigned int least, double *seconds)
{
	char *end;
	double count = strtod(text, &end);
	bool decimal = end > text && end == text + strspn(text, DIGITS ".");

	end += strspn(end, " ");
	for (size_t i = 0; decimal && i < ARRAY_SIZE(units); i++) {
		if (*end && !has_word(units[i].typed, end))
			continue;
		*seconds = count * units[i].seconds;
		if (*seconds >= least && *seconds <= DAY)
			return EXIT_OK;
		return fail(EXIT_INPUT, "%s: '%.40s' is not from %us to 24h%s", flag, text, least,
			    *end ? "" : "; without a unit it is in seconds");
	}
	return fail(EXIT_INPUT, "%s: '%.40s' is not a time; write it like 90s, 10m or 1.5h", flag,
		    text);
}
