// SPDX-License-Identifier: GPL-2.0-only
/* What "why" makes of the module's ring, each read at 100 s, and of its tallies. */

#include "cmd/why/why.h"
#include "unit.h"

#define RISE(seconds, cause) #seconds "000000 0 0 600000 1725000 300 " cause "\n"
#define MINUTE(top_seconds) "policy 4 61000000 " #top_seconds "000000\n"
#define HELD(seconds, cause) "for " #seconds "000000 " cause "\n"

static struct switches ring;

static bool parse(const char *lines)
{
	__freed char *text = xasprintf("now 100000000\n%s", lines);

	return switches_parse(&ring, text);
}

static void check_summary(const char *text, double own_seconds, const char *wanted)
{
	struct tally tally = tally_parse(text, 4, own_seconds);
	struct page summary = tally_describe(&tally);

	CHECK_FOR(summary.text, !strcmp(summary.text, wanted));
}

static void test_the_summary_says_how_long_and_for_what(void)
{
	static const char *const cases[][2] = {
		{ "at the top 95% of the last minute, mostly for ffmpeg",
		  MINUTE(58) HELD(2, "task sh") HELD(56, "task ffmpeg") },
		{ "at the top 100% of the last minute, partly for packets",
		  MINUTE(61) HELD(20, "task a") HELD(25, "packets -") HELD(16, "io -") },
		{ "never at the top in the last minute", MINUTE(0) },
		{ "at the top 10% of the last minute, mostly for tasks too brief to be named",
		  MINUTE(6) HELD(6, "task -") },
		{ "at the top 10% of the last minute, mostly for newer",
		  MINUTE(6) HELD(6, "newer -") },
		{ "at the top 25% of the last 20 s, mostly for a b",
		  "policy 4 20000000 5000000\n" HELD(5, "task a\\x20b") },
		/* Other policies' causes are theirs. */
		{ "at the top 10% of the last minute",
		  "policy 0 61000000 9000000\n" HELD(9, "task a")
			  MINUTE(6) "policy 40 61000000 9000000\n" HELD(9, "task a") },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		check_summary(cases[i][1], 0, cases[i][0]);
}

static void test_a_moment_is_not_summed_up(void)
{
	static const char *const texts[] = { "", "policy 4 10000 10000\nfor 10000 task a\n" };

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		check_summary(texts[i], 0,
			      "followed for under a second, which is too short to sum up");
}

static void test_its_own_jump_is_no_time_at_the_top(void)
{
	CHECK(parse(RISE(10, "task 6 a") RISE(99, "task 7 soekrisctl")));
	ring.all[1].own = true;
	CHECK(switches_own_seconds(&ring, 0) == 1 && !switches_own_seconds(&ring, 4));
	check_summary(MINUTE(1) HELD(1, "task soekrisctl"), 1,
		      "never at the top in the last minute");
	check_summary(MINUTE(5) HELD(3, "task soekrisctl") HELD(2, "packets -"), 3,
		      "at the top 3% of the last minute, mostly for packets");
}

static void test_names_are_decoded_and_a_foreign_ring_is_refused(void)
{
	__freed char *many = NULL;

	CHECK(parse(RISE(1, "task 7 a\\x20\\x5cx41\\x0a\\x") RISE(2, "task 7 -")));
	CHECK(!strcmp(ring.all[0].cause.task, "a \\x41\n\\x") && !*ring.all[1].cause.task);
	CHECK(ring.all[0].age == 99 && ring.all[0].pid == 7 && ring.all[0].took_us == 300);
	CHECK(!parse("1 0 0 600000 1725000 300 task\n"));
	CHECK(!switches_parse(&ring, (char[]){ "" }));
	for (int i = 1; i <= RING_SIZE; i++)
		append(&many, "1 0 0 600000 1725000 300 task %d a\n", i);
	CHECK(parse(many) && ring.count == RING_SIZE && ring.all[0].pid == 1);
	append(&many, "1 0 0 600000 1725000 300 task 1 a\n");
	CHECK(!parse(many));
}

const struct test switches_tests[] = {
	TEST(the_summary_says_how_long_and_for_what),
	TEST(a_moment_is_not_summed_up),
	TEST(its_own_jump_is_no_time_at_the_top),
	TEST(names_are_decoded_and_a_foreign_ring_is_refused),
	{ NULL },
};
