# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2034
# The vocabulary of tests on tests/modules/faulty.c, for guests without a board. They
# run on CPU 0 and govern CPU 1, so that looking is no load. FAST=1 switches fast.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

FAULTS=/sys/module/faulty/parameters
VICTIM=$CPUFREQ/policy1
FLOOR=400000
TOP=2000000
FOREVER=1000000

# driver [PARAMETER]...
driver() {
	local self

	read -r self _ </proc/self/stat
	taskset -p 1 "$self" >/dev/null
	modprobe board
	modprobe cpufreq_soekris
	modprobe faulty fast="${FAST:-0}" "$@"
	govern performance
	# Freeing a module's init code is slow to emulate beside a busy CPU.
	usleep 100000
	echo >$HARDWARE/log
}

# fault NAME=VALUE...
fault() {
	local setting

	for setting; do
		echo "${setting#*=}" >"$FAULTS/${setting%%=*}"
	done
}

# take_over [TUNABLE=VALUE]...: select the governor for CPU 1.
take_over() {
	local setting

	for setting; do
		echo "${setting#*=}" >"/sys/module/cpufreq_soekris/parameters/${setting%%=*}"
	done
	echo soekris >$VICTIM/scaling_governor
}

# clock_after MS [CPU]: the real clock of CPU 1, or of that one, after so long.
clock_after() {
	usleep $(($1 * 1000))
	clock_at 1e18 "${2:-1}"
}

counter() {
	cat "$VICTIM/soekris/$1"
}

# still_governs LOWEST HIGHEST [CPU [ITS POLICY'S FIRST]]: sooner than the watchdog would.
still_governs() {
	local cpu=${3:-1}

	stop_background
	expect "CPU $cpu's idle clock" "$(clock_after 1000 "${4:-$cpu}")" "$1"
	spin "$cpu"
	expect "CPU $cpu's busy clock" "$(clock_after 150 "${4:-$cpu}")" "$2"
	stop_background
}

# suspend_to STAGE: as far as /sys/power/pm_test's STAGE, and straight back.
suspend_to() {
	echo 0 >/sys/module/suspend/parameters/pm_test_delay
	echo "$1" >/sys/power/pm_test
	if [ "$1" = processors ]; then echo mem; else echo freeze; fi >/sys/power/state
}

# no_leaks: kmemleak reports what is five seconds old, and unchanged between two scans.
no_leaks() {
	sleep 6
	echo scan >/sys/kernel/debug/kmemleak
	echo scan >/sys/kernel/debug/kmemleak
	expect "leaks" "$(cat /sys/kernel/debug/kmemleak)" ""
}

teardown() {
	[ -d $FAULTS ] || return 0
	fault block_ms=0 get_ms=0 get_zero=0 fail=0 fail_khz=0
	rmmod faulty
}
