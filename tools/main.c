// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl: the command line. */

#include <errno.h>
#include <getopt.h>
#include <locale.h>
#include <signal.h>

#include "cmd/command.h"
#include "util/output.h"

/* What getopt_long() returns. */
#define OPERAND 1
#define FIRST_FLAG 256

static const struct command *const commands[] = {
	&enable_command, &disable_command, &status_command,  &why_command,
	&record_command, &doctor_command,  &compare_command, &import_command,
};

static size_t count_flags(const struct command *command)
{
	size_t count = 0;

	while (command->flags && command->flags[count].name)
		count++;
	return count;
}

static int print_help(const struct command *command)
{
	size_t width = 0;

	for (size_t i = 0; i < count_flags(command); i++)
		width = MAX(width,
			    strlen(command->flags[i].name) + strlen(command->flags[i].value));
	printf("Usage: soekrisctl %s%s\n\n%s", command->name, command->synopsis, command->about);
	for (size_t i = 0; i < count_flags(command); i++) {
		const struct flag *flag = &command->flags[i];

		printf("%s  %s %-*s  %s\n", i ? "" : "\n", flag->name,
		       (int)(width - strlen(flag->name)), flag->value, flag->help);
	}
	printf("\nExample%s:\n%s", strchr(command->examples, '\n')[1] ? "s" : "",
	       command->examples);
	return EXIT_OK;
}

static int print_overview(void)
{
	printf("Usage: soekrisctl COMMAND [OPTION]...\n"
	       "Turn the soekris cpufreq governor on, and see that it works.\n\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("  %-8s %s\n", commands[i]->name, commands[i]->summary);
	printf("\nExamples:\n"
	       "  soekrisctl doctor\n"
	       "  soekrisctl enable\n"
	       "  soekrisctl enable --skip 384MHz --min 600MHz --max 1.4GHz --save\n"
	       "  soekrisctl enable --max-slowdown 30\n"
	       "  soekrisctl status --watch\n"
	       "  soekrisctl why\n"
	       "  soekrisctl record /tmp/soekris.rec\n"
	       "  soekrisctl compare --live 10m --ping 192.168.1.20\n"
	       "  soekrisctl import >soekris.conf\n"
	       "  soekrisctl disable\n\n"
	       "A frequency has a unit (384MHz, 1.4GHz), or is in kHz (384000).\n\n"
	       "Exit codes: 0 done, 1 doctor found something, 2 bad input, 3 not root,\n"
	       "4 no cpufreq driver, 5 no module, 6 the driver takes no governor, 7 failed.\n\n"
	       "See 'soekrisctl COMMAND --help', 'soekrisctl --version' and soekrisctl(8).\n");
	return EXIT_OK;
}

static const struct command *find_command(const char *name)
{
	const char *names[ARRAY_SIZE(commands)], *near;

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(name, commands[i]->name))
			return commands[i];
		names[i] = commands[i]->name;
	}
	near = near_name(name, names, ARRAY_SIZE(names));
	if (*name == '-')
		fail(EXIT_INPUT, "a command comes first, not '%.40s'; see 'soekrisctl --help'",
		     name);
	else if (near)
		fail(EXIT_INPUT, "unknown command '%.40s'; did you mean '%s'?", name, near);
	else
		fail(EXIT_INPUT, "unknown command '%.40s'; 'soekrisctl --help' lists them", name);
	return NULL;
}

static int refuse_option(const struct command *command, const char *typed)
{
	__freed const char **names = xcalloc(count_flags(command), sizeof(*names));
	const char *near;

	for (size_t i = 0; i < count_flags(command); i++)
		names[i] = command->flags[i].name + 2;
	near = near_name(typed + strspn(typed, "-"), names, count_flags(command));
	if (near && starts_with(typed, "--") && !strcmp(typed + 2, near))
		return fail(EXIT_INPUT, "%s takes no value", typed);
	if (near)
		return fail(EXIT_INPUT, "unknown option '%.40s'; did you mean '--%s'?", typed,
			    near);
	return fail(EXIT_INPUT, "'%s' has no option '%.40s'; see 'soekrisctl %s --help'",
		    command->name, typed, command->name);
}

static int set_flag(const struct flag *flag, char **argv)
{
	__freed char *value = NULL;

	if (flag->on) {
		*flag->on = true;
		return EXIT_OK;
	}
	if (!optarg || (optarg == argv[optind - 1] && starts_with(optarg, "--")))
		return fail(EXIT_INPUT, "%s needs a value", flag->name);
	if (flag->text) {
		*flag->text = optarg;
		return EXIT_OK;
	}
	value = xstrdup(optarg);
	while (flag->spaced && argv[optind] && *argv[optind] != '-')
		append(&value, " %s", argv[optind++]);
	return flag->parse(flag, value);
}

/* @argv starts with the command's name. */
static int run_command(const struct command *command, int argc, char **argv)
{
	__freed char **operands = xcalloc(argc, sizeof(*operands));
	__freed struct option *options = xcalloc(count_flags(command) + 1, sizeof(*options));
	size_t count = 0;

	for (size_t i = 0; i < count_flags(command); i++)
		options[i] = (struct option){ command->flags[i].name + 2,
					      !!*command->flags[i].value, NULL, FIRST_FLAG + i };
	while (optind < argc) {
		__freed char *typed = xstrdup(argv[optind]);
		int found = getopt_long(argc, argv, "-:", options, NULL);
		int index = (found == ':' ? optopt : found) - FIRST_FLAG;

		*strchrnul(typed, '=') = '\0';
		if (found < 0)
			break;
		if (found == OPERAND && command->runs_a_command)
			return fail(EXIT_INPUT,
				    "unexpected '%.40s'; a command to time goes after --", optarg);
		if (found == OPERAND)
			operands[count++] = optarg;
		/* An abbreviation would stop working on the day that an option is added. */
		else if (index < 0 || strcmp(typed + 2, options[index].name))
			return refuse_option(command, typed);
		else if (set_flag(&command->flags[index], argv))
			return EXIT_INPUT;
	}
	while (optind < argc)
		operands[count++] = argv[optind++];
	if (count > command->max_operands && !command->runs_a_command)
		return fail(EXIT_INPUT, "unexpected '%.40s'; see 'soekrisctl %s --help'",
			    operands[command->max_operands], command->name);
	return command->run(operands);
}

static bool has_flag(char **args, const char *brief, const char *full)
{
	for (; *args && strcmp(*args, "--"); args++)
		if (!strcmp(*args, brief) || !strcmp(*args, full))
			return true;
	return false;
}

static int run(int argc, char **args)
{
	const struct command *command;
	bool wants_help;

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
		return print_overview();
	command = find_command(*args);
	if (!command)
		return EXIT_INPUT;
	return wants_help ? print_help(command) : run_command(command, argc, args);
}

int main(int argc, char **argv)
{
	int code;

	/* If SIGCHLD was inherited as ignored, waitpid() would lose a child's status. */
	signal(SIGCHLD, SIG_DFL);
	setlocale(LC_CTYPE, "C.UTF-8");
	setvbuf(stderr, NULL, _IOLBF, 0);
	code = run(argc - 1, argv + !!argc);
	if (fflush(stdout) || ferror(stdout))
		return fail(EXIT_FAILED, "cannot write the output: %s", strerror(errno));
	return code;
}
