# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What enable says of a board's skips, and of limits that may not be what was meant.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

test_skips_that_bring_a_bad_frequency_back_get_a_warning() {
	board_is qcom,ipq8064
	ctl 0 enable --skip 1725MHz
	complains "warning: .*this board's skips, and bring back 384 MHz: it adds latency.*pull/4033"
	ctl 0 enable --skip none
	complains "bring back 384 MHz"
	ctl 0 enable --skip 384MHz,1725MHz
	omits warning
	ctl 0 enable --skip 1725MHz --min 600MHz
	omits warning
	echo 800000 >$TUNABLES/skip_freqs
	ctl 0 enable
	complains "bring back 384 MHz"
}

test_a_limit_that_just_misses_an_entry_gets_a_warning() {
	ctl 0 enable --max 1.7GHz
	expect "the warnings" "$(cat /tmp/err)" "soekrisctl: --max: warning: 1700 MHz just misses \
1725 MHz, so policy0 stops at 1400 MHz; did you mean 1725MHz?"
	put /etc/soekris.conf skip_freqs=600MHz policy1.min_freq=400MHz
	ctl 0 enable
	complains "conf:2: warning: 400 MHz just misses 384 MHz, so policy1 starts at 800 MHz"
	ctl 0 enable --min 700MHz --max 1.5GHz
	omits warning
	ctl 0 enable --min 610MHz --max 2GHz
	omits warning
}

test_a_fragile_board_is_told_why_and_how_often_it_switches() {
	ctl 0 enable
	omits OpenWrt
	board_is qcom,ipq8064
	ctl 0 enable --skip 384MHz
	says "Switching has crashed these routers, so OpenWrt ships them on performance"
	says "https://github.com/openwrt/openwrt/pull/11173"
	says "at most 5 times a second here"
	echo 40 >$TUNABLES/sampling_down_factor
	ctl 0 enable
	says "but not with sampling_down_factor=40"
}

test_an_armada_3720_skips_its_two_lowest_entries() {
	board_is globalscale,espressobin marvell,armada3720
	ctl 0 enable
	says "Armada 3720.*skipping 384 600 MHz, as rising from there"
	omits "OpenWrt|warning"
}
