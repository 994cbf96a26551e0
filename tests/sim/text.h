/* SPDX-License-Identifier: GPL-2.0-only */
/* What the readers of traces and of recordings both know of a line of text. */
#ifndef _SIM_TEXT_H
#define _SIM_TEXT_H

#include <stdbool.h>
#include <string.h>

#define BOM "\xef\xbb\xbf"
#define SPACE " \t\r\n"
#define LONE_CR "lines end in a lone CR; save it with LF or CRLF"

/* A CR between words. At either end of a line it is only what a terminal adds. */
static inline bool has_lone_cr(const char *line)
{
	const char *cr = strchr(line + strspn(line, SPACE), '\r');

	return cr && cr[strspn(cr, SPACE)];
}

#endif
