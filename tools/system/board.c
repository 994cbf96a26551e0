// SPDX-License-Identifier: GPL-2.0-only
/* Which board this is, by its device tree. The known ones are in core/boards.c. */

#include "system/machine.h"
#include "util/file.h"

#define DEVICE_TREE "/sys/firmware/devicetree/base"

/* The property is a list of strings, each ended by a NUL. */
static struct page read_compatible(const char *path)
{
	__freed char *property = NULL;
	int len;

	property = read_file(path, sizeof(struct page), &len);
	for (int i = 0; i + 1 < len; i++)
		if (!property[i])
			property[i] = ' ';
	return page_format("%s", property);
}

static const struct soekris_board *match(const char *path)
{
	struct page compatible = read_compatible(path);

	for (const struct soekris_board *board = soekris_boards; board->name; board++)
		for (const char *const *name = board->compatible; *name; name++)
			if (has_word(compatible.text, *name))
				return board;
	return NULL;
}

const struct soekris_board *board_find(void)
{
	static const char *const nodes[] = { "", "soc/*/", "*/" };
	const struct soekris_board *board = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(nodes) && !board; i++)
		for_each_path(path, DEVICE_TREE "/%scompatible", nodes[i])
			board = board ?: match(*path);
	return board;
}

/* The board's skipped frequencies that are in this kernel's tables. @board may be NULL. */
struct freqs board_skips(const struct soekris_board *board, const struct policies *policies)
{
	struct freqs skips = { 0 };

	for_each_policy(policy, policies)
		for (unsigned int i = 0; board && i < policy->table.count; i++)
			if (soekris_board_skips(board, policy->table.khz[i], i))
				freqs_add(&skips, policy->table.khz[i]);
	return skips;
}

/*
 * These drivers get their frequencies from the hardware or its firmware, and so need no operating
 * points in the device tree. Each is recognised by a substring of some node's "compatible".
 */
static const struct {
	const char *compatible, *driver;
} own_tables[] = {
	{ "raspberrypi,", "raspberrypi-cpufreq" },
	{ "marvell,armada3720", "armada-37xx-cpufreq" },
	{ "marvell,armada3710", "armada-37xx-cpufreq" },
	{ "marvell,armada-ap80", "armada-8k-cpufreq" },
	{ "marvell,armadaxp", "cpufreq-dt" },
	{ "marvell,kirkwood", "kirkwood-cpufreq" },
	{ "-clockgen", "qoriq-cpufreq" },
	{ "qcom,cpufreq-", "qcom-cpufreq-hw" },
	{ "mediatek,cpufreq-hw", "mediatek-cpufreq-hw" },
	{ "nvidia,tegra124-dfll", "cpufreq-dt" },
	{ "nvidia,tegra210-dfll", "cpufreq-dt" },
	{ "nvidia,tegra186-ccplex", "tegra186-cpufreq" },
	{ "-ccplex", "tegra194-cpufreq" },
	{ "brcm,avs-cpu-data-mem", "brcmstb-avs-cpufreq" },
	{ "ibm,powernv", "powernv-cpufreq" },
	{ "arm,scmi", "scmi-cpufreq" },
	{ "arm,scpi", "scpi-cpufreq" },
};

/* The cpufreq driver that the device tree calls for; NULL if the clock is fixed. */
const char *board_driver(void)
{
	static const char *const nodes[] = { "", "*/", "*/*/" };

	if (any_path(DEVICE_TREE "/cpus/*/operating-points*"))
		return "cpufreq-dt";
	for (size_t i = 0; i < ARRAY_SIZE(nodes); i++)
		for_each_path(path, DEVICE_TREE "/%scompatible", nodes[i]) {
			struct page compatible = read_compatible(*path);

			for (size_t j = 0; j < ARRAY_SIZE(own_tables); j++)
				if (strstr(compatible.text, own_tables[j].compatible))
					return own_tables[j].driver;
		}
	return NULL;
}

/* Separated by spaces; empty without a device tree. */
struct page board_compatible(void)
{
	return read_compatible(DEVICE_TREE "/compatible");
}

/* Empty if it is not known. */
struct page board_model(void)
{
	return read_attr(exists(DEVICE_TREE "/model") ? DEVICE_TREE "/model" :
							"/sys/class/dmi/id/product_name");
}
