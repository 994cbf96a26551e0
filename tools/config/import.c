// SPDX-License-Identifier: GPL-2.0-only
/* Reading another tool's file: keep its limits, and say what becomes of the rest. */

#include "config/import.h"
#include "config/import_script.h"
#include "util/text.h"

/* Now that the whole file is known: which variables were settings, and with what last value. */
static void read_variables(struct import *import)
{
	import->branches = 0;
	for (size_t i = 0; i < import->shell.count; i++) {
		const struct variable *variable = &import->shell.variables[i];

		if (variable->loop || (variable->used && import->acts))
			continue;
		import->at = variable->at;
		if (variable->open_quote && import_knows(variable->name))
			import->errors += !!fail_at(import->at, "%s: a quote is not closed",
						    variable->name);
		else if (!import_setting(import, variable->name, ALL_POLICIES, variable->value) &&
			 !has_word("START STOP USE_PROCD PATH", variable->name))
			import_leave(import, variable->name, variable->value,
				     "not a frequency limit");
	}
}

static void read_lines(struct import *import, const char *name, const char *text)
{
	struct lines lines = { .next = text, .at.name = name };
	char *joined = NULL;
	FILE *out = NULL;

	while (import->errors < MAX_ERRORS && lines_next(&lines)) {
		const char *line = lines.clean + strspn(lines.clean, " \t");
		int len = strlen(lines.clean);
		bool continued = len && lines.clean[len - 1] == '\\' && *lines.next;

		if (!out && (*line == '#' || *line == ';'))
			continue;
		if (!out) {
			import->at = lines.at;
			out = xmemstream(&joined);
		}
		fwrite(lines.clean, 1, len - continued, out);
		if (continued)
			continue;
		fclose(out);
		out = NULL;
		import_line(import, joined);
		free(joined);
	}
	free(lines.clean);
}

static void settle_limits(struct import *import)
{
	struct config *limits = &import->limits;
	struct setting fixed = import->fixed;
	size_t kept = 0;

	for (size_t i = 0; i < limits->count; i++)
		if (!config_find(&import->disputed, limits->settings[i].key,
				 limits->settings[i].policy))
			limits->settings[kept++] = limits->settings[i];
	limits->count = kept;

	if (!fixed.value)
		return;
	import->at = fixed.at;
	import_note(import, "FREQ overrides any other limit, so both become %s MHz; %s",
		    MHZ(fixed.value), "remove them to let soekris move the clock");
	limits->count = 0;
	for (fixed.key = KEY_MIN_FREQ; fixed.key <= KEY_MAX_FREQ; fixed.key++)
		config_put(limits, &fixed);
}

int import_text(struct import *import, const char *name, const char *text)
{
	struct origin file = { name };

	memset(import, 0, sizeof(*import));
	read_lines(import, name, text);
	read_variables(import);
	if (import->errors)
		return EXIT_INPUT;
	if (import->notes && !import->recognised)
		return fail_at(file, "nothing here sets cpufreq; see 'soekrisctl import --help'");
	settle_limits(import);
	return config_check(&import->limits);
}

void import_free(struct import *import)
{
	shell_free(&import->shell);
	config_free(&import->limits);
	config_free(&import->disputed);
}
