// SPDX-License-Identifier: GPL-2.0-only
/* The known boards. To add one, add an entry, with a public source. */

#include "boards.h"

const struct soekris_board soekris_boards[] = {
	{
		.name = "ipq806x",
		.compatible = { "qcom,ipq8062", "qcom,ipq8064", "qcom,ipq8065", "qcom,ipq8066",
				"qcom,ipq8068", "qcom,gcc-ipq8064" },
		.skip_khz = { 384000 },
		.reason = "it adds latency, and is unstable on some boards",
		.source = "https://github.com/openwrt/openwrt/pull/4033",
		.fragile_source = "https://github.com/openwrt/openwrt/pull/11173",
	},
	{
		.name = "ipq40xx",
		.compatible = { "qcom,ipq4018", "qcom,ipq4019", "qcom,ipq4028", "qcom,ipq4029",
				"qcom,gcc-ipq4019" },
		.skip_khz = { 48000, 200000 },
		.reason = "idling that low adds latency and saves next to no power",
		.source = "https://github.com/openwrt/openwrt/pull/13709",
	},
	{
		.name = "MT7622",
		.compatible = { "mediatek,mt7622", "mediatek,mt7622-infracfg" },
		/* Linux's mt7622.dtsi misspells the 300 MHz entry as 30 MHz. */
		.skip_khz = { 30000, 300000 },
		.reason = "a reboot from it can hang",
		.source = "https://github.com/openwrt/openwrt/pull/5025",
	},
	{
		.name = "Armada 3720",
		.compatible = { "marvell,armada3720", "marvell,armada3710",
				"marvell,armada-3700-nb-pm" },
		/* They are fractions of the board's top clock. */
		.skip_lowest = 2,
		.reason = "rising from there takes the driver 20 ms",
		.source = "drivers/clk/mvebu/armada-37xx-periph.c in Linux",
	},
	{},
};

/* Whether @board skips @khz, an entry that has @rank lower ones in its table. */
int soekris_board_skips(const struct soekris_board *board, unsigned int khz, unsigned int rank)
{
	return khz == board->skip_khz[0] || khz == board->skip_khz[1] || rank < board->skip_lowest;
}
