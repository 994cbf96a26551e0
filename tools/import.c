// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl import: keep another tool's limits, and say what becomes of the rest. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "import.h"
#include "text.h"

#define MAX_NOTES 100

enum meaning {
	FLOOR,
	CEILING,
	FIXED,
	CHOICE,
	SWITCH,
	TUNING,
	PERIOD_TUNING,
	INCLUDE,
	NR_MEANINGS
};

/* In any case. UCI files add the policy's number. */
static const char *const names[NR_MEANINGS] = {
	[FLOOR] = "min_speed min_freq minfreq minifreq scaling_min_freq",
	[CEILING] = "max_speed max_freq maxfreq scaling_max_freq",
	[FIXED] = "freq",
	[CHOICE] = "governor scaling_governor scaling_setspeed",
	[SWITCH] = "enable enabled",
	[TUNING] = "up_threshold upthreshold down_threshold freq_step io_is_busy ignore_nice_load",
	[PERIOD_TUNING] = "sampling_rate sampling_down_factor sdfactor factor rate_limit_us",
	[INCLUDE] = "EnvironmentFile",
};

void import_note(struct import *import, const char *format, ...)
{
	struct str text = { 0 };
	va_list args;

	if (import->notes++ > MAX_NOTES)
		return;
	va_start(args, format);
	str_vprintf(&text, format, args);
	va_end(args);
	note_at(import->at, "%s",
		import->notes > MAX_NOTES ? "and more, which is not listed" : str_get(&text));
	str_free(&text);
}

/* Sets @policy if the name has a number. Returns NR_MEANINGS for one that is not known. */
static enum meaning meaning_of(const char *name, int *policy)
{
	const char *dot = strrchr(name, '.');
	struct setting own;
	enum meaning meaning = 0;
	char stem[32];
	size_t len;

	if (config_lookup(name, &own) && own.policy != ALL_POLICIES)
		*policy = own.policy;
	/* "uci show" prints package.section.option. */
	copy_string(stem, sizeof(stem), dot ? dot + 1 : name);
	for (len = strlen(stem); len && isdigit((unsigned char)stem[len - 1]); len--)
		;
	if (stem[len]) {
		if (strlen(stem + len) > 4 || atoi(stem + len) >= POLICY_ID_LIMIT)
			return NR_MEANINGS;
		*policy = atoi(stem + len);
		stem[len] = '\0';
	}
	while (meaning < NR_MEANINGS && !has_word(names[meaning], stem))
		meaning++;
	return meaning;
}

static bool read_frequency(struct import *import, const char *name, const char *value,
			   unsigned int *khz)
{
	struct str why = { 0 };

	*khz = 0;
	if (strchr(value, *SHELL_UNKNOWN)) {
		import_note(import, "left behind: %s, whose value only a shell could work out",
			    name);
		return false;
	}
	if (*value && !freq_parse(value, khz, &why))
		import->errors += !!fail_at(import->at, "%s: %s", name, why.data);
	str_free(&why);
	return *khz;
}

static void keep_limit(struct import *import, struct setting limit, const char *name)
{
	const struct setting *earlier = config_find(&import->limits, limit.key, limit.policy);

	if (earlier && earlier->value != limit.value && import->branches) {
		import_note(import, "left behind: %s here and on line %u, as %s", name,
			    earlier->at.line, "only a shell could say which counts");
		config_put(&import->disputed, &limit);
	} else if (earlier && earlier->value != limit.value) {
		import_note(import, "%s replaces the value on line %u", name, earlier->at.line);
	} else if (import->branches && !earlier) {
		import_note(import, "%s is taken without the condition around it", name);
	}
	/* A later write to every policy replaces those to single ones. */
	if (limit.policy == ALL_POLICIES && starts_with(name, "scaling_"))
		config_override(&import->limits, &(struct config){ &limit, 1 });
	else
		config_put(&import->limits, &limit);
}

static void leave_behind(struct import *import, const char *name, const char *value,
			 const char *why)
{
	bool known = !strchr(value, *SHELL_UNKNOWN);

	import_note(import, "left behind: %.40s%s%.60s (%s)", name, known ? "=" : "",
		    known ? value : "", why);
}

/* Returns whether @name has anything to do with cpufreq. */
bool import_setting(struct import *import, const char *name, int policy, const char *value)
{
	enum meaning meaning = meaning_of(name, &policy);
	struct setting limit = { meaning == FLOOR ? KEY_MIN_FREQ : KEY_MAX_FREQ, policy,
				 .at = import->at };

	switch (meaning) {
	case FLOOR:
	case CEILING:
		if (read_frequency(import, name, value, &limit.value))
			keep_limit(import, limit, name);
		break;
	case FIXED:
		if (read_frequency(import, name, value, &limit.value))
			import->fixed = limit;
		break;
	case CHOICE:
		if (*value && strcasecmp(value, "soekris"))
			leave_behind(import, name, value, "soekris takes its place");
		break;
	case SWITCH:
		import->disabled = has_word("false no off 0", value);
		break;
	case TUNING:
		leave_behind(import, name, value, "another governor's tuning; soekris needs none");
		break;
	case PERIOD_TUNING:
		leave_behind(import, name, value,
			     "chosen for a longer period, it would make soekris worse");
		break;
	case INCLUDE:
		leave_behind(import, name, value, "the settings are in that file: import it");
		break;
	default:
		return false;
	}
	import->recognised = true;
	return true;
}

/* Now that the whole file is known: which variables were settings, and with what last value. */
static void read_variables(struct import *import)
{
	import->branches = 0;
	for (size_t i = 0; i < import->shell.count; i++) {
		const struct variable *variable = &import->shell.variables[i];
		int policy;

		if (variable->loop || (variable->used && import->acts))
			continue;
		import->at = variable->at;
		if (variable->open_quote && meaning_of(variable->name, &policy) != NR_MEANINGS)
			import->errors += !!fail_at(import->at, "%s: a quote is not closed",
						    variable->name);
		else if (!import_setting(import, variable->name, ALL_POLICIES, variable->value) &&
			 !has_word("START STOP USE_PROCD PATH", variable->name))
			leave_behind(import, variable->name, variable->value,
				     "not a frequency limit");
	}
}

static void read_lines(struct import *import, const char *name, const char *text)
{
	struct lines lines = { .next = text, .at.name = name };
	struct str joined = { 0 };

	while (import->errors < MAX_ERRORS && lines_next(&lines)) {
		const char *line = lines.clean.data + strspn(lines.clean.data, " \t");

		if (!joined.len && (*line == '#' || *line == ';'))
			continue;
		if (!joined.len)
			import->at = lines.at;
		str_add(&joined, lines.clean.data, lines.clean.len);
		if (joined.len && joined.data[joined.len - 1] == '\\' && *lines.next) {
			joined.data[--joined.len] = '\0';
			continue;
		}
		import_line(import, joined.data);
		joined.len = 0;
	}
	lines_end(&lines);
	str_free(&joined);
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

int cmd_import(const struct options *options)
{
	struct import import = { 0 };
	struct str text = { 0 };
	int code;

	code = text_load(options->file, false, &text);
	if (!code)
		code = import_text(&import, options->file, text.data);
	if (!code)
		print_config(&import, options->file);
	if (!code && strstr(options->file, "cpufrequtils") && strstr(text.data, "ondemand"))
		note_at((struct origin){ options->file },
			"Armbian forces ondemand at boot while %s",
			"that word is anywhere in this file, even in a comment");
	import_free(&import);
	str_free(&text);
	return code;
}
