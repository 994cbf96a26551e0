// SPDX-License-Identifier: GPL-2.0-only
/* Frequencies as people type them. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "unit.h"
#include "util/freq.h"

static void test_frequencies_parse_exactly(void)
{
	static const struct {
		const char *text;
		unsigned int khz;
	} cases[] = {
		{ "384MHz", 384000 },
		{ "384 mhz", 384000 },
		{ "1.4GHz", 1400000 },
		{ "1,4 GHz", 1400000 },
		{ "437.5MHz", 437500 },
		{ "384000", 384000 },
		{ "2.61GHz", 2610000 },
		{ "1.2Ghz", 1200000 },
		{ "1,725GHz", 1725000 },
		{ "600000000Hz", 600000 },
		{ "0.0012THz", 1200000 },
		{ " 800000 kHz ", 800000 },
		{ ".6G", 600000 },
		{ "0384000", 384000 },
		{ "384000.0", 384000 },
		{ "1.100001GHz", 1100001 },
		{ "437,5 MHz", 437500 },
		{ "none", 0 },
		{ "0", 0 },
		{ "0 MHz", 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		__freed char *why = NULL;
		unsigned int khz = 1;

		CHECK_FOR(cases[i].text, freq_parse(cases[i].text, &khz, &why));
		CHECK_FOR(cases[i].text, khz == cases[i].khz);
	}
}

static void test_a_bad_frequency_is_refused_with_the_likely_meaning(void)
{
	static const char *const cases[][2] = {
		{ "384", "did you mean 384MHz?" },
		{ "1000", "did you mean 1000MHz?" },
		{ "1.4", "did you mean 1.4GHz?" },
		{ "2", "did you mean 2GHz?" },
		{ "1.4MHz", "did you mean 1.4GHz?" },
		{ "384kHz", "did you mean 384MHz?" },
		{ "384000000", "did you mean 384MHz?" },
		{ "384000MHz", "did you mean 384MHz?" },
		{ "384,000", "ambiguous" },
		{ "1,400 MHz", "ambiguous" },
		{ "600.0005MHz", "whole number of kHz" },
		{ "4295351296", "too fast" },
		{ "18446744073709935616", "too fast" },
		{ "600MHz 800MHz", "not one frequency" },
		{ "-600MHz", "not a frequency" },
		{ "600MHzz", "not a frequency" },
		{ "6e5", "not a frequency" },
		{ "0x60000", "not a frequency" },
		{ "1.2.3GHz", "not a frequency" },
		{ "GHz", "not a frequency" },
		{ "", "not a frequency" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		__freed char *why = NULL;
		unsigned int khz = 1;

		CHECK_FOR(cases[i][0], !freq_parse(cases[i][0], &khz, &why) && khz == 1);
		CHECK_FOR(why, strstr(why, cases[i][1]));
	}
}

static void test_a_comma_separates_entries_or_marks_decimals(void)
{
	static const char *const cases[][2] = {
		{ "600000,384000", "384 600 MHz" },
		{ "48MHz,200MHz", "48 200 MHz" },
		{ "48 MHz, 200 MHz,", "48 200 MHz" },
		{ "384000,1,4GHz;1,725 GHz", "384 1400 1725 MHz" },
		{ "48000,200MHz 48MHz", "48 200 MHz" },
		{ "", "none" },
		{ " None ", "none" },
		{ "48,200MHz", NULL },
		{ "48 200 MHz", NULL },
		{ "384MHz none", NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct freqs list = { 1, { 123000 } };
		__freed char *why = NULL;

		CHECK_FOR(cases[i][0], freqs_parse(cases[i][0], &list, &why) == !!cases[i][1]);
		CHECK_FOR(cases[i][0], !strcmp(MHZ_LIST(&list), cases[i][1] ?: "123 MHz"));
	}
}

static void test_a_list_has_at_most_64_entries(void)
{
	__freed char *text = NULL;
	__freed char *why = NULL;
	struct freqs list;

	for (int i = 1; i <= 65; i++) {
		append(&text, "%d.125MHz ", 1000 + i);
		CHECK(freqs_parse(text, &list, &why) == (i <= 64));
	}
	CHECK(strstr(MHZ_LIST(&list), "... 1064.125 MHz"));
}

static void test_every_frequency_survives_printing_in_any_unit(void)
{
	srand(1);
	for (int i = 0; i < 20000; i++) {
		unsigned int khz = FREQ_LEAST_KHZ + rand() % (FREQ_MOST_KHZ - FREQ_LEAST_KHZ), back;
		__freed char *why = NULL;
		char text[3][64];

		sprintf(text[0], "%sMHz", MHZ(khz));
		sprintf(text[1], "%u,%06u ghz", khz / 1000000, khz % 1000000);
		sprintf(text[2], "%u000Hz", khz);
		for (size_t j = 0; j < ARRAY_SIZE(text); j++)
			CHECK_FOR(text[j], freq_parse(text[j], &back, &why) && back == khz);
	}
}

const struct test freq_tests[] = {
	TEST(frequencies_parse_exactly),
	TEST(a_bad_frequency_is_refused_with_the_likely_meaning),
	TEST(a_comma_separates_entries_or_marks_decimals),
	TEST(a_list_has_at_most_64_entries),
	TEST(every_frequency_survives_printing_in_any_unit),
	{ NULL },
};
