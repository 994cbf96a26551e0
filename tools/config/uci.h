/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_UCI_H
#define SOEKRISCTL_UCI_H

#include "config/config.h"

/* The type of the section for all policies, and its option that says whether the service runs. */
#define UCI_SECTION "soekris"
#define UCI_SWITCH "enabled"

/* Reports its errors, and returns an exit code. @name must last as long as @config. */
int uci_parse(struct config *config, const char *name, const char *text);

/* uci_edit.c */
char *uci_edit(const char *name, const char *text, const struct config *flags);
void uci_print_commands(const struct config *config, const char *indent);

#endif
