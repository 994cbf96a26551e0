// SPDX-License-Identifier: GPL-2.0-only
/* What another tool's setting means to soekris. */

#include <ctype.h>

#include "config/import_setting.h"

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
	__freed char *text = NULL;
	va_list args;

	if (import->notes++ > MAX_NOTES)
		return;
	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	note_at(import->at, "%s",
		import->notes > MAX_NOTES ? "and more, which is not listed" : text);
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

bool import_knows(const char *name)
{
	int policy;

	return meaning_of(name, &policy) != NR_MEANINGS;
}

static bool read_frequency(struct import *import, const char *name, const char *value,
			   unsigned int *khz)
{
	__freed char *why = NULL;

	*khz = 0;
	if (strchr(value, *SHELL_UNKNOWN)) {
		import_note(import, "left behind: %s, whose value only a shell could work out",
			    name);
		return false;
	}
	if (*value && !freq_parse(value, khz, &why))
		import->errors += !!fail_at(import->at, "%s: %s", name, why);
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
	if (limit.policy == ALL_POLICIES && starts_with_any_case(name, "scaling_"))
		config_override(&import->limits, &(struct config){ &limit, 1 });
	else
		config_put(&import->limits, &limit);
}

void import_leave(struct import *import, const char *name, const char *value, const char *why)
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
			import_leave(import, name, value, "soekris takes its place");
		break;
	case SWITCH:
		import->disabled = has_word("false no off 0", value);
		break;
	case TUNING:
		import_leave(import, name, value, "another governor's tuning; soekris needs none");
		break;
	case PERIOD_TUNING:
		import_leave(import, name, value,
			     "chosen for a longer period, it would make soekris worse");
		break;
	case INCLUDE:
		import_leave(import, name, value, "the settings are in that file: import it");
		break;
	default:
		return false;
	}
	import->recognised = true;
	return true;
}
