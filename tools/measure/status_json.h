/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_STATUS_JSON_H
#define SOEKRISCTL_STATUS_JSON_H

#include "measure/status.h"

void look_print_json(const struct look *look);

#endif
