// SPDX-License-Identifier: GPL-2.0-only
/* Memory, strings, numbers and time. */

#include <ctype.h>
#include <limits.h>
#include <poll.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

#include "util/util.h"

static char *stream_text;

static void *allocated(void *memory)
{
	if (!memory) {
		fputs("soekrisctl: out of memory\n", stderr);
		exit(EXIT_FAILED);
	}
	return memory;
}

void *xrealloc(void *old, size_t count, size_t size)
{
	return allocated(__builtin_mul_overflow(count, size, &size) ? NULL :
								      realloc(old, size ?: 1));
}

/* Makes room for an element after the first @count. Nothing else may have allocated @array. */
void *make_room(void *array, size_t count, size_t size)
{
	return count & (count + 1) ? array : xrealloc(array, 2 * count + 1, size);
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

void append(char **text, const char *format, ...)
{
	__freed char *more = NULL;
	size_t len = *text ? strlen(*text) : 0;
	va_list args;

	va_start(args, format);
	more = xvasprintf(format, args);
	va_end(args);
	*text = xrealloc(*text, len + strlen(more) + 1, 1);
	memcpy(*text + len, more, strlen(more) + 1);
}

FILE *text_open(void)
{
	static size_t unused;

	return allocated(open_memstream(&stream_text, &unused));
}

char *text_close(FILE *stream)
{
	char *text = fclose(stream) ? NULL : stream_text;

	stream_text = NULL;
	return allocated(text);
}

struct page page_vformat(const char *format, va_list args)
{
	struct page page;

	vsnprintf(page.text, sizeof(page.text), format, args);
	return page;
}

struct page page_format(const char *format, ...)
{
	struct page page;
	va_list args;

	va_start(args, format);
	page = page_vformat(format, args);
	va_end(args);
	return page;
}

void page_append(struct page *page, const char *format, ...)
{
	size_t len = strlen(page->text);
	va_list args;

	va_start(args, format);
	vsnprintf(page->text + len, sizeof(page->text) - len, format, args);
	va_end(args);
}

struct brief brief_format(const char *format, ...)
{
	struct brief brief;
	va_list args;

	va_start(args, format);
	vsnprintf(brief.text, sizeof(brief.text), format, args);
	va_end(args);
	return brief;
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
long long parse_number(const char *text)
{
	return *text && !text[strspn(text, DIGITS)] ? strtoll(text, NULL, 10) : -1;
}

/* The first digits in @text, as in "policy4" or "cpufreq-cpu2"; 0 if there are none. */
int first_number(const char *text)
{
	long number = strtol(text + strcspn(text, DIGITS), NULL, 10);

	return MIN(number, INT_MAX);
}

bool parse_uint(const char *text, unsigned int *value)
{
	long long number = parse_number(text);

	if (number < 0 || number > UINT_MAX)
		return false;
	*value = number;
	return true;
}

/* Returns 0 if @text is not a number that fits an unsigned int. */
unsigned int to_uint(const char *text)
{
	unsigned int value;

	return parse_uint(text, &value) ? value : 0;
}

/* Adds up some of the numbers that @text starts with: number N counts if @columns has bit N. */
long long sum_columns(char *text, unsigned int columns)
{
	long long sum = 0;

	for (; columns; columns >>= 1)
		sum += strtoll(text, &text, 10) * (columns & 1);
	return sum;
}

double clamp(double value, double least, double most)
{
	return value < least ? least : value > most ? most : value;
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
