// SPDX-License-Identifier: GPL-2.0-only
/* Reading and writing files: sysfs attributes, and whole files. */

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"

static __printf(3, 0) bool vread_attr(char *text, size_t size, const char *format, va_list args)
{
	char path[PATH_SIZE], *start;
	ssize_t len = -1;
	int fd;

	vsnprintf(path, sizeof(path), format, args);
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd >= 0) {
		len = read(fd, text, size - 1);
		close(fd);
	}
	text[len < 0 ? 0 : len] = '\0';
	start = trim(text);
	memmove(text, start, strlen(start) + 1);
	return len >= 0;
}

bool read_attr(char *text, size_t size, const char *format, ...)
{
	va_list args;
	bool found;

	va_start(args, format);
	found = vread_attr(text, size, format, args);
	va_end(args);
	return found;
}

long long read_number(const char *format, ...)
{
	char text[32];
	va_list args;

	va_start(args, format);
	vread_attr(text, sizeof(text), format, args);
	va_end(args);
	if (!*text || text[strspn(text, DIGITS)])
		return -1;
	return strtoll(text, NULL, 10);
}

static int write_all(int fd, const struct str *content)
{
	for (size_t done = 0; done < content->len;) {
		ssize_t len = write(fd, content->data + done, content->len - done);

		if (len <= 0)
			return len ? -errno : -EIO;
		done += len;
	}
	return 0;
}

int write_attr(const char *text, const char *format, ...)
{
	struct str line = { 0 };
	char path[PATH_SIZE];
	va_list args;
	int fd, err;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	str_printf(&line, "%s\n", text);
	err = write_all(fd, &line);
	str_free(&line);
	close(fd);
	return err;
}

bool exists(const char *format, ...)
{
	char path[PATH_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	return !access(path, F_OK);
}

/* The caller passes @found to globfree(), even if it is empty. */
void find_paths(glob_t *found, const char *format, ...)
{
	char pattern[PATH_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(pattern, sizeof(pattern), format, args);
	va_end(args);
	memset(found, 0, sizeof(*found));
	glob(pattern, 0, NULL, found);
}

int read_stream(int fd, struct str *content, size_t limit)
{
	struct stat status;
	char block[4096];
	ssize_t len;

	if (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_size > (off_t)limit)
		return -EFBIG;
	str_add(content, "", 0);
	while ((len = read(fd, block, sizeof(block))) > 0) {
		if (content->len + len > limit)
			return -EFBIG;
		str_add(content, block, len);
	}
	return len ? -errno : 0;
}

int read_file(const char *path, struct str *content, size_t limit)
{
	int err, fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	if (fd < 0)
		return -errno;
	err = read_stream(fd, content, limit);
	close(fd);
	return err;
}

/* Gives @fd the content, and the owner and mode of @path if that exists. */
static int fill_replacement(int fd, const char *path, const struct str *content)
{
	struct stat old = { .st_mode = 0644 };
	int err;

	if (!stat(path, &old)) {
		if (!S_ISREG(old.st_mode))
			return -EINVAL;
		/* Some file systems have no owners. */
		if (fchown(fd, old.st_uid, old.st_gid) && errno != EPERM)
			return -errno;
	}
	if (fchmod(fd, old.st_mode & 0777) && errno != EPERM)
		return -errno;
	err = write_all(fd, content);
	if (!err && fsync(fd))
		err = -errno;
	return err;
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
int replace_file(const char *path, const struct str *content)
{
	char *target = realpath(path, NULL);
	struct str temporary = { 0 };
	int fd, err;

	if (target)
		path = target;
	str_printf(&temporary, "%s.XXXXXX", path);
	fd = mkstemp(temporary.data);
	if (fd < 0) {
		err = -errno;
		goto out;
	}
	err = fill_replacement(fd, path, content);
	close(fd);
	if (!err && rename(temporary.data, path))
		err = -errno;
	if (err)
		unlink(temporary.data);
	else
		sync_directory(temporary.data);
out:
	str_free(&temporary);
	free(target);
	return err;
}
