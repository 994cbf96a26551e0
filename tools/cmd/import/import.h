/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_IMPORT_H
#define SOEKRISCTL_IMPORT_H

#include "config/config.h"

/*
 * Fills in @config, which is empty, and says what it left behind. @off is set if
 * the file switches its own settings off. Returns an exit code.
 */
int import_text(struct config *config, bool *off, const char *name, const char *text);

/* Drops limits that limit nothing, and shares a tunable between policies that agree on it. */
void import_settle(struct config *config);

/* As import_text(). Limits that may be another driver's go to @unsure instead. */
int import_running(struct config *config, struct config *unsure);

#endif
