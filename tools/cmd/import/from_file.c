// SPDX-License-Identifier: GPL-2.0-only
/* What another tool's file certainly sets, as settings of ours. */

#include <ctype.h>

#include "cmd/import/import.h"
#include "cmd/import/script.h"
#include "util/file.h"

#define MAX_NOTES_SIZE 8192
#define MAX_RANGES 20

enum meaning {
	FLOOR = LIMIT_MIN,
	CEILING = LIMIT_MAX,
	IO,
	NICE,
	FIXED,
	CHOICE,
	SWITCH,
	TUNING,
	PERIOD_TUNING,
	OTHER,
	NR_MEANINGS
};

/* The names of variables, UCI options and sysfs files, in any case. UCI adds a policy's number. */
static const struct {
	const char *names;
	enum key key;
	const char *left; /* why it is left behind, unless it has a key */
} meanings[NR_MEANINGS] = {
	[FLOOR] = { "min_speed min_freq minfreq minifreq scaling_min_freq", KEY_MIN_FREQ },
	[CEILING] = { "max_speed max_freq maxfreq scaling_max_freq", KEY_MAX_FREQ },
	[IO] = { "io_is_busy", KEY_IO_IS_BUSY },
	[NICE] = { "ignore_nice_load", KEY_IGNORE_NICE_LOAD },
	[FIXED] = { "freq", KEY_MAX_FREQ },
	[CHOICE] = { "governor scaling_governor scaling_setspeed",
		     .left = "soekris takes its place" },
	[SWITCH] = { "enable enabled" },
	[TUNING] = { "up_threshold upthreshold down_threshold freq_step powersave_bias",
		     .left = "another governor's tuning; soekris needs none" },
	[PERIOD_TUNING] = { "sampling_rate sampling_down_factor sdfactor factor rate_limit_us",
			    .left = "chosen for a longer period, it would make soekris worse" },
	[OTHER] = { "perf_bias epp mc_scheduler smp_scheduler", .left = "not a frequency limit" },
};

static const char *const doubts[] = {
	[DOUBT_CPU] = "it is not certain which CPUs it is for",
	[DOUBT_PATTERN] = "the shell does not expand a pattern after >",
	[DOUBT_VALUE] = "only a shell could work it out",
	[DOUBT_RUNS] = "it may not take effect, or not always",
	[NEVER_RUNS] = "the script has ended by then",
};

struct import {
	struct script *script;
	struct config *config;
	struct origin at;
	struct setting fixed; /* cpupower's FREQ, which overrides the limits */
	char *notes; /* those printed so far, so that a loop does not repeat them */
	unsigned int errors;
	bool understood, unsure, off;
};

static void note_once(struct import *import, const char *text)
{
	__freed char *entry = xasprintf("<%u %s>", import->at.line, text);

	if (strlen(import->notes) > MAX_NOTES_SIZE) {
		import->script->unread[import->at.line] = true;
	} else if (!strstr(import->notes, entry)) {
		append(&import->notes, "%s", entry);
		note_at(import->at, "%s", text);
	}
}

static void leave_behind(struct import *import, const char *name, const char *value,
			 const char *why)
{
	bool shown = *value && !strpbrk(value, SHELL_UNKNOWN "\n ");

	note_once(import, TEXT("left behind: %.40s%s%.30s (%s)", name, shown ? "=" : "",
			       shown ? value : "", why));
}

/* Sets @policy if the name has a number. Returns NR_MEANINGS for one that is not known. */
static enum meaning meaning_of(const char *name, int *policy)
{
	enum meaning meaning = 0;
	struct setting own;
	char stem[32];
	size_t len;

	/* "uci show" prints package.section.option. */
	if (starts_with(name, "cpufreq."))
		name = strrchr(name, '.') + 1;
	if (config_lookup(name, &own) && own.policy != ALL_POLICIES) {
		*policy = own.policy;
		name = key_names[own.key];
	}
	copy_string(stem, sizeof(stem), name);
	for (len = strlen(stem); len && isdigit((unsigned char)stem[len - 1]); len--)
		;
	if (stem[len] && strlen(stem + len) < 4) {
		*policy = first_number(stem + len);
		stem[len] = '\0';
	}
	while (meaning < NR_MEANINGS && !has_word(meanings[meaning].names, stem))
		meaning++;
	return meaning;
}

/* Reads @value into @setting, or reports an error. */
static bool parse(struct import *import, struct setting *setting, const char *name,
		  const char *value)
{
	__freed char *why = NULL;

	if (setting->key >= NR_TUNABLES)
		freq_parse(value, &setting->value, &why);
	else if (parse_uint(value, &setting->value))
		setting->value = !!setting->value;
	else
		append(&why, "'%.40s' is neither 0 nor 1", value);
	if (why && import->errors++ < MAX_ERRORS)
		fail_at(import->at, "%s: %s", name, why);
	return !why;
}

/* The policy that a CPU has on this machine, or else the one with its number. */
static int policy_of_cpu(struct import *import, int cpu)
{
	struct page link = read_link(TEXT(CPU_DIR "/cpu%d/cpufreq", cpu));
	int policy = *link.text ? first_number(link.text) : cpu;

	if (policy != cpu)
		note_once(import, TEXT("on this machine CPU %d belongs to policy%d", cpu, policy));
	return policy;
}

static void import_write(struct import *import, const struct write *write)
{
	struct setting setting = { .policy = write->policy, .at = import->at };
	enum meaning meaning = meaning_of(write->file, &(int){ 0 });
	const char *value = write->value, *why;
	const struct setting *earlier;
	unsigned int khz = 0;

	import->understood = true;
	if (meaning > NICE || (meaning <= CEILING && strcmp(write->file, limit_files[meaning]))) {
		why = meaning < NR_MEANINGS ? meanings[meaning].left : NULL;
		if (strcmp(value, GOVERNOR))
			leave_behind(import, write->file, value, why ?: meanings[OTHER].left);
		return;
	}
	setting.key = meanings[meaning].key;
	why = doubts[write->doubt];
	if (!why && !write->by_program &&
	    (!parse_uint(value, &khz) || (meaning == CEILING && !khz)))
		why = "the kernel would not take that as it was meant";
	if (why) {
		import->unsure = true;
		leave_behind(import, write->file, value, why);
		return;
	}
	/* A huge ceiling is how scripts lift one. */
	if (!parse(import, &setting, write->file,
		   meaning == CEILING && khz > FREQ_MOST_KHZ ? "none" : value))
		return;
	if (write->by_cpu && write->policy != ALL_POLICIES)
		setting.policy = policy_of_cpu(import, write->policy);

	earlier = config_find(import->config, setting.key, setting.policy);
	if (earlier && earlier->value != setting.value)
		note_once(import,
			  TEXT("%s replaces the value on line %u", write->file, earlier->at.line));
	config_replace(import->config, &setting);
}

static void import_variable(struct import *import, const struct variable *variable,
			    enum meaning meaning, int policy)
{
	struct setting setting = { meanings[meaning].key, policy, .at = import->at };
	const char *name = variable->name, *value = variable->value;
	bool known = !strchr(value, *SHELL_UNKNOWN);

	import->understood |= meaning != SWITCH;
	if (variable->open_quote) {
		import->errors += !!fail_at(import->at, "%s: a quote is not closed", name);
	} else if (meaning == SWITCH) {
		import->off = variable->unsure || !has_word("true yes on enabled 1", value);
	} else if (!*value || !strcmp(value, GOVERNOR)) {
		return;
	} else if (meanings[meaning].left) {
		leave_behind(import, name, value, meanings[meaning].left);
	} else if (variable->unsure || !known) {
		import->unsure = true;
		leave_behind(import, name, value, doubts[known ? DOUBT_RUNS : DOUBT_VALUE]);
	} else if (parse(import, &setting, name, value) && meaning == FIXED) {
		import->fixed = setting;
	} else {
		config_put(import->config, &setting);
	}
}

/*
 * Any program might use names such as FREQ and ENABLE. They are taken to be about the CPU if the
 * file has nothing else, or if it mentions cpufreq or a governor and no other device.
 */
static bool is_about_cpufreq(const struct script *script, const char *text)
{
	bool strangers = memchr(script->unread, true, script->lines + 1);
	bool governor = strcasestr(text, "cpufreq") || strcasestr(text, "cpupower");

	for (size_t i = 0; i < script->shell.count; i++) {
		enum meaning meaning = meaning_of(script->shell.variables[i].name, &(int){ 0 });

		strangers |= meaning == NR_MEANINGS;
		governor |= meaning == CHOICE;
	}
	return !strangers || script->cpu_section ||
	       (governor && !strcasestr(text, "gpu") && !strstr(text, "devfreq"));
}

/* These mean cpufreq in any file: scaling_*, and MIN_SPEED or MAX_SPEED with a CPU's clock. */
static bool is_cpufreqs_own(const struct variable *variable)
{
	__freed char *why = NULL;
	unsigned int khz;

	return starts_with(variable->name, "scaling_") ||
	       (has_word("min_speed max_speed", variable->name) &&
		freq_parse(variable->value, &khz, &why));
}

/* If a script writes to cpufreq itself, its variables are not taken for settings. */
static void import_variables(struct import *import, const char *text)
{
	struct script *script = import->script;
	bool acts = script->nr_writes || memchr(script->unread, true, script->lines + 1);
	bool about = is_about_cpufreq(script, text);

	for (size_t i = 0; i < script->shell.count; i++) {
		const struct variable *variable = &script->shell.variables[i];
		int policy = ALL_POLICIES;
		enum meaning meaning = meaning_of(variable->name, &policy);

		import->at.line = variable->line;
		if (variable->used && acts)
			continue;
		if (!strcmp(variable->name, "EnvironmentFile"))
			leave_behind(import, variable->name, "", "import that file too");
		else if (meaning == NR_MEANINGS || script->nr_writes ||
			 !(about || meaning == SWITCH || is_cpufreqs_own(variable)))
			script->unread[variable->line] = true;
		else
			import_variable(import, variable, meaning, policy);
	}
}

/* Lists the lines by number only, as they are not about cpufreq and may hold a password. */
static bool list_unread_lines(struct import *import)
{
	const bool *unread = import->script->unread;
	unsigned int end = import->script->lines, ranges = 0;
	__freed char *list = NULL;

	for (unsigned int line = 1, last; line <= end && ranges <= MAX_RANGES; line = last + 1) {
		for (last = line; unread[line] && last < end && unread[last + 1]; last++)
			;
		if (!unread[line])
			continue;
		if (!ranges)
			import->at.line = line;
		if (ranges++ == MAX_RANGES)
			append(&list, " and more");
		else
			append(&list, last > line ? "%s%u-%u" : "%s%u", list ? ", " : "", line,
			       last);
	}
	if (list)
		note_at(import->at,
			"left behind: line%s %s (no cpufreq setting that import can read)",
			list[strspn(list, DIGITS)] ? "s" : "", list);
	return list;
}

/* Names the tool that the file is for, if that tool's settings depend on more than the file. */
static const char *other_tool(const struct script *script)
{
	static const struct {
		const char *prefix, *name;
	} tools[] = {
		{ "CPU_SCALING_", "TLP" },
		{ "CONFIG_CPU_", "DietPi" },
		{ "CPU_DEFAULT_", "raspi-config" },
		{ "CPU_ONDEMAND_", "raspi-config" },
		{ "arm_freq", "the Raspberry Pi's firmware" },
	};

	for (size_t i = 0; i < script->shell.count; i++)
		for (size_t j = 0; j < ARRAY_SIZE(tools); j++)
			if (starts_with(script->shell.variables[i].name, tools[j].prefix))
				return tools[j].name;
	return script->rules ? "udev or tmpfiles" : NULL;
}

void import_settle(struct config *config)
{
	struct config settled = { 0 };

	for (size_t i = 0; i < config->count; i++) {
		struct setting setting = config->settings[i];
		const struct setting *all = config_find(config, setting.key, ALL_POLICIES);
		bool agreed = true;

		if (setting.key >= NR_TUNABLES) {
			/* Keep a limit of "none" only as an exception to one for all policies. */
			if (setting.value || (all && all->value))
				config_put(&settled, &setting);
			continue;
		}
		for (size_t j = 0; j < config->count; j++)
			agreed &= config->settings[j].key != setting.key ||
				  config->settings[j].value == setting.value;
		setting.policy = ALL_POLICIES;
		if (agreed)
			config_put(&settled, &setting);
		else if (setting.value)
			note_at(setting.at, "left behind: %s (%s)", key_names[setting.key],
				"the policies differ, and soekris has one value for all");
	}
	free(config->settings);
	config->settings = settled.settings;
	config->count = settled.count;
}

static void fix_the_clock(struct config *config, struct setting fixed)
{
	note_at(fixed.at, "FREQ overrides any other limit, so both become %s MHz; %s",
		MHZ(fixed.value), "remove them to let soekris move the clock");
	fixed.policy = ALL_POLICIES;
	for (fixed.key = KEY_MIN_FREQ; fixed.key <= KEY_MAX_FREQ; fixed.key++)
		config_replace(config, &fixed);
}

static int conclude(struct import *import)
{
	const char *try_running =
		"with no file, 'soekrisctl import' reads the setup that is running";
	const char *tool = other_tool(import->script);
	bool unread = list_unread_lines(import);
	struct origin file = { import->at.name };

	if (import->script->too_many || import->script->shell.count == SHELL_VARIABLES)
		return fail_at(file, "it sets too much to follow; %s", try_running);
	if (import->errors)
		return EXIT_INPUT;
	if (!import->understood && tool)
		return fail_at(file, "this is for %s, and import cannot tell what comes of it; %s",
			       tool, try_running);
	if (!import->understood && unread)
		return fail_at(file, "import cannot tell what this does to cpufreq; %s",
			       try_running);
	if (import->unsure || unread)
		note_at(file, "this may not be all; %s", try_running);
	if (import->fixed.value)
		fix_the_clock(import->config, import->fixed);
	import_settle(import->config);
	return config_check(import->config);
}

int import_text(struct config *config, bool *off, const char *name, const char *text)
{
	__cleanup(script_free) struct script script = { NULL };
	struct import import = { &script, config, { name }, .notes = xstrdup("") };

	script_read(&script, text);
	for (size_t i = 0; i < script.nr_writes; i++) {
		import.at.line = script.writes[i].line;
		script.unread[import.at.line] = false;
		import_write(&import, &script.writes[i]);
	}
	import_variables(&import, text);
	free(import.notes);
	*off = import.off;
	return conclude(&import);
}
