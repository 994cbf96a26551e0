// SPDX-License-Identifier: GPL-2.0-only
/* What "compare" makes of its slices, and of the time that it is given. */

#include "cmd/compare/contrast.h"
#include "unit.h"
#include "util/duration.h"

/* A setup's usual figures. 0 was not measured, but for the drops. */
struct usual {
	double ping_ms, mhz, watts, drops;
};

static double noise(double share)
{
	return 1 + share * (rand() % 2001 - 1000) / 1000;
}

static void fill(struct tally *tally, size_t rounds, struct usual usual, double share)
{
	const double centres[NR_FIGURES] = { [PING_P99_MS] = usual.ping_ms,
					     [CLOCK_KHZ] = usual.mhz * 1000,
					     [WATTS] = usual.watts,
					     [DROPPED] = usual.drops };

	tally->count = rounds;
	for (enum figure figure = 0; figure < NR_FIGURES; figure++) {
		for (size_t i = 0; i < rounds; i++)
			tally->slices[figure][i] = centres[figure] || figure == DROPPED ?
							   centres[figure] * noise(share) :
							   UNKNOWN;
		tally->whole[figure] = tally_percentile(tally, figure, 0.5);
	}
}

static void test_the_same_noisy_setup_twice_hardly_ever_differs(void)
{
	static const size_t rounds[] = { 6, 8, 20, 120 };
	static struct tally a, b;

	srand(1);
	for (size_t i = 0; i < ARRAY_SIZE(rounds); i++) {
		unsigned int false_alarms = 0;

		for (int run = 0; run < 1000; run++) {
			fill(&a, rounds[i], (struct usual){ 10 }, 0.9);
			fill(&b, rounds[i], (struct usual){ 10 }, 0.9);
			false_alarms += !!contrast(&a, &b, PING_P99_MS);
		}
		CHECK_FOR(UINT(false_alarms), false_alarms <= 10);
	}
}

static void test_a_gap_counts_only_if_it_is_larger_than_the_spread(void)
{
	static struct tally a, b;

	srand(1);
	/* So many slices that the ranks are sure of the gap. */
	fill(&a, MAX_ROUNDS, (struct usual){ 10 }, 0.5);
	fill(&b, MAX_ROUNDS, (struct usual){ 13 }, 0.5);
	CHECK(!contrast(&a, &b, PING_P99_MS));
	fill(&b, MAX_ROUNDS, (struct usual){ 30 }, 0.5);
	CHECK(contrast(&a, &b, PING_P99_MS) == -1 && contrast(&b, &a, PING_P99_MS) == 1);
	CHECK(!contrast(&a, &b, WATTS));
}

static void test_a_stall_hides_no_gap_and_a_tiny_gap_is_none(void)
{
	static struct tally a, b;

	srand(1);
	fill(&a, 20, (struct usual){ 1, 1000 }, 0.001);
	fill(&b, 20, (struct usual){ 3, 1020 }, 0.001);
	a.slices[PING_P99_MS][3] = 900;
	a.slices[PING_P99_MS][4] = UNKNOWN;
	CHECK(contrast(&a, &b, PING_P99_MS) == -1);
	CHECK(!contrast(&a, &b, CLOCK_KHZ));
}

static void test_the_verdict_puts_speed_first_and_then_cost(void)
{
	static const struct {
		const char *winner, *words;
		struct usual soekris, performance, old;
	} cases[] = {
		{ "soekris", "faster than your old", { 2, 700 }, { 2, 1700 }, { 9, 600 } },
		{ "soekris", "mean clock 7", { 2, 750 }, { 2, 1700 }, { 2, 1100 } },
		{ "soekris", "no more packets", { 0, 700 }, { 0, 1700 }, { 0, 1100 } },
		{ "soekris", "a little faster", { 1.5, 700 }, { 1, 1700 }, { 9, 600 } },
		{ "soekris", "just as well", { 2, 1700 }, { 2, 1700 }, { 9, 600 } },
		{ "performance", "ping p99 0.5", { 2, 200 }, { 0.55, 716 }, { 9, 48 } },
		{ "performance", "dropped", { 2, 700, 0, 50 }, { 2, 1700 }, { 2, 600, 0, 90 } },
		/* The meter shows that the lower clock saves nothing. */
		{ "performance", "than soekris", { 1.5, 700, 4 }, { 1, 1700, 4 }, { 9, 600, 4 } },
		{ "trade-off", "power 3.0", { 5, 700, 3.05 }, { 1, 1700, 4 }, { 9, 600, 3 } },
		{ "trade-off", "mean clock", { 1.5, 700 }, { 1, 1700 }, { 1, 1700 } },
		{ "old", "faster than soekris", { 5, 700 }, { 1, 1700 }, { 1, 900 } },
		{ "old", "mean clock 6", { 2, 900 }, { 2, 1700 }, { 2, 650 } },
		{ "no difference", "no difference", { 2, 700 }, { 2, 1700 }, { 2, 700 } },
	};
	static struct tally soekris, performance, old;

	srand(1);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct choice choice;

		fill(&soekris, 20, cases[i].soekris, 0.001);
		fill(&performance, 20, cases[i].performance, 0.001);
		fill(&old, 20, cases[i].old, 0.001);
		choice = choice_make(&soekris, &performance, &old);
		CHECK_FOR(choice.sentence.text, !strcmp(choice.winner, cases[i].winner));
		CHECK_FOR(choice.sentence.text, strstr(choice.sentence.text, cases[i].words));
	}
}

static void test_a_time_is_read_as_people_type_it(void)
{
	static const struct {
		const char *text;
		double seconds;
	} cases[] = {
		{ "90", 90 },	  { "10m", 600 },   { "10 Minutes", 600 },
		{ "1.5h", 5400 }, { "24h", 86400 }, { "4s" },
		{ "25h" },	  { "500ms" },	    { "1m30s" },
		{ "1,5h" },	  { "-5m" },	    { "1e3" },
		{ "nan" },	  { "0x10" },	    { "" },
		{ "m" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		double seconds;
		int code = duration_parse("--live", cases[i].text, 5, &seconds);

		if (cases[i].seconds)
			CHECK_FOR(cases[i].text, !code && seconds == cases[i].seconds);
		else
			CHECK_FOR(cases[i].text, code && strstr(printed(), "--live: '"));
	}
}

const struct test contrast_tests[] = {
	TEST(the_same_noisy_setup_twice_hardly_ever_differs),
	TEST(a_gap_counts_only_if_it_is_larger_than_the_spread),
	TEST(a_stall_hides_no_gap_and_a_tiny_gap_is_none),
	TEST(the_verdict_puts_speed_first_and_then_cost),
	TEST(a_time_is_read_as_people_type_it),
	{ NULL },
};
