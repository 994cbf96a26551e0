// SPDX-License-Identifier: GPL-2.0-only
/* Boards with frequencies that are better left out. To add one, add an entry. */

#include <stdio.h>
#include <string.h>

#include "boards.h"
#include "file.h"

#define DEVICE_TREE "/sys/firmware/devicetree/base"

static const struct board boards[] = {
	{
		.name = "ipq806x",
		.socs = "qcom,ipq8062 qcom,ipq8064 qcom,ipq8065 qcom,ipq8066 qcom,ipq8068",
		.clock = "qcom,gcc-ipq8064",
		.skip_khz = { 384000 },
		.reason = "it adds latency, and is unstable on some boards",
		.source = "https://github.com/openwrt/openwrt/pull/4033",
	},
	{
		.name = "ipq40xx",
		.socs = "qcom,ipq4018 qcom,ipq4019 qcom,ipq4028 qcom,ipq4029",
		.clock = "qcom,gcc-ipq4019",
		.skip_khz = { 48000, 200000 },
		.reason = "idling that low adds latency and saves next to no power",
		.source = "https://github.com/openwrt/openwrt/pull/13709",
	},
	{
		.name = "MT7622",
		.socs = "mediatek,mt7622",
		.clock = "mediatek,mt7622-infracfg",
		/* Linux's mt7622.dtsi misspells the 300 MHz entry as 30 MHz. */
		.skip_khz = { 30000, 300000 },
		.reason = "a reboot from it can hang",
		.source = "https://github.com/openwrt/openwrt/pull/5025",
	},
};

/* The property is a list of strings, each ended by a NUL. */
static void read_compatible(const char *path, char *text, size_t size)
{
	struct str property = { 0 };

	read_file(path, &property, ATTR_SIZE);
	for (size_t i = 0; i + 1 < property.len; i++)
		if (!property.data[i])
			property.data[i] = ' ';
	copy_string(text, size, str_get(&property));
	str_free(&property);
}

static const struct board *match(const char *path)
{
	char text[ATTR_SIZE], *rest = text, *word;

	read_compatible(path, text, sizeof(text));
	while ((word = strsep(&rest, " ")))
		for (size_t i = 0; i < ARRAY_SIZE(boards); i++)
			if (has_word(boards[i].socs, word) || !strcmp(boards[i].clock, word))
				return &boards[i];
	return NULL;
}

const struct board *board_find(void)
{
	static const char *const nodes[] = { "", "soc/*/", "*/" };
	const struct board *board = NULL;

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
void board_skips(const struct board *board, const struct policies *policies, struct freqs *skips)
{
	const struct policy *policy;

	skips->count = 0;
	for (size_t i = 0; board && i < ARRAY_SIZE(board->skip_khz); i++)
		for (policy = policies->all; policy < policies->end; policy++)
			if (freqs_has(&policy->table, board->skip_khz[i]))
				freqs_add(skips, board->skip_khz[i]);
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
