/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SPELLING_H
#define SOEKRISCTL_SPELLING_H

#include "util/util.h"

const char *near_name(const char *typed, const char *const *names, size_t count);

#endif
