// SPDX-License-Identifier: GPL-2.0-only
/* soekris.conf: reading it, and saving flags into it. */

#include <string.h>
#include <time.h>

#include "config/config.h"
#include "config/uci.h"
#include "unit.h"
#include "util/text.h"

static struct config config;

static int parse(const char *text)
{
	config_free(&config);
	config = (struct config){ 0 };
	return config_parse(&config, "conf", text) ?: config_check(&config);
}

static unsigned int value_of(enum key key, int policy)
{
	const struct setting *setting = config_limit(&config, key, policy);

	return setting ? setting->value : 1;
}

static void test_every_spelling_of_a_file_means_the_same(void)
{
	static const char *const cases[] = {
		"min_freq=600MHz\nskip_freqs=48MHz 200MHz\n",
		"min_freq=600MHz\r\nskip_freqs=48MHz 200MHz\r\n",
		"min_freq=600MHz\rskip_freqs=48MHz 200MHz",
		TEXT_BOM "min_freq=600MHz\n\n\nskip_freqs=48000,200000",
		"export MIN_FREQ=\"600 mhz\"\n\texport\tSkip_Freqs='48MHz' '200MHz'\n",
		"  min_freq \t= 0,6 GHz  # it's = \"low\n; old\n#max_freq=1\nskip_freqs = 48M, 200M#\n",
		"min_freq=\u201c600\u00a0MHz\u201d\nskip_freqs=\u201848MHz 200MHz\u2019\nmax_freq=\"\"\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK_FOR(cases[i], !parse(cases[i]) && !*printed());
		CHECK_FOR(cases[i], config.count == 2 && value_of(KEY_MIN_FREQ, 0) == 600000);
		CHECK_FOR(cases[i], !strcmp(MHZ_LIST(&config.skips), "48 200 MHz"));
	}
}

/* Every policy is named again and again, and in UCI by a section whose name fills half the file. */
static void test_repeated_keys_give_few_warnings_and_take_little_time(void)
{
	__freed char *conf = NULL, *uci = NULL;
	clock_t began = clock();
	FILE *file = text_open();
	size_t lines = 0;

	for (int i = 0; i < 40000; i++)
		fprintf(file, "policy%d.%s_freq=1GHz\n", i / 2 % POLICY_ID_LIMIT,
			i % 2 ? "min" : "max");
	conf = text_close(file);
	file = text_open();
	fprintf(file, "config soekris %0*d\n", TEXT_LIMIT / 2, 0);
	for (int i = 0; i < 20000; i++)
		fprintf(file, "option up_threshold 70\n");
	uci = text_close(file);

	CHECK(!parse(conf) && config.count == 2 * POLICY_ID_LIMIT);
	CHECK(!uci_parse(&config, "uci", uci));
	CHECK(clock() - began < 2 * CLOCKS_PER_SEC);
	for (const char *text = printed(); *text; text++)
		lines += *text == '\n';
	CHECK(lines == 11);
}

static void test_an_error_names_the_file_the_line_and_the_cause(void)
{
	static const char *const cases[][2] = {
		{ "\r\n\r\nmin_freq=600", "conf:3: min_freq: '600' has no unit" },
		{ "\nskip_freq=1GHz",
		  "conf:2: unknown key 'skip_freq'; did you mean 'skip_freqs'?" },
		{ "skip=1GHz", "did you mean 'skip_freqs'?" },
		{ "MAX_SPEED=1GHz", "did you mean 'max_freq'?" },
		{ "scaling_min_freq=1GHz", "did you mean 'min_freq'?" },
		{ "up_treshold=50", "did you mean 'up_threshold'?" },
		{ "policy4.maxfreq=1GHz", "did you mean 'policy4.max_freq'?" },
		{ "cpu0.max_freq=1GHz", "did you mean 'policyN.max_freq'" },
		{ "policy99999999999.max_freq=1GHz", "unknown key" },
		{ "GOVERNOR=ondemand", "'soekrisctl import'" },
		{ "policy0.up_threshold=50", "only min_freq and max_freq take" },
		{ "up_threshold=101", "from 1 to 100" },
		{ "up_threshold=4294967346", "from 1 to 100" },
		{ "up_threshold=", "from 1 to 100" },
		{ "max_slowdown=0",
		  "conf:1: max_slowdown: '0' is not a whole number from 1 to 75" },
		{ "max_slowdown=76%", "from 1 to 75 (percent)" },
		{ "max_slowdown=0.3", "from 1 to 75" },
		{ "max_slowdown=30%%", "from 1 to 75" },
		{ "max_slowdown=%", "from 1 to 75" },
		{ "max-slowdown=30", "did you mean 'max_slowdown'?" },
		{ "sampling_rate=500%", "(microseconds)" },
		{ "sampling_rate=199", "0 or a whole number from 200" },
		{ "io_is_busy=2", "neither 0 nor 1" },
		{ "min_freq 600MHz", "conf:1: expected key=value" },
		{ "min_freq=\"600MHz", "conf:1: a quote is not closed" },
		{ "min_freq=$(reboot)", "not a frequency" },
		{ "min_freq=1GHz\npolicy4.max_freq=800MHz",
		  "conf:2: min_freq (1000 MHz) is above" },
		{ "down_threshold=20", "unknown key 'down_threshold'; soekrisctl(8) lists" },
		{ "sampling_down_factor=100001", "0 or a whole number from 1 to 100000" },
		{ "a=1\nb=2", "conf:2: unknown key" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK_FOR(cases[i][0], parse(cases[i][0]) == EXIT_INPUT);
		CHECK_FOR(cases[i][0], strstr(printed(), cases[i][1]));
	}
}

static void test_a_policys_own_limit_beats_the_general_one_and_a_flag_beats_both(void)
{
	struct setting flag = { KEY_MAX_FREQ, ALL_POLICIES, 800000 };

	CHECK(!parse("Policy4.max_freq=1.8GHz\nmax_freq=1GHz\nmax_freq=1.2GHz"));
	CHECK(strstr(printed(), "conf:3: warning: max_freq replaces the value on line 2"));
	CHECK(value_of(KEY_MAX_FREQ, 0) == 1200000 && value_of(KEY_MAX_FREQ, 4) == 1800000);
	config_override(&config, &(struct config){ &flag, 1 });
	CHECK(value_of(KEY_MAX_FREQ, 0) == 800000 && value_of(KEY_MAX_FREQ, 4) == 800000);
}

static void test_a_percentage_may_have_its_sign(void)
{
	static const char *const cases[] = { "max_slowdown=30", "max_slowdown=30%",
					     "MAX_SLOWDOWN = '30\u00a0%' # cooler" };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		CHECK_FOR(cases[i], !parse(cases[i]) && value_of(KEY_MAX_SLOWDOWN, 0) == 30);
}

static void test_saving_changes_only_the_values(void)
{
	static const char *const cases[][2] = {
		{ "# a\r\nexport MAX_FREQ = \"1 GHz\"  # b\r\nio_is_busy=1",
		  "# a\r\nexport MAX_FREQ = 1400MHz  # b\r\nio_is_busy=1\r\n" },
		{ TEXT_BOM "policy1.max_freq=1GHz\n#max_freq=2GHz\n",
		  TEXT_BOM "#policy1.max_freq=1GHz\n#max_freq=2GHz\nmax_freq=1400MHz\n" },
		{ "max_freq=\nmax_freq=2GHz # caf\xe9\n",
		  "max_freq=1400MHz\n#max_freq=2GHz # caf\xe9\n" },
	};
	struct setting flag = { KEY_MAX_FREQ, ALL_POLICIES, 1400000 };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		__freed char *edited = config_edit(cases[i][0], &(struct config){ &flag, 1 });

		CHECK_FOR(edited, !strcmp(edited, cases[i][1]));
	}
}

static void test_utf16_and_binary_are_refused(void)
{
	CHECK(text_check("conf", "\xff\xfe#\0\n\0", 6) == EXIT_INPUT);
	CHECK(strstr(printed(), "conf:1: a NUL byte: this is not a text file (save it as UTF-8)"));
	CHECK(text_check("conf", "#\n\0max_freq=1GHz", 16) && strstr(printed(), "conf:2: a NUL"));
}

static void test_the_shipped_file_sets_nothing_and_its_examples_are_valid(void)
{
	__freed char *text = text_load("tools/soekris.conf", false);

	CHECK(text);
	CHECK(!parse(text) && !config.count);
	for (char *line = text; (line = strstr(line, "\n#")); line++)
		if (line[2] != ' ' && line[2] != '\n')
			line[1] = ' ';
	CHECK(!parse(text));
	for (enum key key = 0; key < NR_KEYS; key++)
		CHECK_FOR(key_names[key], config_find(&config, key, ALL_POLICIES));
}

const struct test config_tests[] = {
	TEST(every_spelling_of_a_file_means_the_same),
	TEST(repeated_keys_give_few_warnings_and_take_little_time),
	TEST(an_error_names_the_file_the_line_and_the_cause),
	TEST(a_policys_own_limit_beats_the_general_one_and_a_flag_beats_both),
	TEST(a_percentage_may_have_its_sign),
	TEST(saving_changes_only_the_values),
	TEST(utf16_and_binary_are_refused),
	TEST(the_shipped_file_sets_nothing_and_its_examples_are_valid),
	{ NULL },
};
