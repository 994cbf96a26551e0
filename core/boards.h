/* SPDX-License-Identifier: GPL-2.0-only */
/* The known boards. soekrisctl compiles this table too, so it includes nothing. */
#ifndef _SOEKRIS_BOARDS_H
#define _SOEKRIS_BOARDS_H

/**
 * struct soekris_board - what is known of a family of boards
 * @name: the family; NULL ends the table
 * @compatible: device-tree compatibles, any of which marks it; NULL ends them. Many
 *              of OpenWrt's trees do not name the SoC, so its clock controller is there too.
 * @skip_khz: frequencies that are better left out
 * @skip_lowest: and so are this many of the table's lowest, whatever they are
 * @reason: why, to follow "as"
 * @source: where that is published
 * @fragile_source: if switching itself has crashed such boards, where that is published
 */
struct soekris_board {
	const char *name;
	const char *compatible[7];
	unsigned int skip_khz[2];
	unsigned int skip_lowest;
	const char *reason;
	const char *source;
	const char *fragile_source;
};

/* The most switches a second that a fragile board gets by default. */
#define SOEKRIS_FRAGILE_SWITCHES 5

extern const struct soekris_board soekris_boards[];

int soekris_board_skips(const struct soekris_board *board, unsigned int khz, unsigned int rank);

#endif /* _SOEKRIS_BOARDS_H */
