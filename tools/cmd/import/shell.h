/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SHELL_H
#define SOEKRISCTL_SHELL_H

#include "util/util.h"

#define SHELL_WORDS 64
#define SHELL_WORD_SIZE 512
#define SHELL_VARIABLES 256

/* Marks a word that only a running shell could know. */
#define SHELL_UNKNOWN "\001"

struct variable {
	char *name, *value;
	unsigned int line;
	bool used, open_quote;
	bool unsure; /* it may have another value */
};

struct shell_place {
	const char *text;
	unsigned int line;
};

/* Set @next, and zero the rest. */
struct shell {
	struct shell_place next;
	char *heredoc; /* the line that ends the one which is about to start */
	size_t count;
	struct variable variables[SHELL_VARIABLES];
};

/* One simple command, with its quotes removed and its variables expanded. */
struct shell_command {
	size_t count;
	unsigned int line;
	char *target; /* of the redirection of standard output, or NULL */
	char end; /* one of "\n;|()", or '&' for both && and || */
	bool unsure; /* as one of its variables is */
	bool open_quote;
	char *words[SHELL_WORDS + 1]; /* ended by NULL */
};

struct variable *shell_assign(struct shell *shell, const char *name, const char *value);
void shell_free(struct shell *shell);

void shell_read(struct shell *shell, struct shell_command *command);
void shell_command_free(struct shell_command *command);

#endif
