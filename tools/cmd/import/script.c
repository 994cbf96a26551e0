// SPDX-License-Identifier: GPL-2.0-only
/*
 * Walks through another tool's file, and finds its writes to cpufreq. No condition
 * is evaluated: whatever stands in a block, or after && or ||, is in doubt.
 */

#include <ctype.h>

#include "cmd/import/script.h"
#include "util/text.h"

#define MAX_DEPTH 32
#define MAX_NESTING 3
#define MAX_ITEMS_SIZE 256

#define LEADS_UP "then else elif do ! export local readonly declare exec sudo root nohup busybox"

/* One shell's way through its text. */
struct walk {
	struct script *script;
	struct shell *shell;
	unsigned int nesting, line; /* inside "sh -c", @line stays that of the "sh -c" */
	enum doubt rest; /* the doubt that applies to all the rest of the text */
	unsigned int depth;
	bool chained, timed; /* after && or ||, and after a crontab's times */
	bool unit, dead; /* on a unit's Exec line, and after a shell operator on that line */
	bool jumps; /* the text has a break or a continue */
	bool foreign; /* in a UCI section that is not the CPU's */
	char *output, *pipe; /* what this command prints, and what the last one piped to it */
	/* The loop that is followed item by item. It is not among the @blocks. */
	struct shell_place body;
	char *loop, *item, *items;
	struct shell_command command;
	const char *blocks[MAX_DEPTH]; /* the words that will close them */
};

static void walk_text(struct walk *walk);

static enum doubt doubt_now(const struct walk *walk)
{
	if (walk->rest || walk->depth || walk->chained || walk->timed)
		return walk->rest ?: DOUBT_RUNS;
	return walk->command.unsure ? DOUBT_VALUE : CERTAIN;
}

static void leave_unread(struct walk *walk)
{
	walk->script->unread[walk->line] = true;
}

static void write_to(struct walk *walk, enum doubt doubt, const char *path, const char *value)
{
	if (!writes_add_path(walk->script, walk->line, doubt, path, value ?: ""))
		walk->script->unread[walk->line] |= !!strcmp(path, "/dev/null");
}

static char *join(char **words, char **end)
{
	char *text = xstrdup("");

	for (; *words && words != end; words++)
		append(&text, "%s%s", *text ? " " : "", *words);
	return text;
}

/* Walks the text of "sh -c" in a new shell, which sees none of the outer one's variables. */
static void walk_nested(struct walk *walk, enum doubt doubt, const char *program, const char *text)
{
	__freed char *whole = xasprintf("%s %s", program, text);
	struct shell shell = { .next.text = whole };
	struct walk inner = { walk->script, &shell, walk->nesting + 1, walk->line, doubt };

	if (walk->nesting < MAX_NESTING)
		walk_text(&inner);
	else
		leave_unread(walk);
	shell_free(&shell);
}

/* An unsure variable stays unsure: the doubtful assignment may be in a function called later. */
static void assign(struct walk *walk, const char *name, const char *value)
{
	struct variable *variable = shell_assign(walk->shell, name, value);

	if (!variable) {
		leave_unread(walk);
		return;
	}
	variable->line = walk->line;
	variable->unsure |= doubt_now(walk);
	variable->open_quote = walk->command.open_quote || strchr(value, '\n');
}

static void forget_variables(struct walk *walk)
{
	for (size_t i = 0; i < walk->shell->count; i++)
		walk->shell->variables[i].unsure = true;
}

static void open_block(struct walk *walk, const char *closer)
{
	if (walk->depth < MAX_DEPTH)
		walk->blocks[walk->depth++] = closer;
	else
		walk->rest = walk->rest ?: DOUBT_RUNS;
}

static bool close_block(struct walk *walk, const char *word)
{
	bool closes = walk->depth && !strcmp(walk->blocks[walk->depth - 1], word);

	walk->depth -= closes;
	return closes;
}

static void next_item(struct walk *walk)
{
	walk->item = strsep(&walk->items, " ");
	if (walk->item) {
		assign(walk, walk->loop, walk->item);
		walk->shell->next = walk->body;
	}
}

/* Follows "for NAME in ITEM...", if that is sure to run once for each. */
static void read_for(struct walk *walk, char **words)
{
	__freed char *items = words[1] && words[2] ? join(words + 3, NULL) : xstrdup("");

	if (!*items || strlen(items) > MAX_ITEMS_SIZE || strpbrk(items, SHELL_UNKNOWN "{") ||
	    walk->item || walk->jumps || doubt_now(walk)) {
		open_block(walk, "done");
		if (words[1])
			assign(walk, words[1], items);
		return;
	}
	free(walk->loop);
	walk->items = xasprintf("%s %s", words[1], items);
	walk->loop = strsep(&walk->items, " ");
	walk->body = walk->shell->next;
	next_item(walk);
}

/* Passes over the words that only lead up to a command, and keeps track of blocks. */
static char **skip_keywords(struct walk *walk, char **words)
{
	static const struct {
		const char *openers, *closer;
	} blocks[] = {
		{ "if", "fi" }, { "case", "esac" }, { "while until select", "done" }, { "{", "}" }
	};

	if (*words &&
	    (**words == '@' || (walk->command.count > 5 && strchr(DIGITS "*", **words)))) {
		walk->timed = strcmp(*words, "@reboot");
		words += **words == '@' ? 1 : 5;
	}
	for (; *words; words++) {
		unsigned int depth = walk->depth;

		for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
			if (has_word(blocks[i].openers, *words))
				open_block(walk, blocks[i].closer);
		if (!strcmp(*words, "done") && !depth)
			next_item(walk);
		else if (!strcmp(*words, "function") && words[1])
			words++;
		else if (depth == walk->depth && !close_block(walk, *words) &&
			 !has_word(LEADS_UP, file_name(*words)))
			break;
	}
	return words;
}

static bool is_assignment(char **words)
{
	size_t len = 0;

	while (isalnum((unsigned char)(*words)[len]) ||
	       ((*words)[len] && strchr("_./*-", (*words)[len])))
		len++;
	return len && **words != '-' &&
	       ((*words)[len] == '=' || (!(*words)[len] && words[1] && *words[1] == '='));
}

/* Unlike a shell, this accepts spaces around the "=" and inside the value. */
static void read_assignments(struct walk *walk, char **words)
{
	for (char **end; *words; words = end) {
		__freed char *text = NULL, *path = NULL;
		char *name, *value;

		for (end = words + 1 + !strchr(*words, '='); *end && !is_assignment(end); end++)
			;
		text = join(words, end);
		value = text;
		name = trim(strsep(&value, "="));
		value = trim(value);

		if (!strcmp(name, "CPUPOWER_START_OPTS")) {
			walk_nested(walk, doubt_now(walk), "cpupower", value);
		} else if (strchr(name, '/')) {
			/* As in sysfs.conf. */
			path = xasprintf("%s%s", *name == '/' ? "" : "/sys/", name);
			write_to(walk, doubt_now(walk), path, value);
		} else {
			assign(walk, name, value);
		}
	}
}

/* What echo or printf would print. */
static char *printed_by(char **words)
{
	bool formatted = !strcmp(file_name(*words++), "printf");
	char *text;

	while (*words &&
	       has_word(formatted ? "-- %s %d %u %s\\n %d\\n %u\\n" : "-n -e -ne -en", *words))
		words++;
	text = join(words, NULL);
	if (strchr(text, '\\') && !strcmp(strchr(text, '\\'), "\\n"))
		*strchr(text, '\\') = '\0';
	if (strchr(text, '%'))
		*text = '\0';
	return text;
}

static void run_program(struct walk *walk, char **words)
{
	const char *program = file_name(*words);
	bool shell = has_word("sh bash ash dash", program) && words[1];
	enum doubt doubt = doubt_now(walk);

	if (has_word("echo printf", program)) {
		walk->output = printed_by(words);
	} else if (!strcmp(program, "tee")) {
		for (words++; *words; words++)
			if (**words != '-')
				write_to(walk, doubt, *words, walk->pipe);
	} else if (shell && *words[1] == '-' && strchr(words[1], 'c') && words[2]) {
		walk_nested(walk, doubt, "", words[2]);
	} else if (!writes_add_program(walk->script, walk->line, doubt, words) &&
		   !has_word("[ [[ test true : sleep exit return", program) &&
		   walk->command.end != '(') {
		leave_unread(walk);
		if (has_word(". source eval read unset let getopts typeset", program) ||
		    strchr(program, '+'))
			forget_variables(walk);
	}
	if (has_word("exit return", program) || !strcmp(*walk->command.words, "exec"))
		walk->rest = walk->rest ?: doubt ? DOUBT_RUNS : NEVER_RUNS;
}

static void read_exec_start(struct walk *walk, char **words)
{
	char *program = strchr(*words, '=');

	program += strspn(program, "=-+!");
	memmove(*words, program, strlen(program) + 1);
	if (**words || *++words)
		run_program(walk, words);
}

/* Whether this is a line for udev or tmpfiles, which have their own conditions and precedence. */
static bool is_rule(char **words)
{
	return (has_word("w w+ w- w!", *words) && words[1]) || starts_with(*words, "ATTR{") ||
	       strstr(*words, "==") || strstr(*words, "!=");
}

static void run_command(struct walk *walk, char **words)
{
	__freed char *rest = join(words + 1 + !!words[1], NULL);

	if (!strcmp(*words, "for")) {
		read_for(walk, words);
	} else if (**words == '[' && isalpha((unsigned char)(*words)[1]) && !walk->depth) {
		if (!has_word("[Unit] [Service] [Install]", *words))
			walk->rest = walk->rest ?: DOUBT_RUNS;
	} else if (!strcmp(*words, "config") && words[1]) {
		walk->foreign = !strcasestr(words[1], "cpu") && !strcasestr(rest, "cpu");
		walk->script->cpu_section |= !walk->foreign;
	} else if (has_word("option list", *words) && words[1] && !walk->foreign) {
		assign(walk, words[1], rest);
	} else if (is_rule(words)) {
		walk->script->rules = true;
		leave_unread(walk);
	} else if (starts_with(*words, "ExecStart") && strchr(*words, '=')) {
		read_exec_start(walk, words);
	} else if (is_assignment(words)) {
		read_assignments(walk, words);
	} else {
		run_program(walk, words);
	}
}

static void end_command(struct walk *walk)
{
	const struct shell_command *command = &walk->command;
	bool pattern = command->target && strpbrk(command->target, "*?[") &&
		       !(walk->item && strpbrk(walk->item, "*?["));
	enum doubt doubt = MAX(doubt_now(walk), pattern ? DOUBT_PATTERN : CERTAIN);

	if (command->target)
		write_to(walk, doubt, command->target, walk->output);
	/* An operator at the end of a line holds for the next. */
	if (command->count || command->end != '\n') {
		free(walk->pipe);
		walk->pipe = command->end == '|' && walk->output ? xstrdup(walk->output) : NULL;
		walk->chained = command->end == '&' || (command->end == '|' && walk->chained);
	}
	if (command->end == '(')
		open_block(walk, ")");
	else if (command->end == ')')
		close_block(walk, ")");
	walk->timed &= command->end != '\n';
	free(walk->output);
	walk->output = NULL;
}

/* systemd runs no shell: a unit's "|", "&&" and ">" are arguments, and so is all after them. */
static bool is_dead(struct walk *walk)
{
	const struct shell_command *command = &walk->command;
	bool dead;

	walk->unit |= command->count && starts_with(*command->words, "Exec");
	dead = walk->dead || (walk->unit && (command->target || !strchr(";\n", command->end)));
	walk->dead = dead && command->end != '\n';
	walk->unit &= command->end != '\n';
	return dead;
}

static void walk_text(struct walk *walk)
{
	const char *text = walk->shell->next.text;
	char **words;

	walk->jumps = strstr(text, "break") || strstr(text, "continue");
	while (*walk->shell->next.text) {
		shell_read(walk->shell, &walk->command);
		if (!walk->nesting)
			walk->line = walk->command.line;
		if (walk->command.open_quote)
			walk->rest = walk->rest ?: DOUBT_RUNS;
		if (is_dead(walk)) {
			leave_unread(walk);
		} else {
			words = skip_keywords(walk, walk->command.words);
			if (*words)
				run_command(walk, words);
			end_command(walk);
		}
		shell_command_free(&walk->command);
	}
	free(walk->pipe);
	free(walk->loop);
}

void script_read(struct script *script, const char *text)
{
	struct walk walk = { script, &script->shell };
	struct lines lines = { .next = text };
	__freed char *clean = NULL;
	FILE *stream = text_open();
	bool continued = false;

	while (lines_next(&lines)) {
		const char *line = lines.clean + strspn(lines.clean, " \t");

		/* Drop comments and descriptions, whose apostrophes would be taken for quotes. */
		if (*line == '#' || (*line == ';' && line[1] != ';') ||
		    starts_with(line, "Description="))
			line = "";
		/* A unit's conditions hold for all of it. */
		if (starts_with(line, "Condition") || starts_with(line, "Assert") ||
		    starts_with(line, "ExecCondition"))
			walk.rest = DOUBT_RUNS;
		fprintf(stream, "%s\n", continued ? lines.clean : line);
		continued = *line && line[strlen(line) - 1] == '\\';
	}
	clean = text_close(stream);
	script->shell.next = (struct shell_place){ clean, 1 };
	script->lines = lines.at.line;
	script->unread = xcalloc(script->lines + 1, sizeof(bool));
	walk_text(&walk);
}

void script_free(struct script *script)
{
	shell_free(&script->shell);
	free(script->writes);
	free(script->unread);
}
