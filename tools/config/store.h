/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_STORE_H
#define SOEKRISCTL_STORE_H

#include "config/config.h"

#define UCI_PATH "/etc/config/soekris"

bool is_openwrt(void);
const char *config_default_path(void);

/* These take either format, report their errors, and return an exit code. */
int config_load(struct config *config, const char *path, bool may_be_missing);
int config_save(const char *path, const struct config *flags);

void config_tell_service(const char *path, bool saved);

#endif
