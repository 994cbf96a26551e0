/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SIGNALS_H
#define SOEKRISCTL_SIGNALS_H

#include "util/util.h"

void signals_hold(void);
bool interrupted(void);
bool sleep_until(double deadline);
bool sleep_for(double seconds);
void wait_for_child(double seconds);
void signals_release(void);

#endif
