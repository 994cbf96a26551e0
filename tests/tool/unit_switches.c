// SPDX-License-Identifier: GPL-2.0-only
/* What "why" makes of the module's ring. Each ring here is read at 100 s. */

#include "cmd/why/why.h"
#include "unit.h"

#define LOW 600000
#define TOP 1725000

#define START "1000000 0 0 0 600000 300 start 0 -\n"
#define RISE(seconds, cause) #seconds "000000 0 0 600000 1725000 300 " cause "\n"
#define STAY(seconds, cause) #seconds "000000 0 0 1725000 1725000 0 " cause "\n"
#define DROP(seconds, cause) #seconds "000000 0 0 1725000 600000 300 " cause " 0 -\n"

static struct switches ring;

static bool parse(const char *lines)
{
	__freed char *text = xasprintf("now 100000000\n%s", lines);

	return switches_parse(&ring, text);
}

static void check_summary(int policy, unsigned int clock_khz, const char *wanted)
{
	struct blame blame = blame_find(&ring, policy, TOP, clock_khz);
	struct page summary = blame_describe(&blame);

	CHECK_FOR(summary.text, !strcmp(summary.text, wanted));
}

static void test_the_summary_says_how_long_and_for_what(void)
{
	static const char *const cases[][2] = {
		{ "at the top 95% of the last minute, mostly for ffmpeg",
		  START RISE(43, "task 7 ffmpeg") },
		{ "at the top 100% of the last minute, mostly for packets",
		  START RISE(10, "packets 0 -") },
		{ "never at the top in the last minute",
		  START RISE(10, "task 7 a") DROP(30, "fall") },
		/* One name's time adds up, whatever its process. */
		{ "at the top 50% of the last minute, mostly for cc",
		  START RISE(40, "task 7 cc") DROP(48, "fall") RISE(50, "packets 0 -")
			  DROP(64, "fall") RISE(92, "task 8 cc") },
		{ "at the top 100% of the last minute, partly for b",
		  START RISE(40, "task 7 a") STAY(55, "task 8 b") STAY(80, "io 0 -") },
		/* A resync goes by way of another frequency, and is nobody's load. */
		{ "at the top 100% of the last minute, mostly for a",
		  START RISE(40, "task 7 a") DROP(41, "resync") RISE(41, "resync 0 -") },
		/* Another governor ran before the last start. */
		{ "at the top 25% of the last 20 s, mostly for b",
		  START RISE(40, "task 7 a") DROP(80, "start") RISE(95, "task 8 b") },
		/* What took it to the top has left the ring. */
		{ "at the top 50% of the last 10 s",
		  "90000000 1 1 600000 800000 300 task 7 a\n" DROP(95, "fall") },
		{ "at the top 10% of the last minute, mostly for newer",
		  START RISE(94, "newer 0 -") },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK_FOR(cases[i][1], parse(cases[i][1]));
		check_summary(0, LOW, cases[i][0]);
	}
}

static void test_a_policy_that_has_left_the_ring_has_kept_its_clock(void)
{
	CHECK(parse(RISE(70, "task 7 a")));
	check_summary(1, TOP, "at the top 100% of the last 30 s");
	check_summary(1, LOW, "never at the top in the last 30 s");
}

static void test_a_moment_is_not_summed_up(void)
{
	static const char *const rings[] = { "", "99990000 0 0 0 1725000 300 start 0 -\n" };

	for (size_t i = 0; i < ARRAY_SIZE(rings); i++) {
		CHECK(parse(rings[i]));
		check_summary(0, TOP, "followed for under a second, which is too short to sum up");
	}
}

static void test_its_own_jump_is_no_time_at_the_top(void)
{
	CHECK(parse(START RISE(99, "task 7 soekrisctl")));
	ring.all[1].own = true;
	check_summary(0, TOP, "never at the top in the last minute");
}

static void test_names_are_decoded_and_a_foreign_ring_is_refused(void)
{
	__freed char *many = NULL;

	CHECK(parse(RISE(1, "task 7 a\\x20\\x5cx41\\x0a\\x") RISE(2, "task 7 -")));
	CHECK(!strcmp(ring.all[0].task, "a \\x41\n\\x") && !*ring.all[1].task);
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
	TEST(a_policy_that_has_left_the_ring_has_kept_its_clock),
	TEST(a_moment_is_not_summed_up),
	TEST(its_own_jump_is_no_time_at_the_top),
	TEST(names_are_decoded_and_a_foreign_ring_is_refused),
	{ NULL },
};
