// SPDX-License-Identifier: GPL-2.0-only
/* Memory, strings and time. */

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "util.h"

void *xrealloc(void *old, size_t count, size_t size)
{
	void *memory = count < SIZE_MAX / size ? realloc(old, count * size + 1) : NULL;

	if (!memory) {
		fputs("soekrisctl: out of memory\n", stderr);
		exit(EXIT_FAILED);
	}
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return memset(xrealloc(NULL, count, size), 0, count * size);
}

char *xstrdup(const char *text)
{
	size_t size = strlen(text) + 1;

	return memcpy(xrealloc(NULL, size, 1), text, size);
}

/* Returns where @len more bytes go. */
static char *str_extend(struct str *str, size_t len)
{
	if (str->len + len >= str->size) {
		str->size = 2 * (str->len + len) + 32;
		str->data = xrealloc(str->data, str->size, 1);
	}
	str->len += len;
	str->data[str->len] = '\0';
	return str->data + str->len - len;
}

void str_add(struct str *str, const char *text, size_t len)
{
	memcpy(str_extend(str, len), text, len);
}

void str_vprintf(struct str *str, const char *format, va_list args)
{
	va_list copy;
	int len;

	va_copy(copy, args);
	len = vsnprintf(NULL, 0, format, copy);
	va_end(copy);
	if (len > 0)
		vsnprintf(str_extend(str, len), len + 1, format, args);
}

void str_printf(struct str *str, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	str_vprintf(str, format, args);
	va_end(args);
}

const char *str_get(const struct str *str)
{
	return str->data ? str->data : "";
}

void str_free(struct str *str)
{
	free(str->data);
	memset(str, 0, sizeof(*str));
}

struct number_text uint_format(unsigned int value)
{
	struct number_text out;

	snprintf(out.text, sizeof(out.text), "%u", value);
	return out;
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

/* Decimal digits and nothing else. */
bool parse_uint(const char *text, unsigned int *value)
{
	unsigned long long number;

	if (!*text || text[strspn(text, DIGITS)])
		return false;
	number = strtoull(text, NULL, 10);
	if (number > UINT_MAX)
		return false;
	*value = number;
	return true;
}

/* The length of the character at @text, or 0 if that is not valid UTF-8. */
size_t utf8_length(const char *text)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	unsigned char lead = *text;
	size_t len = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
	uint32_t code = lead & (0xff >> (len + 1));

	if (lead < 0x80)
		return 1;
	if (lead < 0xc0 || lead > 0xf4)
		return 0;
	for (size_t i = 1; i < len; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < least[len] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	return len;
}

int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

void sleep_ms(unsigned int ms)
{
	struct timespec time = { .tv_sec = ms / 1000, .tv_nsec = ms % 1000 * NSEC_PER_MSEC };

	nanosleep(&time, NULL);
}
