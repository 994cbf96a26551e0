// SPDX-License-Identifier: GPL-2.0-only
/* The paragraphs of doctor's report. */

#include "cmd/doctor/findings.h"
#include "util/output.h"

static unsigned int findings;

void print_finding(const char *text)
{
	findings++;
	progress_clear();
	putchar('\n');
	print_paragraph(RED, "Finding:", text);
}

void print_cure(const char *text)
{
	print_paragraph(BOLD, "To do:", text);
}

void print_note(const char *text)
{
	progress_clear();
	putchar('\n');
	print_paragraph(YELLOW, "Note:", text);
}

unsigned int findings_so_far(void)
{
	return findings;
}
