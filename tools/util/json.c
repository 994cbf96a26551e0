// SPDX-License-Identifier: GPL-2.0-only
/* A JSON writer whose output is valid whatever bytes it is given. */

#include "util/json.h"

bool json_one_line;
static bool first = true;
static int depth;

static void new_line(void)
{
	if (!json_one_line)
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

static void put_number(double value, int decimals, bool known)
{
	printf(known && __builtin_isfinite(value) ? "%.*f" : "null", decimals, value);
}

static void put_freqs(const struct freqs *freqs)
{
	putchar('[');
	for (unsigned int i = 0; i < freqs->count; i++)
		printf(i ? ", %u" : "%u", freqs->khz[i]);
	putchar(']');
}

static void put_value(const char *word, va_list *args)
{
	bool plain = !strchr(word, '?');
	const char *text;
	double value;
	int decimals;

	if (*word != '%') {
		fputs(word, stdout);
		first = !word[1];
		depth += first;
	} else if (word[1] == 's') {
		text = va_arg(*args, const char *);
		if (text && *text)
			quote(text);
		else
			fputs("null", stdout);
	} else if (word[1] == 'i') {
		fputs(va_arg(*args, int) ? "true" : "false", stdout);
	} else if (word[1] == 'p') {
		put_freqs(va_arg(*args, const struct freqs *));
	} else if (word[1] == '.') {
		decimals = word[2] == '*' ? va_arg(*args, int) : word[2] - '0';
		value = va_arg(*args, double);
		put_number(value, decimals, plain || value >= 0);
	} else {
		value = word[1] == 'd' ? (double)va_arg(*args, int) : va_arg(*args, unsigned int);
		put_number(value, 0, plain || value);
	}
}

static void end(char bracket)
{
	depth--;
	if (!first)
		new_line();
	first = false;
	putchar(bracket);
	if (!depth)
		putchar('\n');
}

void json(const char *format, ...)
{
	__freed char *copy = xstrdup(format);
	char *words = copy, *word;
	va_list args;

	va_start(args, format);
	while ((word = strsep(&words, " "))) {
		const char *key = strchr(word, '=') ? strsep(&word, "=") : NULL;

		if (*word == '}' || *word == ']') {
			end(*word);
		} else {
			begin(key && *key == '%' ? va_arg(args, const char *) : key);
			put_value(word, &args);
		}
	}
	va_end(args);
}
