# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Field reports from the ipq4019, whose four cores share a policy.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# openwrt/openwrt 13709: ping is four times as slow at 48 MHz.
test_light_traffic_runs_at_500_mhz_when_48_and_200_are_skipped() {
	start skip_freqs=48000,200000
	watch packets 0 1 1:2000
	expect "the clock" "$(clock_at_end)" 500000
	expect "writes of those" "$(grep -cE ' (48|200)000$' $HARDWARE/log)" 0
}

# openwrt/openwrt 14102
test_one_core_of_four_with_all_the_interrupts_gets_max() {
	start
	watch packets 2 1 100:1500
	expect "the clock before" "$(clock_at $((FROM + 290000)))" 48000
	FROM=$((TO - 400000))
	expect "the clock under it" "$(clock_at_end)" 716000
	expect "switches caused by the idle cores" "$(writes 0)" ""
}
