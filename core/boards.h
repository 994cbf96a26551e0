/* SPDX-License-Identifier: GPL-2.0-only */
/* The known boards. soekrisctl compiles this table too, so it includes nothing. */
#ifndef _SOEKRIS_BOARDS_H
#define _SOEKRIS_BOARDS_H

/*
 * What is known of a family of boards. Many of OpenWrt's device trees do not name the SoC, so
 * its clock controller is among the compatibles.
 */
struct soekris_board {
	const char *name; /* NULL ends the table */
	const char *compatible[7]; /* any of these marks it; NULL ends them */
	unsigned int skip_khz[2]; /* frequencies that are better left out */
	unsigned int skip_lowest; /* and so are this many of the table's lowest */
	const char *reason; /* why, to follow "as" */
	const char *source; /* where that is published */
	const char *fragile_source; /* where it is, if switching itself has crashed such boards */
};

/* The most switches a second that a fragile board gets by default. */
#define SOEKRIS_FRAGILE_SWITCHES 5

extern const struct soekris_board soekris_boards[];

int soekris_board_skips(const struct soekris_board *board, unsigned int khz, unsigned int rank);

#endif /* _SOEKRIS_BOARDS_H */
