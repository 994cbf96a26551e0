// SPDX-License-Identifier: GPL-2.0-only
/* /etc/config/soekris: reading it, and saving flags into it. */

#include "config/config.h"
#include "config/uci.h"
#include "unit.h"
#include "util/text.h"

#define MAIN "config soekris 'main'\n"

static struct config config;

static int parse(const char *text)
{
	config_free(&config);
	config = (struct config){ 0 };
	return uci_parse(&config, "uci", text) ?: config_check(&config);
}

static void test_every_spelling_of_a_uci_file_means_the_same(void)
{
	static const char *const cases[] = {
		MAIN "\toption enabled '1'\n\tlist skip_freqs '48MHz'\n\tlist skip_freqs '200MHz'\n"
		     "\nconfig policy 'policy1'\n\toption min_freq '600MHz'\n",
		"config soekris\r\n\r\noption enabled on\r\noption skip_freqs \"48 MHz,200M\"\r\n"
		"config \"policy\" policy1\r\noption 'min_freq' 600000",
		"# it's\npackage soekris\nc soekris;\no enabled 'true'; l skip_freqs 48M # \"a\n"
		"l skip_freqs 200\\ MHz#b\nc policy policy1\no min_freq \\\n'0,6'GHz\n",
		MAIN "option enabled yes\noption skip_freqs 48MHz\noption max_freq ''\n"
		     "config cpu policy1\nlist min_freq '\u201c600\u00a0MHz\u201d'\n" MAIN
		     "list skip_freqs ''\nlist skip_freqs '200MHz # slow'\nconfig unused\n",
		"config policy policy1\r\r\noption min_freq 600MHz\n\rconfig soekris a\n"
		"option enabled 0\r# b\nconfig soekris b\noption enabled enabled\n"
		"option skip_freqs '200MHz 48MHz'\r",
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK_FOR(cases[i], uci_recognise(cases[i]) && !parse(cases[i]) && !*printed());
		CHECK_FOR(cases[i], !config.off && config.count == 2);
		CHECK_FOR(cases[i], config_find(&config, KEY_MIN_FREQ, 1)->value == 600000);
		CHECK_FOR(cases[i], !strcmp(MHZ_LIST(&config.skips), "48 200 MHz"));
	}
	CHECK(!uci_recognise("# config soekris\nmin_freq=1GHz") && !uci_recognise(""));
}

static void test_the_service_is_off_unless_the_file_turns_it_on(void)
{
	static const char *const cases[] = {
		"",
		MAIN,
		MAIN "option enabled ''",
		MAIN "option enabled 0",
		MAIN "option enabled off",
		MAIN "option enabled no",
		MAIN "option enabled false",
		MAIN "option enabled 1\noption enabled disabled",
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		CHECK_FOR(cases[i], !parse(cases[i]) && config.off);
}

static void test_a_line_that_uci_would_drop_is_named_with_its_cause(void)
{
	static const char *const cases[][2] = {
		{ MAIN "list skip_freqs '384MHz\noption enabled '1'\n",
		  "uci:2: a quote is not closed" },
		{ MAIN "\r\noption skip-freqs 384MHz",
		  "uci:3: unknown option 'skip-freqs'; did you mean 'skip_freqs'?" },
		{ MAIN "option enable 1", "did you mean 'enabled'?" },
		{ MAIN "option policy0.max_freq 1GHz", "uci:2: unknown option" },
		{ MAIN "option enabled maybe", "uci:2: enabled: 'maybe' is neither" },
		{ MAIN "optoin enabled 1", "uci:2: expected 'config', 'option'" },
		{ MAIN "skip_freqs=384MHz", "uci:2: expected 'config', 'option'" },
		{ MAIN "; a comment", "'#' comment" },
		{ MAIN "option", "uci:2: a name is missing" },
		{ MAIN "option skip_freqs 384MHz 600MHz", "uci:2: too many words" },
		{ MAIN "option skip_freqs = '384MHz'", "uci:2: too many words" },
		{ MAIN "option skip_freqs 384MHz;600MHz", "uci:2: uci drops what follows" },
		{ MAIN "option max_freq \u20181 GHz\u2019",
		  "uci:2: uci does not read curly quotes" },
		{ MAIN "option max_freq \\\n1GHz\noption min_freq \\", "uci:4: the file ends in" },
		{ MAIN "list skip_freqs 384MHz\nlist skip_freqs 600",
		  "uci:3: skip_freqs: '600' has no unit" },
		{ MAIN "list skip_freqs none\nlist skip_freqs 1GHz", "uci:3: skip_freqs: 'none'" },
		{ MAIN "list skip_freqs 1GHz\nlist skip_freqs none", "uci:3: skip_freqs: 'none'" },
		{ MAIN "list max_freq 1GHz\nlist max_freq 2GHz",
		  "uci:3: max_freq takes one value" },
		{ MAIN "option min_freq 2GHz\noption max_freq 1GHz", "uci:3: min_freq (2000 MHz)" },
		{ "option enabled 1\n" MAIN, "uci:1: \"config soekris\" has to come first" },
		{ "config soekris 'my-main'", "uci:1: a name has only" },
		{ "\nconfig sokris main\noption enabled 1", "uci:2: expected \"config soekris\"" },
		{ "config policy\noption max_freq 1GHz",
		  "uci:1: expected \"config soekris\", or a policy" },
		{ "config policy policy0\nlist skip_freqs 1GHz",
		  "uci:2: skip_freqs holds for all" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK_FOR(cases[i][0], parse(cases[i][0]) == EXIT_INPUT);
		CHECK_FOR(cases[i][0], strstr(printed(), cases[i][1]));
	}
}

static void test_what_may_not_be_meant_gets_a_warning(void)
{
	CHECK(!parse(MAIN "list skip_freqs 384MHz\noption skip_freqs 600MHz"));
	CHECK(strstr(printed(), "uci:3: warning: skip_freqs replaces the value on line 2"));
	CHECK(!strcmp(MHZ_LIST(&config.skips), "600 MHz"));
	CHECK(!parse(MAIN "option skip_freqs ''") && !config.count);
	CHECK(strstr(printed(), "uci:2: warning: an empty skip_freqs sets nothing"));
	CHECK(!parse(MAIN "option enabled '1';\n") && !config.off);
	CHECK(strstr(printed(), "uci:2: warning: uci and LuCI cannot read a line that ends in"));
	CHECK(!parse(TEXT_BOM MAIN "option enabled 1") && !config.off);
	CHECK(strstr(printed(), "byte order mark"));
	CHECK(!parse(MAIN "config soekris policy1\noption max_freq 1GHz"));
	CHECK(strstr(printed(), "uci:2: warning: this holds for every policy"));
}

static void test_lines_that_end_in_a_bare_cr_are_read_with_one_warning(void)
{
	static const char *const cases[][2] = {
		{ "# a\rconfig soekris\r\toption enabled 1\r\toption min_freq 600MHz\r",
		  "uci:2: " },
		{ MAIN "option enabled 1\n# a\r\r\toption min_freq 600MHz\n", "uci:5: " },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *said;

		CHECK_FOR(cases[i][0], !parse(cases[i][0]) && !config.off);
		CHECK_FOR(cases[i][0], config_limit(&config, KEY_MIN_FREQ, 0)->value == 600000);
		said = printed();
		CHECK_FOR(cases[i][0], strstr(said, cases[i][1]) && strstr(said, "Unix line ends"));
		CHECK_FOR(cases[i][0], strchr(said, '\n') == strrchr(said, '\n'));
	}
}

static void test_saving_to_uci_turns_the_service_on_and_keeps_the_comments(void)
{
	static const char *const cases[][2] = {
		{ "# a", "# a\n" MAIN "\toption enabled '1'\n\toption max_freq '1400MHz'\n"
			 "\tlist skip_freqs '48MHz'\n\tlist skip_freqs '200MHz'\n" },
		{ TEXT_BOM
		  "config soekris\r\n  option enabled  no # b\r\n  list skip_freqs 48M # c\r\n"
		  "  list skip_freqs 1G\r\n  list skip_freqs 2G # d\r\n  option max_freq\r\n\r\n"
		  "# e\r\nconfig policy policy1\r\n  option max_freq \\\r\n1G\r\n"
		  "  option min_freq 1G",
		  "config soekris\r\n  option enabled  '1' # b\r\n  list skip_freqs 48M # c\r\n"
		  "  #list skip_freqs 2G # d\r\n  option max_freq '1400MHz'\r\n"
		  "\tlist skip_freqs '200MHz'\r\n\r\n"
		  "# e\r\nconfig policy policy1\r\n  #option max_freq \\\r\n#1G\r\n"
		  "  option min_freq 1G\r\n" },
		{ "config soekris 'a'; option skip_freqs '1G'; option enabled '1'; config b\n",
		  "config soekris 'a'; #option skip_freqs '1G';\n option enabled '1'\n"
		  "\toption max_freq '1400MHz'\n\tlist skip_freqs '48MHz'\n"
		  "\tlist skip_freqs '200MHz'; config b\n" },
	};
	struct setting settings[] = { { KEY_MAX_FREQ, ALL_POLICIES, 1400000 },
				      { KEY_SKIP_FREQS, ALL_POLICIES } };
	struct config flags = { settings, ARRAY_SIZE(settings), { 2, { 48000, 200000 } } };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		__freed char *edited = uci_edit("uci", cases[i][0], &flags);

		CHECK_FOR(edited, !strcmp(edited, cases[i][1]));
		CHECK_FOR(edited, !parse(edited) && !config.off);
	}
	CHECK(!uci_edit("uci", MAIN "option enabled '", &flags));
}

static void test_the_shipped_uci_file_is_off_and_its_examples_are_valid(void)
{
	__freed char *text = text_load("packaging/openwrt/soekris/files/soekris.config", false);

	CHECK(text);
	CHECK(!parse(text) && !config.count && config.off);
	for (char *mark = text; (mark = strchr(mark, '#')); mark++)
		if (mark[1] != ' ')
			*mark = ' ';
	CHECK(!parse(text) && !*printed());
	for (enum key key = 0; key < NR_KEYS; key++)
		CHECK_FOR(key_names[key], config_find(&config, key, ALL_POLICIES));
}

static void test_a_uci_file_of_format_version_1_is_read_whole(void)
{
	CHECK(!config_load(&config, "tests/tool/version-1/soekris.uci", false) && !*printed());
	CHECK(!config.off && config.count == 11);
	CHECK(!strcmp(MHZ_LIST(&config.skips), "384 1000 MHz"));
	CHECK(config_limit(&config, KEY_MAX_FREQ, 0)->value == 1725000);
	CHECK(config_limit(&config, KEY_MAX_FREQ, 1)->value == 1400000);
	CHECK(config_find(&config, KEY_SAMPLING_DOWN_FACTOR, ALL_POLICIES)->value == 30);
}

const struct test uci_tests[] = {
	TEST(every_spelling_of_a_uci_file_means_the_same),
	TEST(the_service_is_off_unless_the_file_turns_it_on),
	TEST(a_line_that_uci_would_drop_is_named_with_its_cause),
	TEST(what_may_not_be_meant_gets_a_warning),
	TEST(lines_that_end_in_a_bare_cr_are_read_with_one_warning),
	TEST(saving_to_uci_turns_the_service_on_and_keeps_the_comments),
	TEST(the_shipped_uci_file_is_off_and_its_examples_are_valid),
	TEST(a_uci_file_of_format_version_1_is_read_whole),
	{ NULL },
};
