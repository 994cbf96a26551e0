/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_BOARD_H
#define SOEKRISCTL_BOARD_H

#include "core/boards.h"
#include "system/policy.h"

const struct soekris_board *board_find(void);
struct freqs board_skips(const struct soekris_board *board, const struct policies *policies);
struct page board_compatible(void);
struct page board_model(void);

#endif
