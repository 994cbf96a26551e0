// SPDX-License-Identifier: GPL-2.0-only
/* Tunables to and from text. */

#include <kunit/test.h>

#include "../core/parse.c"

static void test_a_number_must_be_whole_decimal_and_in_range(struct kunit *test)
{
	static const char *const bad[] = {
		"", "\n", "9", "101", "-10", "50%", "50 60", "5.0", "0x20", "4294967346",
	};
	struct soekris_range range = { .min = 10, .max = 100 };
	u32 i, value = 77;

	for (i = 0; i < ARRAY_SIZE(bad); i++)
		KUNIT_EXPECT_EQ_MSG(test, soekris_parse_number(bad[i], &range, &value), -EINVAL,
				    "'%s'", bad[i]);
	KUNIT_EXPECT_EQ(test, soekris_parse_number("0", &range, &value), -EINVAL);
	KUNIT_EXPECT_EQ(test, value, 77);

	KUNIT_EXPECT_EQ(test, soekris_parse_number("010\n", &range, &value), 0);
	KUNIT_EXPECT_EQ(test, value, 10);
	range.or_zero = true;
	KUNIT_EXPECT_EQ(test, soekris_parse_number("0", &range, &value), 0);
	KUNIT_EXPECT_EQ(test, value, 0);
}

static void expect_skips(struct kunit *test, const char *text, const char *wanted)
{
	struct soekris_skips skips;
	char line[64];

	KUNIT_ASSERT_EQ_MSG(test, soekris_parse_skips(text, &skips), 0, "'%s'", text);
	soekris_format_list(line, sizeof(line), skips.khz, skips.count);
	KUNIT_EXPECT_STREQ(test, line, wanted);
}

static void test_skips_read_back_sorted_whatever_the_separators(struct kunit *test)
{
	expect_skips(test, "", "\n");
	expect_skips(test, "\n", "\n");
	expect_skips(test, "384000", "384000\n");
	expect_skips(test, " 600000, 384000\t600000,\r\n", "384000 600000\n");
	expect_skips(test, "4294967295 10000", "10000 4294967295\n");
}

static void test_a_bad_skip_refuses_the_list(struct kunit *test)
{
	static const char *const bad[] = {
		"384",	       "0",
		"600000 9999", "-384000",
		"384MHz",      "384000;600000",
		"4294967296",  "100000000000000000000000000000",
	};
	struct soekris_skips skips;
	u32 i;

	for (i = 0; i < ARRAY_SIZE(bad); i++)
		KUNIT_EXPECT_EQ_MSG(test, soekris_parse_skips(bad[i], &skips), -EINVAL, "'%s'",
				    bad[i]);
}

static void test_a_list_holds_64_skips_and_no_more(struct kunit *test)
{
	struct soekris_skips skips;
	char text[65 * 6 + 1];
	int i;

	for (i = 0; i < 65; i++)
		snprintf(text + 6 * i, 7, "%u ", (u16)(10000 + i));
	KUNIT_EXPECT_EQ(test, soekris_parse_skips(text, &skips), -EINVAL);
	KUNIT_EXPECT_EQ(test, soekris_parse_skips(text + 6, &skips), 0);
	KUNIT_EXPECT_EQ(test, skips.count, 64);
}

static void test_a_long_list_is_cut_between_entries(struct kunit *test)
{
	static const u32 khz[] = { 384000, 600000, 800000, 1000000 };
	char line[24];

	KUNIT_EXPECT_EQ(test, soekris_format_list(line, sizeof(line), khz, ARRAY_SIZE(khz)), 14);
	KUNIT_EXPECT_STREQ(test, line, "384000 600000\n");
}

static struct kunit_case parse_cases[] = {
	KUNIT_CASE(test_a_number_must_be_whole_decimal_and_in_range),
	KUNIT_CASE(test_skips_read_back_sorted_whatever_the_separators),
	KUNIT_CASE(test_a_bad_skip_refuses_the_list),
	KUNIT_CASE(test_a_list_holds_64_skips_and_no_more),
	KUNIT_CASE(test_a_long_list_is_cut_between_entries),
	{}
};

static struct kunit_suite parse_suite = { .name = "soekris-parse", .test_cases = parse_cases };
kunit_test_suite(parse_suite);
