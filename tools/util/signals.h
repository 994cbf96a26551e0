/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SIGNALS_H
#define SOEKRISCTL_SIGNALS_H

#include "util/util.h"

void signals_hold(void);
bool interrupted(void);
bool sleep_until(int64_t deadline_ns);
void signals_release(void);

#endif
