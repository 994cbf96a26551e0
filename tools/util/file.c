// SPDX-License-Identifier: GPL-2.0-only
/* Reading and writing files: sysfs attributes, and whole files. */

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>

#include "util/file.h"

bool try_attr(const char *path, struct page *page)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	ssize_t len = fd < 0 ? -1 : read(fd, page->text, sizeof(page->text) - 1);
	const char *text;

	if (fd >= 0)
		close(fd);
	page->text[len < 0 ? 0 : len] = '\0';
	text = trim(page->text);
	memmove(page->text, text, strlen(text) + 1);
	return len >= 0;
}

struct page read_attr(const char *format, ...)
{
	struct page page;
	va_list args;

	va_start(args, format);
	try_attr(page_vformat(format, args).text, &page);
	va_end(args);
	return page;
}

int write_attr(const char *text, const char *path)
{
	__freed char *line = xasprintf("%s\n", text);
	int err, fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);

	if (fd < 0)
		return -errno;
	err = write(fd, line, strlen(line)) < 0 ? -errno : 0;
	close(fd);
	return err;
}

/* Empty if it is not a symlink. */
struct page read_link(const char *path)
{
	struct page target;
	ssize_t len = readlink(path, target.text, sizeof(target.text) - 1);

	target.text[len < 0 ? 0 : len] = '\0';
	return target;
}

char **find_paths(const char *list)
{
	struct page patterns = page_format("%s", list);
	char *pattern, *rest, **paths;
	glob_t found = { 0 };
	size_t size = 0;

	for (rest = patterns.text; (pattern = strsep(&rest, " "));)
		glob(pattern, found.gl_pathc ? GLOB_APPEND : 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		size += strlen(found.gl_pathv[i]) + 1;
	paths = xcalloc((found.gl_pathc + 1) * sizeof(*paths) + size, 1);
	rest = (char *)(paths + found.gl_pathc + 1);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		paths[i] = rest;
		rest = stpcpy(rest, found.gl_pathv[i]) + 1;
	}
	globfree(&found);
	return paths;
}

bool any_path(const char *patterns)
{
	__freed char **paths = find_paths(patterns);

	return *paths;
}

/* @fd may be the negative errno of a failed open(), which is then passed on in *@len. */
char *read_stream(int fd, int limit, int *len)
{
	int got = fd, total = 0;
	char *text = NULL;

	while (got >= 0) {
		text = xrealloc(text, total + BUFSIZ, 1);
		got = read(fd, text + total, BUFSIZ - 1);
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
	struct stat old;
	bool existed = !stat(path, &old);

	if (existed) {
		if (!S_ISREG(old.st_mode))
			return -EINVAL;
		/* Some file systems have no owners. */
		if (fchown(fd, old.st_uid, old.st_gid) && errno != EPERM)
			return -errno;
	}
	if (fchmod(fd, existed ? old.st_mode & 0777 : 0644) && errno != EPERM)
		return -errno;
	return dprintf(fd, "%s", text) < 0 || fsync(fd) ? -errno : 0;
}

/* After a power cut the file is whole, old or new. If @path is a symlink, its target changes. */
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
	if (err) {
		unlink(temporary);
		return err;
	}
	fd = open(dirname(temporary), O_RDONLY | O_CLOEXEC);
	fsync(fd);
	close(fd);
	return 0;
}
