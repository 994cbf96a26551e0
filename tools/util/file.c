// SPDX-License-Identifier: GPL-2.0-only
/* Reading and writing files: sysfs attributes, and whole files. */

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/file.h"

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

int write_attr(const char *text, const char *format, ...)
{
	__freed char *line = xasprintf("%s\n", text);
	char path[PATH_SIZE];
	va_list args;
	int fd, err;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	err = write(fd, line, strlen(line)) < 0 ? -errno : 0;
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

int read_stream(int fd, char **text, int limit)
{
	FILE *copy = xmemstream(text);
	int len = 0, total = 0;
	char block[4096];

	while (total <= limit && (len = read(fd, block, sizeof(block))) > 0)
		total += fwrite(block, 1, len, copy);
	total = len < 0 ? -errno : total > limit ? -EFBIG : total;
	fclose(copy);
	if (total < 0)
		**text = '\0';
	return total;
}

int read_file(const char *path, char **text, int limit)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY), len = -errno;

	if (fd < 0) {
		*text = xstrdup("");
		return len;
	}
	len = read_stream(fd, text, limit);
	close(fd);
	return len;
}

/* Gives @fd the text, and the owner and mode of @path if that exists. */
static int fill_replacement(int fd, const char *path, const char *text)
{
	struct stat old = { .st_mode = 0644 };

	if (!stat(path, &old)) {
		if (!S_ISREG(old.st_mode))
			return -EINVAL;
		/* Some file systems have no owners. */
		if (fchown(fd, old.st_uid, old.st_gid) && errno != EPERM)
			return -errno;
	}
	if (fchmod(fd, old.st_mode & 0777) && errno != EPERM)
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
	__freed char *target = realpath(path, NULL) ?: xstrdup(path);
	__freed char *temporary = xasprintf("%s.XXXXXX", target);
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
