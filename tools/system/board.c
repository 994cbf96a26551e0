// SPDX-License-Identifier: GPL-2.0-only
/* Which board this is, by its device tree. The known ones are in core/boards.c. */

#include "system/board.h"
#include "util/file.h"

#define DEVICE_TREE "/sys/firmware/devicetree/base"

/* The property is a list of strings, each ended by a NUL. */
static void read_compatible(const char *path, char *text, size_t size)
{
	__freed char *property = NULL;
	int len = read_file(path, &property, ATTR_SIZE);

	for (int i = 0; i + 1 < len; i++)
		if (!property[i])
			property[i] = ' ';
	copy_string(text, size, property);
}

static const struct soekris_board *match(const char *path)
{
	char text[ATTR_SIZE];

	read_compatible(path, text, sizeof(text));
	for (const struct soekris_board *board = soekris_boards; board->name; board++)
		for (const char *const *name = board->compatible; *name; name++)
			if (has_word(text, *name))
				return board;
	return NULL;
}

const struct soekris_board *board_find(void)
{
	static const char *const nodes[] = { "", "soc/*/", "*/" };
	const struct soekris_board *board = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(nodes) && !board; i++) {
		glob_t found;

		find_paths(&found, DEVICE_TREE "/%scompatible", nodes[i]);
		for (size_t j = 0; j < found.gl_pathc && !board; j++)
			board = match(found.gl_pathv[j]);
		globfree(&found);
	}
	return board;
}

/* Those of the board's skips that this kernel's tables have. @board may be NULL. */
void board_skips(const struct soekris_board *board, const struct policies *policies,
		 struct freqs *skips)
{
	skips->count = 0;
	for_each_policy(policy, policies)
		for (unsigned int i = 0; board && i < policy->table.count; i++)
			if (soekris_board_skips(board, policy->table.khz[i], i))
				freqs_add(skips, policy->table.khz[i]);
}

/* Separated by spaces; empty without a device tree. */
void board_compatible(char *text, size_t size)
{
	read_compatible(DEVICE_TREE "/compatible", text, size);
}

void board_model(char *text, size_t size)
{
	if (!read_attr(text, size, DEVICE_TREE "/model"))
		read_attr(text, size, "/sys/class/dmi/id/product_name");
}
