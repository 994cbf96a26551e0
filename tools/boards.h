/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_BOARDS_H
#define SOEKRISCTL_BOARDS_H

#include "policy.h"

struct board {
	const char *name;
	/*
	 * Device-tree compatibles, separated by spaces. Many of OpenWrt's trees do
	 * not name the SoC, so its clock controller serves as well.
	 */
	const char *socs, *clock;
	unsigned int skip_khz[2];
	const char *reason;
	const char *source;
};

const struct board *board_find(void);
void board_skips(const struct board *board, const struct policies *policies, struct freqs *skips);
void board_compatible(char *text, size_t size);
void board_model(char *text, size_t size);

#endif
