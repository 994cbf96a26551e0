# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# soekrisctl on an R7800 that the module knows too, and so starts with its skips.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

skips() {
	cat $TUNABLES/skip_freqs
}

test_the_modules_list_is_told_as_the_boards_and_outlasts_disable() {
	ctl 0 enable
	says "Known board \(ipq806x\): skipping 384 MHz, as it adds latency"
	says "at most 5 times a second here\.$"
	omits warning
	ctl 0 disable
	expect "the skips" "$(skips)" 384000
}

test_an_empty_list_that_the_owner_gave_the_module_wins() {
	modprobe cpufreq_soekris skip_freqs=
	ctl 0 enable
	expect "the skips" "$(skips)" ""
	complains "bring back 384 MHz"
	omits "Known board"
}

test_the_boards_list_returns_once_nothing_overrides_it() {
	local flag

	for flag in --skip=none --max=384MHz; do
		ctl 0 enable $flag
		expect "the skips with $flag" "$(skips)" ""
		ctl 0 enable
		expect "the skips after $flag" "$(skips)" 384000
		says "Known board"
	done
}

test_a_module_that_was_loaded_before_the_driver_has_the_boards_list() {
	rmmod cpufreq-dt
	modprobe cpufreq_soekris
	modprobe cpufreq-dt
	ctl 0 enable
	expect "usable" "$(cat $POLICY/soekris/usable_freqs)" "600000 800000 1000000 1400000 1725000"
	says "Known board"
}

test_doctor_keeps_to_the_configured_list_in_place_of_the_boards() {
	modprobe cpufreq_soekris
	put /etc/soekris.conf skip_freqs=600MHz
	# This board's clock does not slow its CPUs, which is a finding.
	unchanged_by ctl 1 doctor
	says "not timed: 600 MHz"
}

test_a_module_that_does_not_know_the_board_is_to_be_reloaded() {
	ctl 0 enable
	put /tmp/no-board ""
	mount -o bind /tmp/no-board /sys/module/cpufreq_soekris/parameters/board
	echo /sys/module/cpufreq_soekris/parameters/board >>/tmp/mounts
	unchanged_by ctl 5 enable --max 1GHz
	one_sentence "too old for this board's skips, and needs reloading"
	unchanged_by ctl 5 doctor
	unchanged_by ctl 5 compare
	ctl 0 enable --skip 384MHz
	ctl 0 disable
}
