/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_UCI_H
#define SOEKRISCTL_UCI_H

#include "config/config.h"

/* The type of the section for all policies, and its option that says whether the service runs. */
#define UCI_SECTION "soekris"
#define UCI_SWITCH "enabled"

/* Reports its errors, and returns an exit code. @name must last as long as @config. */
int uci_parse(struct config *config, const char *name, const char *text);

/* uci_syntax.c */
enum uci_kind {
	UCI_PACKAGE,
	UCI_CONFIG,
	UCI_OPTION,
	UCI_LIST,
	NR_UCI_KINDS
};

/* "option NAME VALUE", or the like. In a UCI_CONFIG the two are the section's type and name. */
struct uci_statement {
	enum uci_kind kind;
	struct origin at;
	const char *name, *value;
	/* In the text: @end is after a ';' or a comment, but before the line's ending. */
	const char *start, *value_start, *value_end, *end;
};

struct uci_file {
	struct uci_statement *all, *end;
	char *words; /* the text of their names and values */
};

/* @file starts as all zeroes. This reports its errors, and returns an exit code. */
int uci_split(struct uci_file *file, const char *name, const char *text);
void uci_free(struct uci_file *file);

bool uci_recognise(const char *text);
bool uci_is_general(const struct uci_statement *statement);

/* uci_edit.c */
char *uci_edit(const char *name, const char *text, const struct config *flags);
void uci_print_commands(const struct config *config, const char *indent);

#endif
