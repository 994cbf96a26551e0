// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl import */

#include "cmd/command.h"
#include "config/import.h"
#include "util/text.h"

static void print_config(const struct import *import, const char *name)
{
	const struct config *limits = &import->limits;
	struct origin file = { name };

	print_line("# Made by 'soekrisctl import' from %s", name);
	if (!limits->count) {
		print_line("# No limit was carried over, and soekris needs no other setting.");
	} else if (import->disabled) {
		print_line("# That file was switched off, so its limits are too.");
		note_at(file,
			"ENABLE is off, so the limits were not in force, and are commented out");
	}
	for (size_t i = 0; i < limits->count; i++) {
		const struct setting *limit = &limits->settings[i];

		if (import->disabled)
			print_part(PLAIN, "#");
		if (limit->policy != ALL_POLICIES)
			print_part(PLAIN, "policy%d.", limit->policy);
		print_line("%s=%u", key_names[limit->key], limit->value);
	}
}

static int import_file(char **operands)
{
	__freed char *text = NULL;
	const char *file = *operands;
	struct import import = { 0 };
	int code;

	if (!file)
		return fail(EXIT_INPUT, "import needs a file, such as /etc/default/cpufrequtils");
	code = text_load(file, false, &text) ?: import_text(&import, file, text);
	if (!code)
		print_config(&import, file);
	if (!code && strstr(file, "cpufrequtils") && strstr(text, "ondemand"))
		note_at((struct origin){ file }, "Armbian forces ondemand at boot while %s",
			"that word is anywhere in this file, even in a comment");
	import_free(&import);
	return code;
}

const struct command import_command = {
	.name = "import",
	.run = import_file,
	.max_operands = 1,
	.synopsis = " FILE",
	.summary = "print a soekris.conf made from another tool's configuration",
	.about = "Reads the files of cpufrequtils and cpupower, OpenWrt's /etc/config/cpufreq,\n"
		 "and boot scripts that write to sysfs. It keeps the limits, says what it left\n"
		 "behind, and never runs the file. A FILE of - is standard input.\n",
	.examples = "  soekrisctl import /etc/default/cpufrequtils >soekris.conf\n",
};
