// SPDX-License-Identifier: GPL-2.0-only
/* Text stays text, and colour stays on terminals. */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "unit.h"
#include "util/json.h"
#include "util/output.h"

/* Control characters, a C1 control, an overlong slash, a surrogate, and a cut-off sequence. */
#define HOSTILE "\u00e9\"\\\n\033\xc2\x9b\xc0\xaf\xed\xa0\x80\xe2\x82"

static void test_json_is_valid_whatever_the_bytes(void)
{
	json_one_line = true;
	json("[ %s %.1f { } ]", HOSTILE, __builtin_nan(""));
	CHECK(starts_with(printed(), "[\"\u00e9\\\"\\\\\\u000a\\u001b\\ufffd\\ufffd\\ufffd"));
	json("[ %.1f %.2f ]", __builtin_inf(), 1.25);
	CHECK(!strcmp(printed(), "[null,1.25]\n"));
}

static void test_json_has_every_kind_of_value(void)
{
	json_one_line = true;
	json("{ %s=%i a=%s b=null c=%p }", "%d =", true, "", &(struct freqs){ 2, { 1, 2 } });
	CHECK(!strcmp(printed(), "{\"%d =\": true,\"a\": null,\"b\": null,\"c\": [1, 2]}\n"));
	json("[ %d %u %u? %u %.*f %.0f? %.0f? ]", -1, 0, 0, UINT32_MAX, 3, -0.5, -1.0, 0.0);
	CHECK(!strcmp(printed(), "[-1,0,null,4294967295,-0.500,null,0]\n"));
}

static void test_a_page_is_cut_where_it_is_full(void)
{
	struct page page = page_format("%4000s", "a");

	page_append(&page, "%9000s", "b");
	page_append(&page, "c");
	CHECK(strlen(page.text) == sizeof(page.text) - 1 && page.text[3999] == 'a');
}

static void test_printed_text_has_no_control_characters(void)
{
	print_line("%s", HOSTILE);
	CHECK(!strcmp(printed(), "\u00e9\"\\???????????\n"));
}

static bool painted_on_a_terminal(void)
{
	int master = posix_openpt(O_RDWR | O_NOCTTY), saved = dup(STDOUT_FILENO);
	char text[32] = "";

	CHECK(master >= 0 && !unlockpt(master));
	dup2(open(ptsname(master), O_WRONLY | O_NOCTTY), STDOUT_FILENO);
	print_part(RED, "x");
	fflush(stdout);
	CHECK(read(master, text, sizeof(text) - 1) > 0);
	dup2(saved, STDOUT_FILENO);
	return strchr(text, '\033');
}

static void test_colour_is_only_on_a_terminal_and_never_under_no_color(void)
{
	unsetenv("NO_COLOR");
	setenv("TERM", "xterm", 1);
	print_part(RED, "x");
	CHECK(!strcmp(printed(), "x"));
	CHECK(painted_on_a_terminal());
	setenv("NO_COLOR", "1", 1);
	CHECK(!painted_on_a_terminal());
	unsetenv("NO_COLOR");
	setenv("TERM", "dumb", 1);
	CHECK(!painted_on_a_terminal());
}

const struct test output_tests[] = {
	TEST(json_is_valid_whatever_the_bytes),
	TEST(json_has_every_kind_of_value),
	TEST(a_page_is_cut_where_it_is_full),
	TEST(printed_text_has_no_control_characters),
	TEST(colour_is_only_on_a_terminal_and_never_under_no_color),
	{ NULL },
};
