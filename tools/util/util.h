/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_UTIL_H
#define SOEKRISCTL_UTIL_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define __printf(string, first) __attribute__((__format__(__printf__, string, first)))
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))

#define DIGITS "0123456789"

/* Scripts depend on these; soekrisctl(8) lists them. */
enum exit_code {
	EXIT_OK,
	EXIT_FINDING,
	EXIT_INPUT,
	EXIT_NO_ROOT,
	EXIT_NO_CPUFREQ,
	EXIT_NO_MODULE,
	EXIT_NO_GOVERNORS,
	EXIT_FAILED,
};

/* A figure that could not be measured. Arithmetic on it gives UNKNOWN, and JSON shows null. */
#define UNKNOWN __builtin_nan("")

static inline bool is_known(double figure)
{
	return !__builtin_isnan(figure);
}

/* Turns the negative number with which read_number() and the like fail into UNKNOWN. */
static inline double if_known(double reading)
{
	return reading < 0 ? UNKNOWN : reading;
}

/*
 * Memory. Data with a small bound is passed by value: struct page, struct brief, struct freqs. The
 * rest comes from malloc(), and has one owner: a variable that is marked __freed, or a struct that
 * the code which filled it frees, often through __cleanup(). The caller must free a "char *" that a
 * function returns, except trim()'s, which points into its argument. The same goes for what
 * find_paths(), policies_read() and rivals_find() return.
 */
#define __cleanup(function) __attribute__((__cleanup__(function)))
#define __freed __cleanup(free_pointer)

static inline void free_pointer(void *address)
{
	free(*(void **)address);
}

/* These end the program when memory runs out. */
void *xrealloc(void *old, size_t count, size_t size);
void *make_room(void *array, size_t count, size_t size);
void *xcalloc(size_t count, size_t size);
char *xstrdup(const char *text);
__printf(1, 0) char *xvasprintf(const char *format, va_list args);
__printf(1, 2) char *xasprintf(const char *format, ...);

/* Grows *@text, which is from malloc() or NULL. Each call goes over the whole text again. */
__printf(2, 3) void append(char **text, const char *format, ...);

/* Builds a long text through stdio; text_close() returns it. Only one may be open at a time. */
FILE *text_open(void);
char *text_close(FILE *stream);

/* Holds a path, a sentence, or a whole sysfs attribute if the kernel's pages are 4 KiB. */
struct page {
	char text[4097];
};

/* A number with its unit. */
struct brief {
	char text[32];
};

/* These truncate a text that does not fit. */
__printf(1, 0) struct page page_vformat(const char *format, va_list args);
__printf(1, 2) struct page page_format(const char *format, ...);
__printf(2, 3) void page_append(struct page *page, const char *format, ...);
__printf(1, 2) struct brief brief_format(const char *format, ...);

/* Use these only as arguments: the text is a temporary, and is gone when the statement ends. */
#define TEXT(...) page_format(__VA_ARGS__).text
#define UINT(value) brief_format("%u", value).text

void copy_string(char *to, size_t size, const char *from);
bool starts_with(const char *text, const char *prefix);
bool starts_with_any_case(const char *text, const char *prefix);
bool has_word(const char *list, const char *word);
char *trim(char *text);
const char *file_name(const char *path);
void replace_char(char *text, char from, char to);
long long parse_number(const char *text);
int first_number(const char *text);
long long sum_columns(char *text, unsigned int columns);
unsigned int to_uint(const char *text);
bool parse_uint(const char *text, unsigned int *value);
double clamp(double value, double least, double most);
size_t printable_length(const char *text);

/* spelling.c */
const char *near_name(const char *typed, const char *const *names, size_t count);

/* time_now() is CLOCK_MONOTONIC in seconds, the unit of all times that do not name another. */
double time_now(void);
void sleep_ms(unsigned int ms);

#endif
