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

#define __printf(string, first) __attribute__((__format__(__printf__, string, first)))
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))

#define DIGITS "0123456789"

#define NSEC_PER_MSEC 1000000LL
#define NSEC_PER_SEC 1000000000LL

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

/* For a pointer that is freed when it goes out of scope. */
#define __freed __attribute__((__cleanup__(free_pointer)))

void free_pointer(void *address);

/* These end the program when memory runs out. */
void *xrealloc(void *old, size_t count, size_t size);
void *xcalloc(size_t count, size_t size);
char *xstrdup(const char *text);
__printf(1, 0) char *xvasprintf(const char *format, va_list args);
__printf(1, 2) char *xasprintf(const char *format, ...);
__printf(2, 3) void append(char **text, const char *format, ...);
FILE *xmemstream(char **text);

/* Returned by value, so that it needs no buffer. */
struct number_text {
	char text[16];
};

struct number_text uint_format(unsigned int value);
void copy_string(char *to, size_t size, const char *from);
bool starts_with(const char *text, const char *prefix);
bool starts_with_any_case(const char *text, const char *prefix);
bool has_word(const char *list, const char *word);
char *trim(char *text);
const char *file_name(const char *path);
bool parse_uint(const char *text, unsigned int *value);
size_t printable_length(const char *text);

int64_t now_ns(void);
void sleep_ms(unsigned int ms);

#endif
