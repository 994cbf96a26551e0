// SPDX-License-Identifier: GPL-2.0-only
/* Other tools' files on this machine. */

#include <sys/stat.h>

#include "system/script_file.h"
#include "util/file.h"

#define SCRIPT_LIMIT (128 * 1024)

void scripts_find(glob_t *found, const char *patterns)
{
	char *copy = xstrdup(patterns), *rest = copy, *pattern;

	find_paths(found, "%s", strsep(&rest, " "));
	while ((pattern = strsep(&rest, " ")))
		glob(pattern, found->gl_pathc ? GLOB_APPEND : 0, NULL, found);
	free(copy);
}

/* Not a device or a FIFO, which a process may well have on its command line. */
char *script_text(const char *path)
{
	struct stat status;
	char *text;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    status.st_size > SCRIPT_LIMIT)
		return xstrdup("");
	read_file(path, &text, SCRIPT_LIMIT);
	return text;
}

void script_load(struct script *script, const char *path)
{
	__freed char *text = script_text(path);

	script_read(script, text);
}
