/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_STATUS_METRICS_H
#define SOEKRISCTL_STATUS_METRICS_H

#include "measure/status.h"

void look_print_metrics(const struct look *look);

#endif
