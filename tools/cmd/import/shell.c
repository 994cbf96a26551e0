// SPDX-License-Identifier: GPL-2.0-only
/* The shell's words and variables. Nothing is ever run, opened or globbed. */

#include <ctype.h>

#include "cmd/import/script.h"

#define BLANKS " \t\f\v"
#define ENDS_COMMAND "\n;&|()"

static struct variable *find(struct shell *shell, const char *name, size_t len)
{
	for (size_t i = 0; i < shell->count; i++)
		if (!strncmp(shell->variables[i].name, name, len) && !shell->variables[i].name[len])
			return &shell->variables[i];
	return NULL;
}

/* Returns NULL if there are too many. */
struct variable *shell_assign(struct shell *shell, const char *name, const char *value)
{
	struct variable *variable = find(shell, name, strlen(name));

	if (!variable) {
		if (shell->count == SHELL_VARIABLES)
			return NULL;
		variable = &shell->variables[shell->count++];
		variable->name = xstrdup(name);
	}
	free(variable->value);
	variable->value = xstrdup(strlen(value) < SHELL_WORD_SIZE ? value : SHELL_UNKNOWN);
	return variable;
}

void shell_free(struct shell *shell)
{
	for (size_t i = 0; i < shell->count; i++) {
		free(shell->variables[i].name);
		free(shell->variables[i].value);
	}
	free(shell->heredoc);
}

/* Appends @text to @word. A word that grows too long to be a real one becomes unknown. */
static void add(char *word, const char *text, size_t len)
{
	size_t used = strlen(word);

	if (used + len < SHELL_WORD_SIZE)
		copy_string(word + used, len + 1, text);
	else
		copy_string(word, SHELL_WORD_SIZE, SHELL_UNKNOWN);
}

/* @text opens a substitution; returns its end. */
static const char *add_substitution(char *word, const char *text)
{
	char open = *text, close = open == '(' ? ')' : open == '{' ? '}' : open;
	size_t depth = 1;

	add(word, SHELL_UNKNOWN, 1);
	while (*++text && depth)
		depth += *text == close ? -1 : *text == open;
	return text;
}

/* @text is what follows a dollar sign. */
static const char *expand(struct shell *shell, const char *text, char *word, bool *unsure)
{
	const char *name = text + (*text == '{');
	struct variable *variable;
	size_t len = 0;

	while (isalnum((unsigned char)name[len]) || name[len] == '_')
		len++;
	variable = find(shell, name, len);
	if (variable)
		variable->used = true;
	if (*text == '(' || (*text == '{' && name[len] != '}'))
		return add_substitution(word, text);

	if (variable) {
		*unsure |= variable->unsure;
		add(word, variable->value, strlen(variable->value));
	} else {
		add(word, SHELL_UNKNOWN, 1);
	}
	return name + len + (name != text);
}

/* A quote that is never closed ends with its line. */
static const char *read_word(struct shell *shell, const char *text, char *word,
			     struct shell_command *command)
{
	const char *ends = BLANKS ENDS_COMMAND "<>", *stop = ends;
	char quote = 0;

	*word = '\0';
	while (!strchr(stop, *text)) {
		if (*text == quote || (!quote && strchr("'\"", *text))) {
			quote = quote ? 0 : *text;
			text++;
			stop = !quote ? ends : strchr(text, quote) ? "" : "\n";
		} else if (quote != '\'' && *text == '$') {
			text = expand(shell, text + 1, word, &command->unsure);
		} else if (quote != '\'' && *text == '`') {
			text = add_substitution(word, text);
		} else if (text[0] == '\\' && text[1] == '\n') {
			text += 2;
		} else {
			if (*text == '\\' && text[1] &&
			    (!quote || (quote == '"' && strchr("\"\\$`", text[1]))))
				text++;
			add(word, text++, 1);
		}
	}
	command->open_quote |= !!quote;
	return text;
}

/* @text is at a '<' or '>', or at the digit before one. */
static const char *read_redirection(struct shell *shell, const char *text,
				    struct shell_command *command)
{
	char word[SHELL_WORD_SIZE];
	bool output = text[*text == '1'] == '>', heredoc = strspn(text, "<") == 2;

	text += !!isdigit((unsigned char)*text);
	text += strspn(text, "<>|-");
	if (*text == '&') {
		output = false;
		text++;
	}
	text = read_word(shell, text + strspn(text, BLANKS), word, command);
	if (output) {
		free(command->target);
		command->target = xstrdup(word);
	} else if (heredoc) {
		free(shell->heredoc);
		shell->heredoc = xasprintf("\n%s\n", word);
	}
	return text;
}

/* @text is at the end of a command. Returns the start of the next. */
static const char *read_end(struct shell *shell, const char *text, struct shell_command *command)
{
	const char *last;

	if (*text == '#')
		text = strchrnul(text, '\n');
	command->end = !*text ? '\n' : *text == '&' ? ';' : *text;
	if (*text && strchr("&|", *text) && text[1] == *text) {
		command->end = '&';
		text++;
	} else if (*text == '\n' && shell->heredoc) {
		last = strstr(text, shell->heredoc);
		text = last ? last + strlen(shell->heredoc) - 1 : text + strlen(text);
		free(shell->heredoc);
		shell->heredoc = NULL;
	}
	return text + !!*text;
}

/* Reads the command at @shell->next, which may be empty, and moves past it. */
void shell_read(struct shell *shell, struct shell_command *command)
{
	const char *text = shell->next.text;

	*command = (struct shell_command){ .line = shell->next.line };
	while (!strchr("#" ENDS_COMMAND, *(text += strspn(text, BLANKS)))) {
		char word[SHELL_WORD_SIZE];

		if (text[0] == '\\' && text[1] == '\n') {
			text += 2;
		} else if (strchr("<>", *text) ||
			   (isdigit((unsigned char)*text) && text[1] == '>')) {
			text = read_redirection(shell, text, command);
		} else {
			text = read_word(shell, text, word, command);
			if (command->count < SHELL_WORDS)
				command->words[command->count++] = xstrdup(word);
			else
				command->unsure = true;
		}
	}
	for (text = read_end(shell, text, command); shell->next.text < text; shell->next.text++)
		shell->next.line += *shell->next.text == '\n';
}

void shell_command_free(struct shell_command *command)
{
	for (size_t i = 0; i < command->count; i++)
		free(command->words[i]);
	free(command->target);
}
