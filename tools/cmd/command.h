/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_COMMAND_H
#define SOEKRISCTL_COMMAND_H

#include "util/util.h"

/* One option of a command. Exactly one of @on, @text and @parse is set. */
struct flag {
	const char *name; /* with its two dashes */
	const char *value; /* what the help calls it; empty if it takes none */
	const char *help;
	bool *on;
	const char **text;
	/* It reports its errors, and returns an exit code. */
	int (*parse)(const struct flag *flag, const char *value);
	int key; /* for @parse: the key of the configuration that it stands for */
	bool spaced; /* for @parse: the value is every word up to the next option */
};

struct command {
	const char *name;
	int (*run)(char **operands); /* NULL ends @operands; returns the program's exit code */
	size_t max_operands;
	bool runs_a_command; /* it takes any number of operands, but only after "--" */
	const struct flag *flags; /* NULL, or ended by one without a name */
	const char *synopsis, *summary, *about, *examples;
};

extern const struct command enable_command;
extern const struct command disable_command;
extern const struct command status_command;
extern const struct command why_command;
extern const struct command record_command;
extern const struct command doctor_command;
extern const struct command compare_command;
extern const struct command import_command;

#endif
