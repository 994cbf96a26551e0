// SPDX-License-Identifier: GPL-2.0-only
/* Strings and time. */

#include <ctype.h>
#include <limits.h>
#include <poll.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

#include "util/util.h"

static char *stream_text;

char *xstrdup(const char *text)
{
	return xmemdup(text, strlen(text) + 1);
}

/* Moves a string of libc's into the pool. */
static char *adopt(char *text)
{
	char *copy = xstrdup(allocated(text));

	free(text);
	return copy;
}

char *xvasprintf(const char *format, va_list args)
{
	static char *text;

	return adopt(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return text;
}

char *appended(char *text, const char *format, ...)
{
	size_t len = text ? strlen(text) : 0, size;
	va_list args;
	char *more;

	va_start(args, format);
	more = xvasprintf(format, args);
	va_end(args);
	size = strlen(more) + 1;
	text = xrealloc(text, len + size, 1);
	memcpy(text + len, more, size);
	xfree(more);
	return text;
}

FILE *text_open(void)
{
	static size_t unused;

	return allocated(open_memstream(&stream_text, &unused));
}

char *text_close(FILE *stream)
{
	fclose(stream);
	return adopt(stream_text);
}

char *uint_format(unsigned int value)
{
	return xasprintf("%u", value);
}

/* Copies as much as fits. */
void copy_string(char *to, size_t size, const char *from)
{
	size_t len = strnlen(from, size - 1);

	memcpy(to, from, len);
	to[len] = '\0';
}

bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool starts_with_any_case(const char *text, const char *prefix)
{
	return !strncasecmp(text, prefix, strlen(prefix));
}

/* @list is separated by blanks. Case is ignored. */
bool has_word(const char *list, const char *word)
{
	while (*(list += strspn(list, " \t\n"))) {
		size_t len = strcspn(list, " \t\n");

		if (!strncasecmp(list, word, len) && !word[len])
			return true;
		list += len;
	}
	return false;
}

char *trim(char *text)
{
	size_t len = strlen(text);

	while (len && isspace((unsigned char)text[len - 1]))
		text[--len] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

/* basename(), which differs from one libc to the next. */
const char *file_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

void replace_char(char *text, char from, char to)
{
	while ((text = strchr(text, from)))
		*text++ = to;
}

/* Decimal digits and nothing else, or -1. */
double parse_number(const char *text)
{
	return *text && !text[strspn(text, DIGITS)] ? strtod(text, NULL) : -1;
}

bool is_uint(const char *text)
{
	return parse_number(text) >= 0 && parse_number(text) <= UINT_MAX;
}

/* 0 if it is not one. */
unsigned int to_uint(const char *text)
{
	return is_uint(text) ? parse_number(text) : 0;
}

bool parse_uint(const char *text, unsigned int *value)
{
	if (!is_uint(text))
		return false;
	*value = to_uint(text);
	return true;
}

/* Of the numbers that @text starts with, those that have their bit in @columns. */
double sum_columns(char *text, unsigned int columns)
{
	double sum = 0;

	for (; columns; columns >>= 1)
		sum += strtod(text, &text) * (columns & 1);
	return sum;
}

/* The length of the character at @text, or 0 if it is not a printable one. */
size_t printable_length(const char *text)
{
	wchar_t wide;
	ssize_t len = mbrtowc(&wide, text, strnlen(text, MB_CUR_MAX), &(mbstate_t){ 0 });

	return len > 0 && iswprint(wide) ? len : 0;
}

double time_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

void sleep_ms(unsigned int ms)
{
	poll(NULL, 0, ms);
}
