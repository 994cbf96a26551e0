// SPDX-License-Identifier: GPL-2.0-only
/* Memory, strings and time. */

#include <ctype.h>
#include <limits.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

#include "util/util.h"

static void *allocated(void *memory)
{
	if (!memory) {
		fputs("soekrisctl: out of memory\n", stderr);
		exit(EXIT_FAILED);
	}
	return memory;
}

void free_pointer(void *address)
{
	free(*(void **)address);
}

void *xrealloc(void *old, size_t count, size_t size)
{
	return allocated(count < SIZE_MAX / size ? realloc(old, count * size + 1) : NULL);
}

void *xcalloc(size_t count, size_t size)
{
	return allocated(calloc(count ?: 1, size));
}

char *xstrdup(const char *text)
{
	return allocated(strdup(text));
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	return allocated(vasprintf(&text, format, args) < 0 ? NULL : text);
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

/* For a few pieces; xmemstream() is for many. *@text may be NULL. */
void append(char **text, const char *format, ...)
{
	char *old = *text, *more;
	va_list args;

	va_start(args, format);
	more = xvasprintf(format, args);
	va_end(args);
	*text = xasprintf("%s%s", old ?: "", more);
	free(old);
	free(more);
}

/* What is written to it is in *@text after fclose(). */
FILE *xmemstream(char **text)
{
	static size_t unused;

	return allocated(open_memstream(text, &unused));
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

/* The length of the character at @text, or 0 if it is not a printable one. */
size_t printable_length(const char *text)
{
	wchar_t wide;
	ssize_t len = mbrtowc(&wide, text, strnlen(text, MB_CUR_MAX), &(mbstate_t){ 0 });

	return len > 0 && iswprint(wide) ? len : 0;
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
