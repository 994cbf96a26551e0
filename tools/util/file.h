/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_FILE_H
#define SOEKRISCTL_FILE_H

#include <sys/stat.h>

#include "util/util.h"

/* The most that a sysfs attribute holds, on all but large-page kernels. */
#define ATTR_SIZE 4097
#define PATH_SIZE 512

/*
 * Small files, whose text is trimmed. On failure try_attr() gives NULL, and read_attr()
 * an empty string. read_number() gives -1 for anything but a natural number.
 */
char *try_attr(const char *path);
__printf(1, 2) char *read_attr(const char *format, ...);
__printf(1, 2) double read_number(const char *format, ...);
__printf(1, 2) bool exists(const char *format, ...);
const struct stat *file_status(const char *path);
char *read_link(const char *path);

/* The patterns are separated by spaces. NULL ends the result. */
__printf(1, 2) char **find_paths(const char *format, ...);

/* On failure the text is empty. *@len, which may be NULL, gets the length or a negative errno. */
char *read_stream(int fd, int limit, int *len);
char *read_file(const char *path, int limit, int *len);

/* These return 0 or a negative errno. */
int write_attr(const char *text, const char *path);
int replace_file(const char *path, const char *text);

#endif
