// SPDX-License-Identifier: GPL-2.0-only
/* Frequency selection, and the board table. */

#include <kunit/test.h>
#include <linux/prandom.h>

#include "../core/boards.c"
#include "../core/freq.c"

#define END                                    \
	{                                      \
		.frequency = CPUFREQ_TABLE_END \
	}
#define KHZ(khz)                   \
	{                          \
		.frequency = (khz) \
	}

static struct cpufreq_frequency_table r7800[] = {
	KHZ(384000), KHZ(600000), KHZ(800000), KHZ(1000000), KHZ(1400000), KHZ(1725000), END,
};

static const struct soekris_skips no_skips;

static struct soekris_usable fill(struct kunit *test, struct cpufreq_frequency_table *table,
				  u32 min_khz, u32 max_khz, const struct soekris_skips *skips)
{
	struct soekris_usable usable = { .min_khz = min_khz, .max_khz = max_khz };
	unsigned int room = soekris_usable_room(table);

	usable.khz = kunit_kcalloc(test, 3 * room, sizeof(u32), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, usable.khz);
	usable.uv = usable.khz + room;
	usable.table_uv = usable.uv + room;
	soekris_usable_fill(&usable, table, skips);
	return usable;
}

static void test_selection_rounds_up_and_stops_at_the_ends(struct kunit *test)
{
	static const struct soekris_skips ends = { 2, { 384000, 1725000 } };
	struct soekris_usable usable = fill(test, r7800, 384000, 1725000, &ends);

	KUNIT_EXPECT_EQ(test, soekris_select(&usable, 0), 600000);
	KUNIT_EXPECT_EQ(test, soekris_select(&usable, 800000), 800000);
	KUNIT_EXPECT_EQ(test, soekris_select(&usable, 800001), 1000000);
	KUNIT_EXPECT_EQ(test, soekris_select(&usable, U32_MAX), 1400000);
}

/* Mainline's RK3568, in another order: two runs of entries share a voltage. One is unknown. */
static void test_a_faster_entry_at_no_more_voltage_is_selected_instead(struct kunit *test)
{
	static struct cpufreq_frequency_table table[] = {
		KHZ(1992000), KHZ(1800000), KHZ(1416000), KHZ(1104000),
		KHZ(408000),  KHZ(600000),  KHZ(816000),  END,
	};
	static const u32 uv[] = { 1150000, 1150000, 0, 900000, 850000, 850000, 850000 };
	struct soekris_usable usable = fill(test, table, 0, U32_MAX, &no_skips);

	memcpy(usable.table_uv, uv, sizeof(uv));
	soekris_usable_fill(&usable, table, &no_skips);
	KUNIT_EXPECT_EQ(test, soekris_select(&usable, 0), 816000);
	KUNIT_EXPECT_EQ(test, soekris_select(&usable, 816001), 1104000);
	KUNIT_EXPECT_EQ(test, soekris_select(&usable, 1104001), 1416000);
	KUNIT_EXPECT_EQ(test, soekris_select(&usable, 1416001), 1992000);
	usable.thrifty = true;
	KUNIT_EXPECT_EQ(test, soekris_select(&usable, 0), 408000);
	KUNIT_EXPECT_EQ(test, soekris_select(&usable, 1416001), 1800000);
}

static void test_a_messy_table_is_sorted_and_cleaned(struct kunit *test)
{
	static struct cpufreq_frequency_table table[] = {
		KHZ(800000), KHZ(CPUFREQ_ENTRY_INVALID), KHZ(1600000), KHZ(800000), KHZ(400000),
		END,
	};
	static const u32 wanted[] = { 400000, 800000, 1600000 };
	struct soekris_usable usable = fill(test, table, 0, U32_MAX, &no_skips);

	KUNIT_ASSERT_EQ(test, usable.count, ARRAY_SIZE(wanted));
	KUNIT_EXPECT_MEMEQ(test, usable.khz, wanted, sizeof(wanted));
}

static void test_a_boost_entry_inside_the_limits_is_used_only_with_boost(struct kunit *test)
{
	static struct cpufreq_frequency_table table[] = {
		KHZ(400000), KHZ(800000), { .flags = CPUFREQ_BOOST_FREQ, .frequency = 900000 }, END
	};
	struct soekris_usable usable = fill(test, table, 0, 900000, &no_skips);

	KUNIT_EXPECT_EQ(test, soekris_select(&usable, U32_MAX), 800000);
	usable.boost = true;
	soekris_usable_fill(&usable, table, &no_skips);
	KUNIT_EXPECT_EQ(test, soekris_select(&usable, U32_MAX), 900000);
}

static void test_limits_win_when_skips_leave_nothing(struct kunit *test)
{
	static struct soekris_skips low = { 2, { 384000, 600000 } };
	struct soekris_usable usable = fill(test, r7800, 384000, 600000, &low);

	KUNIT_EXPECT_EQ(test, soekris_select(&usable, U32_MAX), 600000);
	KUNIT_EXPECT_FALSE(test, soekris_all_skipped(r7800, &low));
	KUNIT_EXPECT_TRUE(test, soekris_all_skipped(&r7800[5],
						    &(struct soekris_skips){ 1, { 1725000 } }));
}

static void test_the_upper_limit_wins_when_limits_cross(struct kunit *test)
{
	struct soekris_usable usable = fill(test, r7800, 1400000, 800000, &no_skips);

	KUNIT_EXPECT_EQ(test, usable.count, 1);
	KUNIT_EXPECT_EQ(test, usable.khz[0], 800000);
}

static void test_a_driver_without_a_table_gets_steps(struct kunit *test)
{
	static const struct soekris_skips one = { 1, { 600000 } };
	static const u32 wanted[] = { 437500, 500000, 700000, 750000 };
	struct soekris_usable usable = fill(test, NULL, 437500, 750000, &one);

	KUNIT_ASSERT_EQ(test, usable.count, ARRAY_SIZE(wanted));
	KUNIT_EXPECT_MEMEQ(test, usable.khz, wanted, sizeof(wanted));

	usable = fill(test, NULL, 1, U32_MAX, &one);
	KUNIT_EXPECT_LE(test, usable.count, soekris_usable_room(NULL));
}

static bool listed(const u32 *khz, unsigned int count, u32 wanted)
{
	while (count--)
		if (khz[count] == wanted)
			return true;
	return false;
}

static u32 random_khz(struct rnd_state *rng)
{
	return (prandom_u32_state(rng) % 16 + 1) * 100000;
}

static void check_random_policy(struct kunit *test, u32 seed)
{
	struct cpufreq_frequency_table table[13] = {};
	u32 khz[12], allowed[12], room[13], uv[13], unknown[13] = {}, want, got;
	struct soekris_usable usable = { .khz = room, .uv = uv, .table_uv = unknown };
	unsigned int i, count, allowed_count = 0;
	struct soekris_skips skips;
	struct rnd_state rng;

	prandom_seed_state(&rng, seed);
	count = prandom_u32_state(&rng) % ARRAY_SIZE(khz) + 1;
	for (i = 0; i < count; i++) {
		khz[i] = random_khz(&rng);
		table[i].frequency = khz[i];
	}
	table[count].frequency = CPUFREQ_TABLE_END;
	skips.count = prandom_u32_state(&rng) % 20;
	for (i = 0; i < skips.count; i++)
		skips.khz[i] = random_khz(&rng);

	/* As the core does, keep one entry inside the limits. */
	usable.min_khz = min(khz[0], random_khz(&rng) - 50000);
	usable.max_khz = max(khz[0], random_khz(&rng));
	for (i = 0; i < count; i++)
		if (khz[i] >= usable.min_khz && khz[i] <= usable.max_khz &&
		    !listed(skips.khz, skips.count, khz[i]))
			allowed[allowed_count++] = khz[i];

	soekris_usable_fill(&usable, table, &skips);
	want = prandom_u32_state(&rng) % 1800000;
	got = soekris_select(&usable, want);

	KUNIT_ASSERT_TRUE_MSG(test, listed(khz, count, got), "seed %u", seed);
	KUNIT_ASSERT_GE_MSG(test, got, usable.min_khz, "seed %u", seed);
	KUNIT_ASSERT_LE_MSG(test, got, usable.max_khz, "seed %u", seed);
	if (!allowed_count)
		return;

	KUNIT_ASSERT_TRUE_MSG(test, listed(allowed, allowed_count, got), "seed %u", seed);
	for (i = 0; i < allowed_count; i++) {
		bool better = got < want ? allowed[i] > got :
					   allowed[i] >= want && allowed[i] < got;

		KUNIT_ASSERT_FALSE_MSG(test, better, "seed %u", seed);
	}
}

static void test_any_choice_is_the_best_inside_the_limits_and_not_skipped(struct kunit *test)
{
	u32 seed;

	for (seed = 1; seed <= 3000; seed++)
		check_random_policy(test, seed);
}

static void test_each_known_board_has_a_source_and_skips_no_top_clock(struct kunit *test)
{
	const struct soekris_board *board;

	for (board = soekris_boards; board->name; board++) {
		KUNIT_EXPECT_TRUE(test, board->reason && board->source && board->compatible[0]);
		KUNIT_EXPECT_NULL(test, board->compatible[ARRAY_SIZE(board->compatible) - 1]);
		KUNIT_EXPECT_TRUE(test, soekris_board_skips(board, board->skip_khz[0] ?: 1, 0));
		KUNIT_EXPECT_FALSE(test, soekris_board_skips(board, 1000000, 2));
	}
}

static struct kunit_case freq_cases[] = {
	KUNIT_CASE(test_selection_rounds_up_and_stops_at_the_ends),
	KUNIT_CASE(test_a_faster_entry_at_no_more_voltage_is_selected_instead),
	KUNIT_CASE(test_a_messy_table_is_sorted_and_cleaned),
	KUNIT_CASE(test_a_boost_entry_inside_the_limits_is_used_only_with_boost),
	KUNIT_CASE(test_limits_win_when_skips_leave_nothing),
	KUNIT_CASE(test_the_upper_limit_wins_when_limits_cross),
	KUNIT_CASE(test_a_driver_without_a_table_gets_steps),
	KUNIT_CASE(test_any_choice_is_the_best_inside_the_limits_and_not_skipped),
	KUNIT_CASE(test_each_known_board_has_a_source_and_skips_no_top_clock),
	{}
};

static struct kunit_suite freq_suite = { .name = "soekris-freq", .test_cases = freq_cases };
kunit_test_suite(freq_suite);
