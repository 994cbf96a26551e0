// SPDX-License-Identifier: GPL-2.0-only
/* Sets of frequencies, and parsing and printing frequencies without any rounding. */

#include <ctype.h>

#include "util/freq.h"

#define LIST_WIDTH 464
#define BLANKS " \t"
#define SEPARATORS BLANKS ",;"

/* A number as typed: the digits on both sides of the decimal mark, and the unit. */
struct typed {
	const char *start, *fraction, *end;
	int whole_digits, fraction_digits;
	char mark;
	bool has_unit;
	int exponent; /* the power of ten that converts the unit to kHz */
};

bool freqs_has(const struct freqs *freqs, unsigned int khz)
{
	for (unsigned int i = 0; i < freqs->count; i++)
		if (freqs->khz[i] == khz)
			return true;
	return false;
}

bool freqs_equal(const struct freqs *a, const struct freqs *b)
{
	return a->count == b->count && !memcmp(a->khz, b->khz, a->count * sizeof(*a->khz));
}

void freqs_add(struct freqs *freqs, unsigned int khz)
{
	unsigned int i;

	if (freqs->count == ARRAY_SIZE(freqs->khz) || freqs_has(freqs, khz))
		return;
	for (i = freqs->count++; i && freqs->khz[i - 1] > khz; i--)
		freqs->khz[i] = freqs->khz[i - 1];
	freqs->khz[i] = khz;
}

void freqs_merge(struct freqs *freqs, const struct freqs *more)
{
	for (unsigned int i = 0; i < more->count; i++)
		freqs_add(freqs, more->khz[i]);
}

/* Adds those that both @a and @b have. */
void freqs_add_common(struct freqs *freqs, const struct freqs *a, const struct freqs *b)
{
	for (unsigned int i = 0; i < a->count; i++)
		if (freqs_has(b, a->khz[i]))
			freqs_add(freqs, a->khz[i]);
}

unsigned int freqs_top(const struct freqs *freqs)
{
	return freqs->count ? freqs->khz[freqs->count - 1] : 0;
}

struct freqs freqs_from_sysfs(const char *text)
{
	struct freqs freqs = { 0 };

	while (*(text += strcspn(text, DIGITS))) {
		unsigned long khz = strtoul(text, NULL, 10);

		if (khz && khz <= INT32_MAX)
			freqs_add(&freqs, khz);
		text += strspn(text, DIGITS);
	}
	return freqs;
}

struct page freqs_to_sysfs(const struct freqs *freqs)
{
	struct page list = { "" };

	for (unsigned int i = 0; i < freqs->count; i++)
		page_append(&list, "%s%u", i ? " " : "", freqs->khz[i]);
	return list;
}

struct page freqs_format(const struct freqs *freqs)
{
	struct page list = { "" };

	for (unsigned int i = 0; i < freqs->count; i++) {
		if (strlen(list.text) > LIST_WIDTH)
			return page_format("%s... %s MHz", list.text, MHZ(freqs_top(freqs)));
		page_append(&list, "%s ", MHZ(freqs->khz[i]));
	}
	return page_format("%s%s", list.text, freqs->count ? "MHz" : "none");
}

struct page freq_spell(unsigned int khz)
{
	return page_format(khz ? "%sMHz" : "none", MHZ(khz));
}

struct page freqs_spell(const struct freqs *freqs, const char *separator)
{
	struct page list = freq_spell(freqs->count ? freqs->khz[0] : 0);

	for (unsigned int i = 1; i < freqs->count; i++)
		page_append(&list, "%s%s", separator, freq_spell(freqs->khz[i]).text);
	return list;
}

/* Takes the unit at @number->end, if there is one. */
static void scan_unit(struct typed *number)
{
	static const char prefixes[] = "kmgt";
	const char *unit = number->end + strspn(number->end, BLANKS);
	const char *prefix = *unit ? strchr(prefixes, tolower((unsigned char)*unit)) : NULL;
	const char *end = unit + !!prefix;

	if (starts_with_any_case(end, "hz"))
		end += 2;
	if (end == unit)
		return;
	number->has_unit = true;
	number->exponent = prefix ? 3 * (prefix - prefixes) : -3;
	number->end = end;
}

static bool scan(const char *text, struct typed *number)
{
	const char *mark = text + strspn(text, DIGITS);

	*number = (struct typed){ .start = text, .end = mark, .whole_digits = mark - text };
	/* A number of five digits or more is in kHz, so a comma after it separates entries. */
	if ((*mark == '.' || (*mark == ',' && mark > text && mark - text < 5)) &&
	    isdigit((unsigned char)mark[1])) {
		number->mark = *mark;
		number->fraction = mark + 1;
		number->fraction_digits = strspn(mark + 1, DIGITS);
		number->end = number->fraction + number->fraction_digits;
	}
	if (number->end == text)
		return false;
	scan_unit(number);
	return strchr(SEPARATORS, *number->end);
}

/* The number times ten to the @exponent. Stops growing once it is far too large. */
static uint64_t scale(const struct typed *number, int exponent, bool *exact)
{
	int digits = number->whole_digits + number->fraction_digits;
	int kept = number->whole_digits + exponent;
	uint64_t value = 0;

	*exact = true;
	for (int i = 0; i < digits || i < kept; i++) {
		int digit = 0;

		if (i < number->whole_digits)
			digit = number->start[i] - '0';
		else if (i < digits)
			digit = number->fraction[i - number->whole_digits] - '0';

		if (i >= kept)
			*exact &= !digit;
		else if (value <= UINT32_MAX)
			value = value * 10 + digit;
	}
	return value;
}

static bool plausible(uint64_t khz)
{
	return khz >= FREQ_LEAST_KHZ && khz <= FREQ_MOST_KHZ;
}

/* Suggests the first unit with which the number would be a plausible CPU clock. */
static void suggest_unit(const struct typed *number, char **why)
{
	static const int exponents[] = { 3, 6, -3, 0 };

	for (size_t i = 0; i < ARRAY_SIZE(exponents); i++) {
		bool exact;
		uint64_t khz = scale(number, exponents[i], &exact);

		if (!exact || !plausible(khz))
			continue;
		if (exponents[i] == 6)
			append(why, "; did you mean %sGHz?", MHZ((unsigned int)khz / 1000));
		else
			append(why, "; did you mean %sMHz?", MHZ(khz));
		return;
	}
}

/* Parses one frequency and moves @text past it. */
static bool parse_one(const char **text, unsigned int *result, char **why)
{
	struct typed number;
	uint64_t khz;
	bool exact;
	int len;

	if (!scan(*text, &number)) {
		append(why, "'%.40s' is not a frequency; write it like 600MHz, 1.4GHz or 600000",
		       *text);
		return false;
	}
	len = MIN(number.end - number.start, 40);
	khz = scale(&number, number.exponent, &exact);

	if (number.mark == ',' && number.fraction_digits >= 3 && number.exponent < 6) {
		append(why, "the comma in '%.*s' is ambiguous; %s", len, *text,
		       "leave out thousands separators, and give each frequency its own unit");
	} else if (!plausible(khz)) {
		append(why, "'%.*s' %s too %s for a CPU", len, *text,
		       number.has_unit ? "is" : "has no unit, and as kHz it is",
		       khz < FREQ_LEAST_KHZ ? "slow" : "fast");
		suggest_unit(&number, why);
	} else if (!exact) {
		append(why, "'%.*s' is not a whole number of kHz", len, *text);
	} else {
		*result = khz;
		*text = number.end;
		return true;
	}
	return false;
}

static bool means_none(const char *text)
{
	struct typed number;
	bool exact;

	if (starts_with_any_case(text, "none"))
		return !text[4 + strspn(text + 4, BLANKS)];
	return scan(text, &number) && !number.end[strspn(number.end, BLANKS)] &&
	       !scale(&number, 0, &exact) && exact;
}

bool freq_parse(const char *text, unsigned int *khz, char **why)
{
	const char *rest = text + strspn(text, BLANKS);
	unsigned int value = 0;

	if (!means_none(rest)) {
		if (!parse_one(&rest, &value, why))
			return false;
		if (rest[strspn(rest, SEPARATORS)]) {
			append(why, "'%.40s' is not one frequency", text);
			return false;
		}
	}
	*khz = value;
	return true;
}

bool freqs_parse(const char *text, struct freqs *freqs, char **why)
{
	struct freqs list = { 0 };
	unsigned int khz;

	if (means_none(text + strspn(text, BLANKS)))
		text = "";
	while (*(text += strspn(text, SEPARATORS))) {
		if (!parse_one(&text, &khz, why))
			return false;
		freqs_add(&list, khz);
		if (list.count > MAX_SKIPS) {
			append(why, "more than %d frequencies", MAX_SKIPS);
			return false;
		}
	}
	*freqs = list;
	return true;
}
