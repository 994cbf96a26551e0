/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SCRIPT_FILE_H
#define SOEKRISCTL_SCRIPT_FILE_H

#include "system/script.h"

/* What cannot be a script, or cannot be read, is empty. */
char *script_text(const char *path);
struct script *script_load(const char *path);

#endif
