/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_TEXT_H
#define SOEKRISCTL_TEXT_H

#include "util/output.h"

#define TEXT_LIMIT (1024 * 1024)
#define TEXT_BOM "\xef\xbb\xbf"

/*
 * A walk over the lines of a file. Set @next and @at.name, and zero the rest. A caller that stops
 * before lines_next() has returned false must free @clean.
 */
struct lines {
	const char *next;
	struct origin at;
	/* The present line as the file has it, and the LF, CRLF or CR after it. */
	const char *raw;
	size_t raw_len, ending_len;
	/* A copy of the line, with typographic spaces and quotes made plain. May be modified. */
	char *clean;
};

/* These report their errors, and then return NULL, or an exit code. */
char *text_load(const char *path, bool may_be_missing);
int text_check(const char *name, const char *text, size_t len);

const char *skip_bom(const char *text);
bool lines_next(struct lines *lines);
char *text_clean(const char *raw, size_t len);

#endif
