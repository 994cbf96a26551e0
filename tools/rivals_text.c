// SPDX-License-Identifier: GPL-2.0-only
/* Whether the text of a script, a unit or a rule sets a governor. */

#include <string.h>

#include "policy.h"
#include "rivals.h"
#include "text.h"

/* Whether the path that ends at @file is where output is sent. */
static bool is_written(const char *line, const char *file)
{
	const char *start = file;

	while (start > line && !strchr(" \t>", start[-1]))
		start--;
	while (start > line && strchr(" \t", start[-1]))
		start--;
	return (start > line && start[-1] == '>') || memmem(line, file - line, "tee ", 4);
}

/* @loop is set by "for file in .../scaling_governor", after which a write to a variable counts. */
static bool line_sets_governor(const char *line, bool *loop)
{
	const char *file = strstr(line, "scaling_governor"), *arrow = strchr(line, '>');
	const char *tool = strstr(line, "frequency-set");

	if (!tool)
		tool = strstr(line, "cpufreq-set");
	if (tool)
		return strstr(tool, " -g") || strstr(tool, " --governor");

	*loop |= file && memmem(line, file - line, "for ", 4);
	if (*loop && arrow && arrow[strspn(arrow, "> \t\"")] == '$')
		return true;
	*loop &= !strstr(line, "done");
	if (!file)
		return false;
	/* tmpfiles.d and sysfs.conf */
	if (starts_with(line, "w ") || starts_with(line, "w- ") || starts_with(line, "devices/"))
		return true;
	/* udev */
	if (starts_with(file, "scaling_governor}="))
		return !starts_with(file, "scaling_governor}==");
	return is_written(line, file);
}

/* The first line of a script, unit or rule that sets a governor; 0 if it knows of soekris. */
unsigned int text_sets_governor(const char *text)
{
	struct lines lines = { .next = text };
	bool loop = false, ours = false;
	unsigned int first = 0;

	while (lines_next(&lines)) {
		const char *line = trim(lines.clean.data);

		if (*line == '#')
			continue;
		ours |= !!strstr(line, GOVERNOR);
		if (!first && line_sets_governor(line, &loop))
			first = lines.at.line;
	}
	lines_end(&lines);
	return ours ? 0 : first;
}
