/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_TEXT_H
#define SOEKRISCTL_TEXT_H

#include "output.h"

#define TEXT_LIMIT (1024 * 1024)
#define TEXT_BOM "\xef\xbb\xbf"

/* A walk over the lines of a file. Set @next and @at.name, and zero the rest. */
struct lines {
	const char *next;
	struct origin at;
	/* The present line as the file has it, and the LF, CRLF or CR after it. */
	const char *raw;
	size_t raw_len, ending_len;
	/* The same, with plain spaces and quotes for a word processor's. May be modified. */
	struct str clean;
};

/* These report their errors, and return an exit code. */
int text_load(const char *path, bool may_be_missing, struct str *content);
int text_decode(const char *name, struct str *content);

bool lines_next(struct lines *lines);
void lines_end(struct lines *lines);
void text_clean(struct str *clean, const char *raw, size_t len);

#endif
