/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SCRIPT_FILE_H
#define SOEKRISCTL_SCRIPT_FILE_H

#include "system/script.h"

/* @patterns are separated by spaces. The caller passes @found to globfree(). */
void scripts_find(glob_t *found, const char *patterns);

/* What cannot be a script, or cannot be read, is empty. */
char *script_text(const char *path);
void script_load(struct script *script, const char *path);

#endif
