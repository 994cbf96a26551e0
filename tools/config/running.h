/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RUNNING_H
#define SOEKRISCTL_RUNNING_H

#include "config/config.h"

/* Fills in @config, which is empty, and says what it left behind. Returns an exit code. */
int import_running(struct config *config);

#endif
