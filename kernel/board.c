// SPDX-License-Identifier: GPL-2.0-only
/* Which of the known boards this is, by its device tree, and what it skips. */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/moduleparam.h>
#include <linux/of.h>

#include "../gov_soekris.h"

/* NULL if it is none of them. Fixed once the module has loaded. */
const struct soekris_board *soekris_this_board;

static int soekris_board_get(char *buf, const struct kernel_param *param)
{
	return scnprintf(buf, PAGE_SIZE, "%s\n",
			 soekris_this_board ? soekris_this_board->name : "");
}

static int soekris_board_set(const char *text, const struct kernel_param *param)
{
	return -EINVAL;
}

static const struct kernel_param_ops soekris_board_ops = {
	.set = soekris_board_set,
	.get = soekris_board_get,
};

module_param_cb(board, &soekris_board_ops, NULL, 0444);
MODULE_PARM_DESC(board, "read-only: the known board that this is");

void soekris_board_find(void)
{
	const struct soekris_board *board;
	const char *const *compatible;

	for (board = soekris_boards; board->name; board++) {
		for (compatible = board->compatible; *compatible; compatible++) {
			struct device_node *node = of_find_compatible_node(NULL, NULL, *compatible);

			if (node) {
				of_node_put(node);
				soekris_this_board = board;
				return;
			}
		}
	}
}

static unsigned int soekris_rank(struct cpufreq_frequency_table *table, u32 khz)
{
	struct cpufreq_frequency_table *pos;
	unsigned int rank = 0;

	cpufreq_for_each_valid_entry(pos, table)
		rank += pos->frequency < khz;
	return rank;
}

/* Add the board's skips that are in @table, which may be NULL. Return whether any is new. */
bool soekris_board_add_skips(struct cpufreq_frequency_table *table, struct soekris_skips *skips)
{
	const struct soekris_board *board = soekris_this_board;
	unsigned int count = skips->count;
	struct cpufreq_frequency_table *pos;

	if (!table)
		return false;

	cpufreq_for_each_valid_entry(pos, table)
		if (skips->count < SOEKRIS_MAX_SKIPS &&
		    soekris_board_skips(board, pos->frequency, soekris_rank(table, pos->frequency)))
			skips->khz[skips->count++] = pos->frequency;
	skips->count = soekris_sort_unique(skips->khz, skips->count);

	if (skips->count && !count)
		pr_info("known board (%s): skipping up to %u kHz, as %s; skip_freqs overrides this\n",
			board->name, skips->khz[skips->count - 1], board->reason);
	return skips->count != count;
}
