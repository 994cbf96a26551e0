// SPDX-License-Identifier: GPL-2.0-only
/* Reading and writing files: sysfs attributes, and whole files. */

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <unistd.h>

#include "util/file.h"

char *try_attr(const char *path)
{
	__freed char *text = xcalloc(ATTR_SIZE, 1);
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	bool good;

	if (fd < 0)
		return NULL;
	good = read(fd, text, ATTR_SIZE - 1) >= 0;
	close(fd);
	return good ? xstrdup(trim(text)) : NULL;
}

static __printf(1, 0) char *vread_attr(const char *format, va_list args)
{
	__freed char *path = xvasprintf(format, args);

	return try_attr(path) ?: xcalloc(1, 1);
}

char *read_attr(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = vread_attr(format, args);
	va_end(args);
	return text;
}

double read_number(const char *format, ...)
{
	__freed char *text = NULL;
	va_list args;

	va_start(args, format);
	text = vread_attr(format, args);
	va_end(args);
	return parse_number(text);
}

int write_attr(const char *text, const char *path)
{
	char *line = xasprintf("%s\n", text);
	int err, fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);

	if (fd < 0)
		return -errno;
	err = write(fd, line, strlen(line)) < 0 ? -errno : 0;
	close(fd);
	return err;
}

bool exists(const char *format, ...)
{
	__freed char *path = NULL;
	va_list args;

	va_start(args, format);
	path = xvasprintf(format, args);
	va_end(args);
	return !access(path, F_OK);
}

/* NULL if there is none. */
const struct stat *file_status(const char *path)
{
	struct stat *status = NEW(struct stat);

	return stat(path, status) ? NULL : status;
}

/* Empty if it is not a symlink. */
char *read_link(const char *path)
{
	char *target = xcalloc(PATH_SIZE, 1);

	return readlink(path, target, PATH_SIZE - 1) < 0 ? "" : target;
}

char **find_paths(const char *format, ...)
{
	char *patterns, *pattern, **paths;
	glob_t found = { 0 };
	va_list args;

	va_start(args, format);
	patterns = xvasprintf(format, args);
	va_end(args);
	while ((pattern = strsep(&patterns, " ")))
		glob(pattern, found.gl_pathc ? GLOB_APPEND : 0, NULL, &found);
	paths = xcalloc(found.gl_pathc + 1, sizeof(*paths));
	for (size_t i = 0; i < found.gl_pathc; i++)
		paths[i] = xstrdup(found.gl_pathv[i]);
	return paths;
}

/* A negative @fd is the errno of opening it. */
char *read_stream(int fd, int limit, int *len)
{
	int got = fd, total = 0;
	char *text = NULL;

	while (got >= 0) {
		text = xrealloc(text, total + ATTR_SIZE, 1);
		got = read(fd, text + total, ATTR_SIZE - 1);
		if (!got)
			break;
		total += got;
		got = got < 0 ? -errno : total > limit ? -EFBIG : 0;
	}
	if (len)
		*len = got ?: total;
	total = got ? 0 : total;
	text = xrealloc(text, total + 1, 1);
	text[total] = '\0';
	return text;
}

char *read_file(const char *path, int limit, int *len)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	char *text = read_stream(fd < 0 ? -errno : fd, limit, len);

	if (fd >= 0)
		close(fd);
	return text;
}

/* Gives @fd the text, and the owner and mode of @path if that exists. */
static int fill_replacement(int fd, const char *path, const char *text)
{
	const struct stat *old = file_status(path);

	if (old) {
		if (!S_ISREG(old->st_mode))
			return -EINVAL;
		/* Some file systems have no owners. */
		if (fchown(fd, old->st_uid, old->st_gid) && errno != EPERM)
			return -errno;
	}
	if (fchmod(fd, old ? old->st_mode & 0777 : 0644) && errno != EPERM)
		return -errno;
	return dprintf(fd, "%s", text) < 0 || fsync(fd) ? -errno : 0;
}

static void sync_directory(char *path)
{
	int fd = open(dirname(path), O_RDONLY | O_CLOEXEC);

	if (fd >= 0) {
		fsync(fd);
		close(fd);
	}
}

/* After a power cut the file is either the old one or the new. A symlink stays one. */
int replace_file(const char *path, const char *text)
{
	const char *target = realpath(path, xcalloc(PATH_MAX, 1)) ?: path;
	char *temporary = xasprintf("%s.XXXXXX", target);
	int err, fd = mkstemp(temporary);

	if (fd < 0)
		return -errno;
	err = fill_replacement(fd, target, text);
	close(fd);
	if (!err && rename(temporary, target))
		err = -errno;
	if (err)
		unlink(temporary);
	else
		sync_directory(temporary);
	return err;
}
