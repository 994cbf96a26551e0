/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_IMPORT_SCRIPT_H
#define SOEKRISCTL_IMPORT_SCRIPT_H

#include "config/import_setting.h"

void import_line(struct import *import, const char *text);

#endif
