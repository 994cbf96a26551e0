/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_RIVALS_TEXT_H
#define SOEKRISCTL_RIVALS_TEXT_H

/* The first line of a script, unit or rule that sets a governor; 0 if it knows of soekris. */
unsigned int text_sets_governor(const char *text);

#endif
