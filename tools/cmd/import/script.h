/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SCRIPT_H
#define SOEKRISCTL_SCRIPT_H

#include "system/policy.h"

/* shell.c */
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
	char *heredoc; /* the delimiter of a here-document that starts on the next line */
	size_t count;
	struct variable variables[SHELL_VARIABLES];
};

/* One simple command, with its quotes removed and its variables expanded. */
struct shell_command {
	size_t count;
	unsigned int line;
	char *target; /* of the redirection of standard output, or NULL */
	char end; /* one of "\n;|()", or '&' for both && and || */
	bool unsure; /* it uses a variable that is unsure, or has too many words */
	bool open_quote;
	char *words[SHELL_WORDS + 1]; /* ended by NULL */
};

struct variable *shell_assign(struct shell *shell, const char *name, const char *value);
void shell_free(struct shell *shell);

void shell_read(struct shell *shell, struct shell_command *command);
void shell_command_free(struct shell_command *command);

/* script.c */

/* Why a write cannot be imported as it stands. If several reasons apply, the last listed wins. */
enum doubt {
	CERTAIN,
	DOUBT_CPU,
	DOUBT_PATTERN, /* its output goes to a glob pattern, which the shell does not expand */
	DOUBT_VALUE,
	DOUBT_RUNS,
	NEVER_RUNS,
};

/* A write to one of cpufreq's files, directly or through a program. */
struct write {
	unsigned int line;
	enum doubt doubt;
	int policy; /* ALL_POLICIES too if it is not known */
	bool by_cpu; /* @policy is the number of a CPU */
	bool by_program; /* cpupower, cpufreq-set or soekrisctl; @value may have a unit */
	char file[32];
	char value[32]; /* empty if it is not known */
};

/* What another tool's script, unit, crontab or file of settings does to cpufreq. */
struct script {
	struct write *writes;
	size_t nr_writes;
	bool too_many; /* there were more writes than @writes may hold */
	bool cpu_section; /* it is a UCI file with a section for the CPU */
	bool rules; /* it has lines of udev or tmpfiles */
	bool *unread; /* for each line, from 1: what it does is unknown, or not about cpufreq */
	unsigned int lines;
	struct shell shell; /* with the variables and UCI options as they are at the end */
};

/* @script starts as all zeroes. */
void script_read(struct script *script, const char *text);
void script_free(struct script *script);

/* writes.c. @doubt is what the caller already doubts. Each returns whether it added a write. */
bool writes_add_path(struct script *script, unsigned int line, enum doubt doubt, const char *path,
		     const char *value);
bool writes_add_program(struct script *script, unsigned int line, enum doubt doubt, char **words);

#endif
