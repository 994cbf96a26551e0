/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_OUTPUT_H
#define SOEKRISCTL_OUTPUT_H

#include "util/util.h"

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
 * Everything here prints a question mark for what is not printable, so text
 * from a file can neither drive the terminal nor start a line.
 */
__printf(1, 2) void print_line(const char *format, ...);
__printf(2, 3) void print_part(enum colour ink, const char *format, ...);
void print_paragraph(enum colour ink, const char *label, const char *text);

/* Prints a message on standard error. Returns @code, or EXIT_OK if @code is WARNING. */
#define WARNING 255
__printf(3, 4) int tell(int code, struct origin at, const char *format, ...);
int cannot_write(const char *path, int err);

#define fail(code, ...) tell(code, (struct origin){ NULL }, __VA_ARGS__)
#define warn_user(...) fail(WARNING, __VA_ARGS__)
#define note_user(...) fail(EXIT_OK, __VA_ARGS__)
#define fail_at(at, ...) tell(EXIT_INPUT, at, __VA_ARGS__)
#define warn_at(at, ...) tell(WARNING, at, __VA_ARGS__)
#define note_at(at, ...) tell(EXIT_OK, at, __VA_ARGS__)

__printf(1, 2) void progress(const char *format, ...);
void progress_clear(void);

/* For a command whose output only says what it did. Between these, lost output is no failure. */
void report_begin(void);
void report_end(void);

bool is_screen(FILE *stream);

#endif
