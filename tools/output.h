/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_OUTPUT_H
#define SOEKRISCTL_OUTPUT_H

#include <stdio.h>

#include "util.h"

enum colour {
	PLAIN = 0,
	BOLD = 1,
	RED = 31,
	GREEN = 32,
	YELLOW = 33
};

/* Where a piece of input came from: a line of a file, or a flag (line 0). */
struct origin {
	const char *name;
	unsigned int line;
};

/*
 * Everything here replaces control characters and broken UTF-8 in what it
 * prints, so text from a file can neither drive the terminal nor start a line.
 */
__printf(1, 2) void print_line(const char *format, ...);
__printf(2, 3) void print_part(enum colour ink, const char *format, ...);
void print_paragraph(enum colour ink, const char *label, const char *text);

/* To standard error. fail() returns @code, and fail_at() EXIT_INPUT. */
__printf(2, 3) int fail(int code, const char *format, ...);
__printf(2, 3) int fail_at(struct origin at, const char *format, ...);
__printf(1, 2) void warn_user(const char *format, ...);
__printf(2, 3) void warn_at(struct origin at, const char *format, ...);
__printf(2, 3) void note_at(struct origin at, const char *format, ...);
__printf(1, 2) void progress(const char *format, ...);
void progress_clear(void);

bool is_screen(FILE *stream);

#endif
