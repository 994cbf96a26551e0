/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_NETWORK_H
#define SOEKRISCTL_NETWORK_H

/* By every interface since it appeared, or -1. */
double network_drops(void);

#endif
