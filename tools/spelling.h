/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SPELLING_H
#define SOEKRISCTL_SPELLING_H

#include "util.h"

const char *nearest_name(const char *typed, const char *const *names, size_t count);

#endif
