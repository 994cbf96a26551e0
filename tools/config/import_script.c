// SPDX-License-Identifier: GPL-2.0-only
/* The ways in which a line of a script, a unit or a UCI file can set something. */

#include <ctype.h>

#include "config/import_script.h"

#define MAX_NESTING 3
#define MAX_ROUNDS 64
#define UNKNOWN_CPUS "only a shell could say which CPUs this is for; taken as all of them"

/* The policy in ".../policy4/..." or ".../cpu4/cpufreq/...". */
static int policy_in_path(struct import *import, const char *path)
{
	for (const char *part = path; part; part = strchr(part + 1, '/')) {
		const char *name = part + (*part == '/'), *number;
		size_t digits;

		if (!starts_with(name, "policy") && !starts_with(name, "cpu"))
			continue;
		number = name + (starts_with(name, "cpu") ? 3 : 6);
		digits = strspn(number, DIGITS);
		if (digits && digits <= 4 && number[digits] == '/' &&
		    atoi(number) < POLICY_ID_LIMIT)
			return atoi(number);
		if (*number == '*' || *number == '?' || starts_with(number, "[0-9]"))
			return ALL_POLICIES;
	}
	import_note(import, UNKNOWN_CPUS);
	return ALL_POLICIES;
}

static void import_write(struct import *import, const char *path, const char *value)
{
	const char *file = file_name(path);
	int policy = ALL_POLICIES;

	if (has_word("scaling_min_freq scaling_max_freq", file))
		policy = policy_in_path(import, path);
	if (import_setting(import, file, policy, value))
		import->acts = true;
	else
		import_note(import, "left behind: a write to %.80s", path);
}

/* The result is to be freed. */
static char *join(char **words, char **end)
{
	char *text = xstrdup("");

	for (; *words && words != end; words++)
		append(&text, "%s%s", *text ? " " : "", *words);
	return text;
}

static void read_nested(struct import *import, const char *text)
{
	if (import->nesting == MAX_NESTING) {
		import_note(import, "left behind: commands inside commands inside commands");
		return;
	}
	import->nesting++;
	import_line(import, text);
	import->nesting--;
}

/* Applies a setting to "3", "0-3", "0,2" or "all". */
static void set_for_cpus(struct import *import, const char *cpus, const char *name,
			 const char *value)
{
	if (!*cpus || cpus[strspn(cpus, DIGITS ",-")] || strstr(name, "governor")) {
		if (strchr(cpus, *SHELL_UNKNOWN) && !strstr(name, "governor"))
			import_note(import, UNKNOWN_CPUS);
		import_setting(import, name, ALL_POLICIES, value);
		return;
	}
	for (unsigned int done = 0; *cpus; cpus += !!*cpus) {
		char *end;
		unsigned long cpu = strtoul(cpus, &end, 10), last = cpu;

		if (*end == '-')
			last = strtoul(end + 1, &end, 10);
		for (; cpu <= last && cpu < POLICY_ID_LIMIT && done < MAX_ROUNDS; cpu++, done++)
			import_setting(import, name, cpu, value);
		cpus = end;
	}
}

/* The value of the option at @word: "-d1GHz", "-d 1GHz", "--min=1GHz" or "--min 1GHz". */
static const char *option_value(char **word, const char *brief, const char *full)
{
	if (!strcmp(*word, brief) || !strcmp(*word, full))
		return word[1];
	if (starts_with(*word, full) && (*word)[strlen(full)] == '=')
		return *word + strlen(full) + 1;
	return strncmp(*word, brief, 2) ? NULL : *word + 2;
}

/* "cpupower frequency-set" acts on all CPUs unless told, and cpufreq-set on the first. */
static void read_frequency_set(struct import *import, char **words, const char *cpus)
{
	static const char *const options[][3] = {
		{ "-d", "--min", "scaling_min_freq" },
		{ "-u", "--max", "scaling_max_freq" },
		{ "-f", "--freq", "scaling_setspeed" },
		{ "-g", "--governor", "scaling_governor" },
	};
	const char *value;

	import->acts = true;
	import->recognised = true;
	for (char **word = words; *word; word++) {
		value = option_value(word, "-c", "--cpu");
		if (value)
			cpus = value;
	}
	for (char **word = words + 1; *word; word++) {
		if (**word == *SHELL_UNKNOWN && *word[-1] != '-')
			import_note(import,
				    "left behind: options that only a shell could work out");
		for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
			value = option_value(word, options[i][0], options[i][1]);
			if (value)
				set_for_cpus(import, cpus, options[i][2], value);
		}
	}
}

static void assign(struct import *import, const char *name, const char *value, bool open_quote)
{
	struct variable *variable = shell_find(&import->shell, name, strlen(name));

	if (open_quote ||
	    (variable && import->branches && !variable->loop && strcmp(variable->value, value)))
		value = SHELL_UNKNOWN;
	variable = shell_assign(&import->shell, name, value);
	if (!variable) {
		import->errors += !!fail_at(import->at, "more than %d settings", SHELL_VARIABLES);
		return;
	}
	variable->at = import->at;
	variable->open_quote = open_quote;
}

static void read_for(struct import *import, char **words)
{
	__freed char *list = NULL;
	struct variable *variable;

	if (!words[1] || !words[2])
		return;
	list = join(words + 3, NULL);
	variable = shell_assign(&import->shell, words[1], list);
	if (variable)
		variable->loop = true;
}

/* The length of the name that @word starts with. */
static size_t name_length(const char *word)
{
	size_t len = 0;

	while (isalnum((unsigned char)word[len]) || (word[len] && strchr("_./*-", word[len])))
		len++;
	return len;
}

static bool is_assignment(char **words)
{
	size_t len = name_length(*words);

	return len && **words != '-' &&
	       ((*words)[len] == '=' || (!(*words)[len] && words[1] && *words[1] == '='));
}

static void run_words(struct import *import, char **words, const struct shell_command *command,
		      char **pipe);

/* Spaces around the sign and inside the value are forgiven, as the shell would not. */
static void read_assignments(struct import *import, char **words,
			     const struct shell_command *command)
{
	while (*words) {
		char **end = words + 1 + !strchr(*words, '='), *name, *value;
		__freed char *text = NULL;
		__freed char *pipe = NULL;

		/* A unit's command keeps its words. */
		if (starts_with(*words, "ExecStart") && strchr(*words, '=')) {
			const char *program = strchr(*words, '=') + 1;

			memmove(*words, program, strlen(program) + 1);
			run_words(import, words + !**words, command, &pipe);
			return;
		}
		while (*end && !is_assignment(end))
			end++;
		text = join(words, end);
		value = text;
		name = trim(strsep(&value, "="));
		value = trim(value);

		if (has_word("Environment CPUPOWER_START_OPTS", name))
			read_nested(import, value);
		else if (strchr(name, '/'))
			import_write(import, name, value);
		else
			assign(import, name, value, command->open_quote && !*end);
		words = end;
	}
}

/* What echo or printf would print. */
static char *read_output(char **words)
{
	bool formatted = !strcmp(file_name(*words), "printf");
	char *output;
	size_t len;

	words++;
	while (*words && has_word("-n -e -ne -en --", *words))
		words++;
	if (formatted && *words && strchr(*words, '%'))
		words++;
	output = join(words, NULL);
	len = strlen(output);
	if (len > 1 && !strcmp(output + len - 2, "\\n"))
		output[len - 2] = '\0';
	return output;
}

/* Passes over the words that only lead up to a command, and counts branches. */
static char **skip_keywords(struct import *import, char **words)
{
	for (; *words; words++) {
		if (has_word("if case {", *words))
			import->branches++;
		else if (has_word("fi esac }", *words))
			import->branches -= !!import->branches;
		else if (!has_word("then else elif do done ! export local readonly sudo exec",
				   *words))
			break;
		if (!strcmp(*words, "case"))
			while (words[1])
				words++;
	}
	return words;
}

static bool has_argument(char **words, const char *argument)
{
	while (*words && strcmp(*words, argument))
		words++;
	return *words;
}

/* @pipe holds what the command before this one printed, and gets what this one prints. */
static void run_words(struct import *import, char **words, const struct shell_command *command,
		      char **pipe)
{
	char *output = NULL;
	const char *program;

	if (!*words)
		return;
	program = file_name(*words);
	if (has_word("echo printf", program)) {
		output = read_output(words);
	} else if (!strcmp(program, "tee")) {
		for (words++; *words; words++)
			if (**words != '-')
				import_write(import, *words,
					     *pipe && **pipe ? *pipe : SHELL_UNKNOWN);
	} else if (!strcmp(program, "cpufreq-set")) {
		read_frequency_set(import, words, "0");
	} else if (has_argument(words, "frequency-set")) {
		read_frequency_set(import, words, "all");
	} else if (has_word("sh bash ash dash", program) && words[1] && !strcmp(words[1], "-c") &&
		   words[2]) {
		read_nested(import, words[2]);
	} else if (!command->target && *program != '[' && !import->shell.round &&
		   !has_word("test exit return true : sleep config package", program)) {
		__freed char *text = join(words, NULL);

		import_note(import, "left behind, and not run: %.80s", text);
	}

	if (command->target && strcmp(command->target, "/dev/null"))
		import_write(import, command->target, output && *output ? output : SHELL_UNKNOWN);
	free(*pipe);
	*pipe = command->piped ? output : NULL;
	if (!command->piped)
		free(output);
}

static void run_command(struct import *import, struct shell_command *command, char **pipe)
{
	char **words = skip_keywords(import, command->words);

	/* "local name" only declares it. */
	if (!*words || (has_word("local export", *command->words) && !is_assignment(words)))
		return;
	if (!strcmp(*words, "for")) {
		read_for(import, words);
	} else if (has_word("option list", *words) && words[1]) {
		__freed char *value = join(words + 2, NULL);

		assign(import, words[1], value, command->open_quote);
	} else if (is_assignment(words)) {
		read_assignments(import, words, command);
	} else {
		run_words(import, words, command, pipe);
	}
}

/* Runs through a pipeline, and returns what follows it. */
static const char *read_pipeline(struct import *import, const char *text)
{
	struct shell_command command;
	__freed char *pipe = NULL;
	bool piped;

	do {
		const char *rest = shell_read(&import->shell, text, &command);

		/* The name in "name() {" and the pattern in "pattern)" are not commands. */
		if (command.count != 1 || !strchr("()", rest[-1]) || is_assignment(command.words))
			run_command(import, &command, &pipe);
		piped = command.piped;
		shell_command_free(&command);
		text = rest;
	} while (piped && import->errors < MAX_ERRORS);
	return text;
}

void import_line(struct import *import, const char *text)
{
	struct shell *shell = &import->shell;
	unsigned int outer_round = shell->round;
	bool outer_more = shell->more;

	while (*text && import->errors < MAX_ERRORS) {
		unsigned int branches = import->branches;
		const char *rest;

		/* A command inside a loop is read once for each item. */
		shell->round = 0;
		do {
			import->branches = branches;
			shell->more = false;
			rest = read_pipeline(import, text);
		} while (shell->more && !import->nesting && ++shell->round < MAX_ROUNDS);
		text = rest;
	}
	shell->round = outer_round;
	shell->more = outer_more;
}
