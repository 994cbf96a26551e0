/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_FUZZ_H
#define SOEKRISCTL_FUZZ_H

#include "util/util.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
