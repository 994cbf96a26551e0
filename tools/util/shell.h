/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SHELL_H
#define SOEKRISCTL_SHELL_H

#include "util/output.h"

#define SHELL_WORDS 64
#define SHELL_WORD_SIZE 512
#define SHELL_VARIABLES 256

/* Stands in a word for whatever only a running shell could know. */
#define SHELL_UNKNOWN "\001"

struct variable {
	char *name, *value;
	struct origin at;
	bool used, open_quote;
	bool loop; /* @value is a list, separated by spaces */
};

struct shell {
	struct variable variables[SHELL_VARIABLES];
	size_t count;
	/* Loop variables expand to this item of theirs, and set @more if it is not the last. */
	unsigned int round;
	bool more;
};

/* One simple command, with its quotes removed and its variables expanded. */
struct shell_command {
	char *words[SHELL_WORDS + 1]; /* ended by NULL */
	size_t count;
	char *target; /* of the redirection of standard output, or NULL */
	bool piped; /* into the next command */
	bool open_quote;
};

struct variable *shell_find(struct shell *shell, const char *name, size_t len);
struct variable *shell_assign(struct shell *shell, const char *name, const char *value);
void shell_free(struct shell *shell);

const char *shell_read(struct shell *shell, const char *text, struct shell_command *command);
void shell_command_free(struct shell_command *command);

#endif
