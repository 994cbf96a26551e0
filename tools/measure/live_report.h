/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_LIVE_REPORT_H
#define SOEKRISCTL_LIVE_REPORT_H

#include "measure/live.h"

void live_print(const struct live *live, const struct trial *trial);
void live_print_json(const struct live *live, const struct trial *trial);

#endif
