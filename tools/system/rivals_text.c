// SPDX-License-Identifier: GPL-2.0-only
/* Whether the text of a script, a unit or a rule sets a governor. */

#include "system/policy.h"
#include "system/rivals_text.h"
#include "util/shell.h"
#include "util/text.h"

/* Of commands inside a word: sh -c's, or udev's RUN. */
#define MAX_NESTING 2

static bool is_governor_file(const char *path)
{
	return path && strstr(file_name(path), "scaling_governor");
}

static bool command_sets_governor(const struct shell_command *command)
{
	bool tool = false, writer = false;

	for (char *const *word = command->words; *word; word++) {
		const char *udev = strstr(*word, "scaling_governor}=");

		if (udev)
			return !starts_with(udev, "scaling_governor}==");
		if (tool && (starts_with(*word, "-g") || starts_with(*word, "--governor")))
			return true;
		/* tee, a line of tmpfiles.d, or one of sysfs.conf */
		if (is_governor_file(*word) && (writer || starts_with(*word, "devices/")))
			return true;
		tool |= has_word("frequency-set cpufreq-set", file_name(*word));
		writer |= has_word("tee w w-", file_name(*word));
	}
	return is_governor_file(command->target);
}

static bool line_sets_governor(struct shell *shell, const char *line, int nesting)
{
	struct shell_command command;
	bool sets = false;

	while (*line && !sets) {
		line = shell_read(shell, line, &command);
		sets = command_sets_governor(&command);
		for (size_t i = 0; i < command.count; i++) {
			char **word = command.words + i;

			if (!strcmp(*word, "for") && i + 3 < command.count)
				shell_assign(shell, word[1], word[3]);
			if (strchr(*word, ' ') && nesting < MAX_NESTING)
				sets |= line_sets_governor(shell, *word, nesting + 1);
		}
		shell_command_free(&command);
	}
	return sets;
}

unsigned int text_sets_governor(const char *text)
{
	struct lines lines = { .next = text };
	struct shell shell = { 0 };
	unsigned int first = 0;
	bool ours = false;

	while (lines_next(&lines)) {
		ours |= *trim(lines.clean) != '#' && strstr(lines.clean, GOVERNOR);
		if (!first && line_sets_governor(&shell, lines.clean, 0))
			first = lines.at.line;
	}
	shell_free(&shell);
	return ours ? 0 : first;
}
