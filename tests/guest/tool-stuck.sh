# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The net6501: firmware leaves the CPU at 600 MHz while everything reports 1600.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

boot_stuck() {
	echo "$1" >$HARDWARE/lie
	move_clock 0 600000
	expect "the claim" "$(every scaling_cur_freq)" 1600000
}

test_doctor_finds_the_stuck_clock_whether_or_not_the_driver_knows() {
	local lie

	for lie in 1 0; do
		boot_stuck $lie
		ctl 0 status
		unchanged_by ctl 1 doctor
		says "Stuck clock: policy0 ran at about (59|60). MHz while the kernel claimed 1600 MHz"
		says "To do: .*soekrisctl enable"
		ctl 0 doctor
	done
}

test_doctor_asks_the_driver_when_limits_leave_one_frequency() {
	limit min 1600000
	boot_stuck 0
	forget_clocks
	ctl 1 doctor
	says "Stuck clock: policy0 ran at about 600 MHz"
	never_at 600000
}

test_enable_cures_the_stuck_clock() {
	boot_stuck 1
	ctl 0 enable
	ctl 0 doctor
	says "as found +1600 MHz +[0-9.]+ +1(5[6-9]|6[0-3]). MHz"
}
