/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_IMPORT_H
#define SOEKRISCTL_IMPORT_H

#include "config/import_setting.h"

int import_text(struct import *import, const char *name, const char *text);
void import_free(struct import *import);

#endif
