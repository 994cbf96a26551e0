/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_FILE_H
#define SOEKRISCTL_FILE_H

#include <sys/stat.h>
#include <unistd.h>

#include "util/util.h"

/*
 * These read a small file or a symlink. The text is empty on failure, and a file's is trimmed.
 * read_number() gives -1 unless the file holds only decimal digits.
 */
bool try_attr(const char *path, struct page *page);
__printf(1, 2) struct page read_attr(const char *format, ...);
struct page read_link(const char *path);

#define read_number(...) parse_number(read_attr(__VA_ARGS__).text)
#define exists(...) (!access(TEXT(__VA_ARGS__), F_OK))

/* Expands globs that are separated by spaces. NULL ends the array, and one free() frees all. */
char **find_paths(const char *list);
bool any_path(const char *patterns);

#define for_each_path(path, ...)                                                              \
	for (char **path##s __freed = find_paths(TEXT(__VA_ARGS__)), **path = path##s; *path; \
	     path++)

/* On failure the text is empty. *@len, which may be NULL, gets the length or a negative errno. */
char *read_stream(int fd, int limit, int *len);
char *read_file(const char *path, int limit, int *len);

/* These return 0 or a negative errno. */
int write_attr(const char *text, const char *path);
int replace_file(const char *path, const char *text);

#endif
