// SPDX-License-Identifier: GPL-2.0-only
/* Retry and doubt, against a driver that refuses, drops and clips. */

#include <kunit/test.h>
#include <linux/prandom.h>

#include "../core/distrust.c"

#define ENTRIES 5

/* Frequencies are 1 to ENTRIES, and a list of requests is written as a number, a digit each. */
struct board {
	u32 khz[ENTRIES], uv[ENTRIES];
	struct soekris_usable usable;
	struct soekris_backoff backoffs[ENTRIES];
	struct soekris_distrust distrust;
	u32 refused, clip_khz, believed_khz, real_khz;
	u64 now_us;
};

static struct board *new_board(struct kunit *test)
{
	struct board *board = kunit_kzalloc(test, sizeof(*board), GFP_KERNEL);
	int i;

	KUNIT_ASSERT_NOT_NULL(test, board);
	for (i = 0; i < ENTRIES; i++)
		board->khz[i] = i + 1;
	board->usable = (struct soekris_usable){ 1, ENTRIES, ENTRIES, board->khz, board->uv };
	board->distrust = (struct soekris_distrust){ &board->usable, board->backoffs };
	return board;
}

/* A request for the frequency that is believed to be set never reaches the hardware. */
static u32 drive(struct board *board, u32 khz)
{
	if (khz == board->believed_khz)
		return khz;
	if (board->refused & BIT(khz))
		return 0;
	board->real_khz = min_not_zero(khz, board->clip_khz);
	board->believed_khz = board->real_khz;
	return board->real_khz;
}

static u64 requests(struct board *board, u32 target_khz)
{
	u64 digits = 0;
	u32 khz;

	while (digits < U64_MAX / 10 &&
	       (khz = soekris_next_write(&board->distrust, target_khz, board->believed_khz,
					 board->now_us))) {
		digits = digits * 10 + khz;
		soekris_wrote(&board->distrust, khz, drive(board, khz), board->now_us);
	}
	return digits;
}

static struct board *board_at(struct kunit *test, u32 khz)
{
	struct board *board = new_board(test);

	requests(board, khz);
	return board;
}

static u64 wait_us(const struct board *board, u32 target_khz)
{
	return soekris_retry_at_us(&board->distrust, target_khz, board->now_us) - board->now_us;
}

static void test_a_clock_in_doubt_is_set_by_way_of_a_neighbour(struct kunit *test)
{
	struct board *board = new_board(test);

	KUNIT_EXPECT_EQ(test, requests(board, 5), 45);
	KUNIT_EXPECT_EQ(test, requests(board, 5), 0);
	KUNIT_EXPECT_EQ(test, requests(board, 1), 1);
	soekris_doubt(&board->distrust);
	KUNIT_EXPECT_EQ(test, requests(board, 1), 21);
}

static void test_a_detour_avoids_an_entry_that_no_vote_selects(struct kunit *test)
{
	static const u32 uv[ENTRIES] = { 900, 900, 950, 1000, 1000 };
	struct board *board = new_board(test);

	memcpy(board->uv, uv, sizeof(uv));
	KUNIT_EXPECT_EQ(test, requests(board, 2), 32);
	soekris_doubt(&board->distrust);
	KUNIT_EXPECT_EQ(test, requests(board, 5), 45);
}

static void test_with_one_frequency_the_doubt_waits_for_a_second(struct kunit *test)
{
	struct board *board = new_board(test);

	board->usable.count = 1;
	KUNIT_EXPECT_EQ(test, requests(board, 1), 1);
	board->usable.count = 2;
	KUNIT_EXPECT_EQ(test, requests(board, 1), 21);
}

static void test_a_request_that_the_core_would_drop_takes_a_detour(struct kunit *test)
{
	struct board *board = board_at(test, 1);

	board->believed_khz = 5;
	KUNIT_EXPECT_EQ(test, requests(board, 5), 45);
}

static void test_the_highest_that_works_stands_in_for_the_top_until_that_does(struct kunit *test)
{
	struct board *board = board_at(test, 1);

	board->refused = BIT(5) | BIT(4);
	KUNIT_EXPECT_EQ(test, requests(board, 5), 543);
	KUNIT_EXPECT_EQ(test, wait_us(board, 5), FIRST_BACKOFF_US);
	board->refused = 0;
	board->now_us += FIRST_BACKOFF_US;
	KUNIT_EXPECT_EQ(test, requests(board, 5), 5);
}

static void test_a_refused_floor_gives_way_upwards_and_delays_no_rise(struct kunit *test)
{
	struct board *board = board_at(test, 5);

	board->refused = BIT(1);
	KUNIT_EXPECT_EQ(test, requests(board, 1), 12);
	KUNIT_EXPECT_EQ(test, requests(board, 5), 5);
	KUNIT_EXPECT_EQ(test, requests(board, 1), 2);
}

static void test_the_frequency_that_the_driver_returns_is_believed(struct kunit *test)
{
	struct board *board = board_at(test, 1);

	board->clip_khz = 3;
	KUNIT_EXPECT_EQ(test, requests(board, 5), 54);
	KUNIT_EXPECT_EQ(test, board->distrust.written_khz, 3);
}

static void test_a_wait_doubles_up_to_a_minute_and_a_new_list_ends_it(struct kunit *test)
{
	struct board *board = board_at(test, 4);
	int i;

	board->refused = BIT(5);
	for (i = 0; i < 20; i++) {
		KUNIT_EXPECT_EQ(test, requests(board, 5), 5);
		KUNIT_EXPECT_EQ(test, wait_us(board, 5), min(20000ULL << i, 60000000ULL));
		board->now_us += wait_us(board, 5);
	}
	requests(board, 5);
	soekris_clear_backoffs(&board->distrust);
	KUNIT_EXPECT_EQ(test, requests(board, 5), 5);
}

static void test_after_any_faults_the_hardware_reaches_the_target(struct kunit *test)
{
	struct board *board = new_board(test);
	struct rnd_state rng;
	u32 seed, i, bits;

	for (seed = 1; seed <= 500; seed++) {
		prandom_seed_state(&rng, seed);
		for (i = 0; i < 8; i++) {
			bits = prandom_u32_state(&rng);
			board->refused = bits >> 8;
			board->now_us += bits >> 16;
			if (bits & 128) {
				board->real_khz = bits / 7 % ENTRIES + 1;
				soekris_doubt(&board->distrust);
			}
			KUNIT_ASSERT_LT_MSG(test, requests(board, bits % ENTRIES + 1), 100000000,
					    "seed %u", seed);
		}
		board->refused = 0;
		board->now_us += MAX_BACKOFF_US;
		requests(board, bits % ENTRIES + 1);
		KUNIT_ASSERT_EQ_MSG(test, board->real_khz, bits % ENTRIES + 1, "seed %u", seed);
	}
}

static void test_rounding_is_not_drift(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, soekris_drift(800000, 799999), 0);
	KUNIT_EXPECT_EQ(test, soekris_drift(1725000, 1700000), 0);
	KUNIT_EXPECT_EQ(test, soekris_drift(400000, 375000), 0);
	KUNIT_EXPECT_EQ(test, soekris_drift(250000, 200000), -1);
	KUNIT_EXPECT_EQ(test, soekris_drift(1725000, 0), 0);
	KUNIT_EXPECT_EQ(test, soekris_drift(2200000, 2000000), -1);
	KUNIT_EXPECT_EQ(test, soekris_drift(600000, 1600000), 1);
}

static struct kunit_case distrust_cases[] = {
	KUNIT_CASE(test_a_clock_in_doubt_is_set_by_way_of_a_neighbour),
	KUNIT_CASE(test_a_detour_avoids_an_entry_that_no_vote_selects),
	KUNIT_CASE(test_with_one_frequency_the_doubt_waits_for_a_second),
	KUNIT_CASE(test_a_request_that_the_core_would_drop_takes_a_detour),
	KUNIT_CASE(test_the_highest_that_works_stands_in_for_the_top_until_that_does),
	KUNIT_CASE(test_a_refused_floor_gives_way_upwards_and_delays_no_rise),
	KUNIT_CASE(test_the_frequency_that_the_driver_returns_is_believed),
	KUNIT_CASE(test_a_wait_doubles_up_to_a_minute_and_a_new_list_ends_it),
	KUNIT_CASE(test_after_any_faults_the_hardware_reaches_the_target),
	KUNIT_CASE(test_rounding_is_not_drift),
	{}
};

static struct kunit_suite distrust_suite = { .name = "soekris-distrust",
					     .test_cases = distrust_cases };
kunit_test_suite(distrust_suite);
