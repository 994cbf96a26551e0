// SPDX-License-Identifier: GPL-2.0-only
/* A JSON writer whose output is valid whatever bytes it is given. */

#include "util/json.h"

static bool one_line, first = true;
static int depth;

void json_set_one_line(bool on)
{
	one_line = on;
}

static void new_line(void)
{
	if (!one_line)
		printf("\n%*s", 2 * depth, "");
}

static void quote(const char *text)
{
	putchar('"');
	while (*text) {
		size_t len = printable_length(text);

		if (!len)
			printf("\\u%04x", *text & 0x80 ? 0xfffd : *text);
		else if (*text == '"' || *text == '\\')
			printf("\\%c", *text);
		else
			fwrite(text, 1, len, stdout);
		text += len ? len : 1;
	}
	putchar('"');
}

static void begin(const char *key)
{
	if (depth) {
		if (!first)
			putchar(',');
		new_line();
	}
	first = false;
	if (key) {
		quote(key);
		fputs(": ", stdout);
	}
}

void json_open(const char *key, char bracket)
{
	begin(key);
	putchar(bracket);
	depth++;
	first = true;
}

void json_close(char bracket)
{
	depth--;
	if (!first)
		new_line();
	first = false;
	putchar(bracket);
	if (!depth)
		putchar('\n');
}

void json_null(const char *key)
{
	begin(key);
	fputs("null", stdout);
}

void json_bool(const char *key, bool value)
{
	begin(key);
	fputs(value ? "true" : "false", stdout);
}

/* An empty string is unknown, so null. */
void json_string(const char *key, const char *value)
{
	if (!value || !*value) {
		json_null(key);
		return;
	}
	begin(key);
	quote(value);
}

void json_number(const char *key, double value, int decimals)
{
	json_optional(key, true, value, decimals);
}

void json_optional(const char *key, bool known, double value, int decimals)
{
	if (!known || !__builtin_isfinite(value)) {
		json_null(key);
		return;
	}
	begin(key);
	printf("%.*f", decimals, value);
}

void json_freqs(const char *key, const struct freqs *freqs)
{
	begin(key);
	putchar('[');
	for (unsigned int i = 0; i < freqs->count; i++)
		printf("%s%u", i ? ", " : "", freqs->khz[i]);
	putchar(']');
}
