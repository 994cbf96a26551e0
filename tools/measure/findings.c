// SPDX-License-Identifier: GPL-2.0-only
/* The paragraphs of doctor's report. */

#include "measure/findings.h"
#include "util/output.h"

static unsigned int findings;

static __printf(3, 0) void say(enum colour ink, const char *label, const char *format, va_list args)
{
	__freed char *text = xvasprintf(format, args);

	print_paragraph(ink, label, "%s", text);
}

void finding(const char *format, ...)
{
	va_list args;

	findings++;
	print_line("%s", "");
	va_start(args, format);
	say(RED, "Finding:", format, args);
	va_end(args);
}

void cure(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(BOLD, "To do:", format, args);
	va_end(args);
}

void note(const char *format, ...)
{
	va_list args;

	print_line("%s", "");
	va_start(args, format);
	say(YELLOW, "Note:", format, args);
	va_end(args);
}

unsigned int findings_so_far(void)
{
	return findings;
}
