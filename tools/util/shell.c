// SPDX-License-Identifier: GPL-2.0-only
/* Enough of the shell's syntax to read a script. Nothing is ever run, opened or globbed. */

#include <ctype.h>

#include "util/shell.h"

#define BLANKS " \t\f\v"
#define ENDS_COMMAND ";&|()"

struct variable *shell_find(struct shell *shell, const char *name, size_t len)
{
	for (size_t i = 0; i < shell->count; i++)
		if (!strncmp(shell->variables[i].name, name, len) && !shell->variables[i].name[len])
			return &shell->variables[i];
	return NULL;
}

/* Returns NULL if there are too many. */
struct variable *shell_assign(struct shell *shell, const char *name, const char *value)
{
	struct variable *variable = shell_find(shell, name, strlen(name));

	if (!variable) {
		if (shell->count == SHELL_VARIABLES)
			return NULL;
		variable = &shell->variables[shell->count++];
		variable->name = xstrdup(name);
	}
	free(variable->value);
	variable->value = xstrdup(strlen(value) < SHELL_WORD_SIZE ? value : SHELL_UNKNOWN);
	variable->loop = false;
	return variable;
}

void shell_free(struct shell *shell)
{
	for (size_t i = 0; i < shell->count; i++) {
		free(shell->variables[i].name);
		free(shell->variables[i].value);
	}
}

/* A word stops growing at a size that no real one has. */
static void add(char *word, const char *text, size_t len)
{
	size_t used = strlen(word);

	if (used + len < SHELL_WORD_SIZE)
		*(char *)mempcpy(word + used, text, len) = '\0';
	else if (used < SHELL_WORD_SIZE)
		memcpy(word + used, SHELL_UNKNOWN, sizeof(SHELL_UNKNOWN));
}

static void add_variable(struct shell *shell, char *word, const char *name, size_t len)
{
	struct variable *variable = shell_find(shell, name, len);
	const char *value = variable ? variable->value : SHELL_UNKNOWN;

	if (variable)
		variable->used = true;
	if (!variable || !variable->loop) {
		add(word, value, strlen(value));
		return;
	}
	for (unsigned int i = 0; i < shell->round && strchr(value, ' '); i++)
		value = strchr(value, ' ') + 1;
	shell->more |= !!strchr(value, ' ');
	add(word, value, strcspn(value, " "));
}

/* Returns the end of the bracket that @text opens. */
static const char *skip_brackets(const char *text)
{
	char open = *text, close = open == '(' ? ')' : '}';
	size_t depth = 0;

	do {
		depth += (*text == open) - (*text == close);
	} while (*++text && depth);
	return text;
}

/* @text is what follows a dollar sign. */
static const char *expand(struct shell *shell, const char *text, char *word)
{
	const char *name = text + (*text == '{');
	size_t len = 0;

	while (isalnum((unsigned char)name[len]) || name[len] == '_')
		len++;
	if (len && (name == text || name[len] == '}')) {
		add_variable(shell, word, name, len);
		return name + len + (name != text);
	}
	add(word, SHELL_UNKNOWN, 1);
	return *text == '(' || *text == '{' ? skip_brackets(text) : text;
}

static const char *read_word(struct shell *shell, const char *text, char **result, bool *open_quote)
{
	char word[SHELL_WORD_SIZE + 1] = "", quote = 0;

	while (*text && (quote || !strchr(BLANKS ENDS_COMMAND "<>", *text))) {
		if (*text == quote || (!quote && strchr("'\"", *text))) {
			quote = quote ? 0 : *text;
			text++;
		} else if (quote != '\'' && *text == '$') {
			text = expand(shell, text + 1, word);
		} else if (quote != '\'' && *text == '`') {
			add(word, SHELL_UNKNOWN, 1);
			text = strchrnul(text + 1, '`');
			text += !!*text;
		} else {
			if (*text == '\\' && text[1] &&
			    (!quote || (quote == '"' && strchr("\"\\$`", text[1]))))
				text++;
			add(word, text++, 1);
		}
	}
	*result = xstrdup(word);
	*open_quote |= !!quote;
	return text;
}

/* @text is at a '<' or '>', or at the digit before one. */
static const char *read_redirection(struct shell *shell, const char *text,
				    struct shell_command *command)
{
	bool output = starts_with(text, ">") || starts_with(text, "1>");
	char *word;

	text += !!isdigit((unsigned char)*text);
	text += strspn(text, "<>|");
	if (*text == '&') {
		output = false;
		text++;
	}
	text = read_word(shell, text + strspn(text, BLANKS), &word, &command->open_quote);
	if (output) {
		free(command->target);
		command->target = word;
	} else {
		free(word);
	}
	return text;
}

/* Reads the first command of a line, and returns the rest of the line. */
const char *shell_read(struct shell *shell, const char *text, struct shell_command *command)
{
	memset(command, 0, sizeof(*command));
	while (*(text += strspn(text, BLANKS))) {
		char *word;

		if (*text == '#')
			return text + strlen(text);
		if (strchr(ENDS_COMMAND, *text)) {
			command->piped = *text == '|' && text[1] != '|';
			return text + 1 + (*text == '|' && text[1] == '|');
		}
		if (strchr("<>", *text) || (isdigit((unsigned char)*text) && text[1] == '>')) {
			text = read_redirection(shell, text, command);
			continue;
		}
		text = read_word(shell, text, &word, &command->open_quote);
		if (command->count < SHELL_WORDS)
			command->words[command->count++] = word;
		else
			free(word);
	}
	return text;
}

void shell_command_free(struct shell_command *command)
{
	for (size_t i = 0; i < command->count; i++)
		free(command->words[i]);
	free(command->target);
}
