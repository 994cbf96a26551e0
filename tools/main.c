// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl: the command line. */

#include <errno.h>
#include <signal.h>
#include <string.h>

#include "commands.h"
#include "spelling.h"
#include "text.h"

#define MAX_WAIT_SECONDS 86400

enum option {
	OPT_SKIP,
	OPT_MIN,
	OPT_MAX,
	OPT_CONFIG,
	OPT_WAIT,
	OPT_SAVE,
	OPT_JSON,
	OPT_WATCH
};

static const char *const option_names[] = {
	[OPT_SKIP] = "--skip",
	[OPT_MIN] = "--min",
	[OPT_MAX] = "--max",
	[OPT_CONFIG] = "--config",
	[OPT_WAIT] = "--wait",
	/* Those from here on take no value. */
	[OPT_SAVE] = "--save",
	[OPT_JSON] = "--json",
	[OPT_WATCH] = "--watch",
};

static const struct command {
	const char *name;
	int (*run)(const struct options *options);
	const char *options;
	const char *synopsis;
	const char *summary;
	const char *help;
} commands[] = {
	{
		"enable",
		cmd_enable,
		"--skip --min --max --save --config --wait",
		" [--skip F]... [--min F] [--max F] [--save]\n"
		"                         [--config FILE] [--wait SECONDS]",
		"switch every policy to soekris",
		"Loads the module, applies " CONFIG_PATH " and then the flags, and reads the\n"
		"result back. After a failure everything is as it was.\n\n"
		"  --skip F        never use these frequencies; 'none' overrides a board's list\n"
		"  --min F         the lowest frequency, or 'none'\n"
		"  --max F         the highest frequency, or 'none'\n"
		"  --save          write these three to the file, keeping its comments\n"
		"  --config FILE   use FILE in place of " CONFIG_PATH "\n"
		"  --wait SECONDS  wait that long for a cpufreq driver to load\n\n"
		"Examples:\n"
		"  soekrisctl enable\n"
		"  soekrisctl enable --skip 48MHz,200MHz\n"
		"  soekrisctl enable --min 600MHz --max 1.4GHz --save\n",
	},
	{
		"disable",
		cmd_disable,
		"",
		"",
		"go back to the earlier governor and limits",
		"Undoes what 'enable' has done since boot. The module stays loaded.\n\n"
		"Example:\n"
		"  soekrisctl disable\n",
	},
	{
		"status",
		cmd_status,
		"--json --watch",
		" [--json] [--watch]",
		"show each policy's governor, clock and time at each frequency",
		"Works under any governor, and without root.\n\n"
		"  --json   print JSON; with --watch, one document a line\n"
		"  --watch  look again every second, until interrupted\n\n"
		"Examples:\n"
		"  soekrisctl status --watch\n"
		"  soekrisctl status --json | jq '.policies[].governor'\n",
	},
	{
		"doctor",
		cmd_doctor,
		"--config",
		" [--config FILE]",
		"measure the real clock, and find what keeps the CPU slow",
		"Times a fixed loop as it finds the machine, then at each usable frequency, and\n"
		"puts everything back. Run it before 'enable', which cures a stuck clock.\n"
		"Exits with 0 if all is well, and 1 if it finds something.\n\n"
		"  --config FILE  take the frequencies to keep away from out of FILE\n\n"
		"Example:\n"
		"  soekrisctl doctor\n",
	},
	{
		"compare",
		cmd_compare,
		"--json --config",
		" [--json] [--config FILE]",
		"run short bursts under each governor, and compare them",
		"Takes about 6 seconds a governor, and puts everything back. Run it while the\n"
		"machine is quiet.\n\n"
		"  --json         print a report to attach to a bug\n"
		"  --config FILE  take the frequencies to keep away from out of FILE\n\n"
		"Example:\n"
		"  soekrisctl compare --json >report.json\n",
	},
	{
		"import",
		cmd_import,
		"",
		" FILE",
		"print a soekris.conf made from another tool's configuration",
		"Reads the files of cpufrequtils and cpupower, OpenWrt's /etc/config/cpufreq,\n"
		"and boot scripts that write to sysfs. It keeps the limits, says what it left\n"
		"behind, and never runs the file. A FILE of - is standard input.\n\n"
		"Example:\n"
		"  soekrisctl import /etc/default/cpufrequtils >soekris.conf\n",
	},
};

static int print_help(const struct command *command)
{
	if (command) {
		printf("Usage: soekrisctl %s%s\n\n%s", command->name, command->synopsis,
		       command->help);
		return EXIT_OK;
	}
	printf("Usage: soekrisctl COMMAND [OPTION]...\n"
	       "Turn the soekris cpufreq governor on, and see that it works.\n\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("  %-8s %s\n", commands[i].name, commands[i].summary);
	printf("\nExamples:\n"
	       "  soekrisctl doctor\n"
	       "  soekrisctl enable\n"
	       "  soekrisctl enable --skip 384MHz --min 600MHz --max 1.4GHz --save\n"
	       "  soekrisctl status --watch\n"
	       "  soekrisctl compare --json >report.json\n"
	       "  soekrisctl import /etc/default/cpufrequtils >soekris.conf\n"
	       "  soekrisctl disable\n\n"
	       "A frequency has a unit (384MHz, 1.4GHz), or is in kHz (384000).\n\n"
	       "Exit codes: 0 done, 1 doctor found something, 2 bad input, 3 not root,\n"
	       "4 no cpufreq driver, 5 no module, 6 the driver takes no governor, 7 failed.\n\n"
	       "See 'soekrisctl COMMAND --help', 'soekrisctl --version' and soekrisctl(8).\n");
	return EXIT_OK;
}

static const struct command *find_command(const char *name)
{
	const char *names[ARRAY_SIZE(commands)];

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(name, commands[i].name))
			return &commands[i];
		names[i] = commands[i].name;
	}
	if (*name == '-')
		fail(EXIT_INPUT, "a command comes first, not '%.40s'; see 'soekrisctl --help'",
		     name);
	else
		fail(EXIT_INPUT, "unknown command '%.40s'; did you mean '%s'?", name,
		     nearest_name(name, names, ARRAY_SIZE(names)));
	return NULL;
}

/* Returns an enum option, or -1 once it has said why not. */
static int find_option(const struct command *command, const char *name)
{
	const char *nearest = nearest_name(name, option_names, ARRAY_SIZE(option_names));

	for (size_t i = 0; i < ARRAY_SIZE(option_names); i++)
		if (!strcmp(name, option_names[i]) && has_word(command->options, name))
			return i;
	if (has_word(command->options, nearest))
		fail(EXIT_INPUT, "unknown option '%.40s'; did you mean '%s'?", name, nearest);
	else
		fail(EXIT_INPUT, "'%s' has no option '%.40s'; see 'soekrisctl %s --help'",
		     command->name, name, command->name);
	return -1;
}

/* "--max 1.4 GHz" needs no quotes, so this takes every word up to the next option. */
static int set_frequency(struct config *flags, enum option option, const char *value, char ***rest)
{
	static const enum key keys[] = { KEY_SKIP_FREQS, KEY_MIN_FREQ, KEY_MAX_FREQ };
	struct setting setting = { keys[option], ALL_POLICIES, .at.name = option_names[option] };
	struct str words = { 0 }, clean = { 0 };
	struct freqs earlier = flags->skips;
	int code;

	str_printf(&words, "%s", value);
	while (**rest && ***rest != '-')
		str_printf(&words, " %s", *(*rest)++);
	text_clean(&clean, str_get(&words), words.len);
	code = config_set(flags, setting, clean.data);
	str_free(&words);
	str_free(&clean);

	if (!code && option == OPT_SKIP && flags->skips.count)
		freqs_merge(&flags->skips, &earlier);
	if (!code && flags->skips.count > MAX_SKIPS)
		code = fail_at(setting.at, "more than %d frequencies", MAX_SKIPS);
	return code;
}

static int set_option(struct options *options, enum option option, const char *value, char ***rest)
{
	const char *name = option_names[option];

	if (option >= OPT_SAVE) {
		options->save |= option == OPT_SAVE;
		options->json |= option == OPT_JSON;
		options->watch |= option == OPT_WATCH;
		return value ? fail(EXIT_INPUT, "%s takes no value", name) : EXIT_OK;
	}
	if (!value && (!**rest || starts_with(**rest, "--")))
		return fail(EXIT_INPUT, "%s needs a value", name);
	if (!value)
		value = *(*rest)++;

	if (option == OPT_CONFIG) {
		options->config_path = value;
		return EXIT_OK;
	}
	if (option != OPT_WAIT)
		return set_frequency(&options->flags, option, value, rest);
	if (parse_uint(value, &options->wait_seconds) && options->wait_seconds <= MAX_WAIT_SECONDS)
		return EXIT_OK;
	return fail(EXIT_INPUT, "--wait: '%.40s' is not a number of seconds from 0 to %d", value,
		    MAX_WAIT_SECONDS);
}

static int parse_options(const struct command *command, char **args, struct options *options)
{
	bool takes_file = command->run == cmd_import, only_files = false;

	while (*args) {
		char *arg = *args++;

		if (!only_files && !strcmp(arg, "--")) {
			only_files = true;
		} else if (!only_files && *arg == '-' && arg[1]) {
			int option = find_option(command, strsep(&arg, "="));

			if (option < 0 || set_option(options, option, arg, &args))
				return EXIT_INPUT;
		} else if (takes_file && !options->file) {
			options->file = arg;
		} else {
			return fail(EXIT_INPUT, "unexpected '%.40s'; see 'soekrisctl %s --help'",
				    arg, command->name);
		}
	}
	if (takes_file && !options->file)
		return fail(EXIT_INPUT, "import needs a file, such as /etc/default/cpufrequtils");
	if (options->save && options->config_path && !strcmp(options->config_path, "-"))
		return fail(EXIT_INPUT, "--save cannot write to standard input");
	return EXIT_OK;
}

static bool has_flag(char **args, const char *brief, const char *full)
{
	for (; *args && strcmp(*args, "--"); args++)
		if (!strcmp(*args, brief) || !strcmp(*args, full))
			return true;
	return false;
}

static int run(char **args)
{
	const struct command *command = NULL;
	struct options options = { 0 };
	bool wants_help;
	int code;

	if (!*args)
		return fail(EXIT_INPUT, "which command? 'soekrisctl --help' lists them");
	if (has_flag(args, "-V", "--version") || !strcmp(*args, "version")) {
		puts("soekrisctl " VERSION);
		return EXIT_OK;
	}
	wants_help = has_flag(args, "-h", "--help") || !strcmp(*args, "help");
	if (!strcmp(*args, "help"))
		args++;
	if (wants_help && (!*args || **args == '-'))
		return print_help(NULL);
	command = find_command(*args);
	if (!command)
		return EXIT_INPUT;
	if (wants_help)
		return print_help(command);

	code = parse_options(command, args + 1, &options);
	if (!code)
		code = command->run(&options);
	config_free(&options.flags);
	return code;
}

int main(int argc, char **argv)
{
	int code;

	/* If this was inherited as ignored, waitpid() would lose modprobe's status. */
	signal(SIGCHLD, SIG_DFL);
	setvbuf(stderr, NULL, _IOLBF, 0);
	code = run(argv + !!argc);
	if (fflush(stdout) || ferror(stdout))
		return fail(EXIT_FAILED, "cannot write the output: %s", strerror(errno));
	return code;
}
