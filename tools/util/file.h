/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_FILE_H
#define SOEKRISCTL_FILE_H

#include <glob.h>

#include "util/util.h"

/* The most that a sysfs attribute holds, on all but large-page kernels. */
#define ATTR_SIZE 4097
#define PATH_SIZE 512

/*
 * Small files, named by a format. read_attr() trims the text, and leaves it
 * empty on failure. read_number() gives -1 for anything but a natural number.
 */
__printf(3, 4) bool read_attr(char *text, size_t size, const char *format, ...);
__printf(1, 2) long long read_number(const char *format, ...);
__printf(2, 3) int write_attr(const char *text, const char *format, ...);
__printf(1, 2) bool exists(const char *format, ...);
__printf(2, 3) void find_paths(glob_t *found, const char *format, ...);

/* These return the length or a negative errno, and a string to free either way. */
int read_stream(int fd, char **text, int limit);
int read_file(const char *path, char **text, int limit);

/* This and write_attr() return 0 or a negative errno. */
int replace_file(const char *path, const char *text);

#endif
