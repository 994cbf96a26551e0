// SPDX-License-Identifier: GPL-2.0-only
/* Other tools' files on this machine. */

#include "system/script_file.h"
#include "util/file.h"

#define SCRIPT_LIMIT (128 * 1024)

/* Not a device or a FIFO, which a process may well have on its command line. */
char *script_text(const char *path)
{
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    status.st_size > SCRIPT_LIMIT)
		return xstrdup("");
	return read_file(path, SCRIPT_LIMIT, NULL);
}

struct script *script_load(const char *path)
{
	__freed char *text = script_text(path);

	return script_read(text);
}
