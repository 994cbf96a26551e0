/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_BOARD_H
#define SOEKRISCTL_BOARD_H

#include "core/boards.h"
#include "system/policy.h"

const struct soekris_board *board_find(void);
void board_skips(const struct soekris_board *board, const struct policies *policies,
		 struct freqs *skips);
void board_compatible(char *text, size_t size);
void board_model(char *text, size_t size);

#endif
