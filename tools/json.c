// SPDX-License-Identifier: GPL-2.0-only
/* A JSON writer whose output is valid whatever bytes it is given. */

#include <stdio.h>

#include "json.h"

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
		const unsigned char *byte = (const unsigned char *)text;
		size_t len = utf8_length(text);

		if (!len)
			fputs("\\ufffd", stdout);
		else if (*byte == '"' || *byte == '\\')
			printf("\\%c", *byte);
		else if (*byte < ' ' || *byte == 0x7f || (*byte == 0xc2 && byte[1] < 0xa0))
			printf("\\u%04x", byte[len - 1]);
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

/* The keys that describe a policy in every report. */
void json_policy(const struct policy *policy)
{
	json_number("policy", policy->id, 0);
	json_open("cpus", '[');
	for (unsigned int i = 0; i < policy->nr_cpus; i++)
		json_number(NULL, policy->cpus[i], 0);
	json_close(']');
	json_string("driver", policy->driver);
	json_number("min_khz", policy->limit[LIMIT_MIN], 0);
	json_number("max_khz", policy->limit[LIMIT_MAX], 0);
}
