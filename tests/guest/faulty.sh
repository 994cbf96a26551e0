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
	stay_on 0
	[ -d $HARDWARE ] || finish_booting
	modprobe board
	modprobe cpufreq_soekris
	load_module faulty fast="${FAST:-0}" "$@"
	govern performance
	echo >$HARDWARE/log
}

# fault NAME=VALUE...
fault() {
	local setting

	for setting; do
		echo "${setting#*=}" >"$FAULTS/${setting%%=*}"
	done
}

# tune NAME=VALUE...
tune() {
	local setting

	for setting; do
		echo "${setting#*=}" >"/sys/module/cpufreq_soekris/parameters/${setting%%=*}"
	done
}

# take_over [NAME=VALUE]...: tune the governor, and select it for CPU 1.
take_over() {
	tune "$@"
	echo soekris >$VICTIM/scaling_governor
}

# clock_after MS [CPU]: the real clock of CPU 1, or of that one, after so long.
clock_after() {
	local now

	read -r now <$HARDWARE/now
	usleep $(($1 * 1000))
	clock_at $((now + $1 * 1000)) "${2:-1}"
}

counter() {
	cat "$VICTIM/soekris/$1"
}

# still_governs LOWEST HIGHEST [CPU [ITS POLICY'S FIRST]]: sooner than the watchdog would.
still_governs() {
	local cpu=${3:-1} FROM TO

	stop_background
	# The kernel tidies up a second after a module has gone, which earns a brief rise.
	watch usleep 1100000
	FROM=$((TO - 250000))
	expect "CPU $cpu's % of idle time at $1" "$(share_at "$1" "${4:-$cpu}")" -ge 50
	spin "$cpu"
	expect "CPU $cpu's busy clock" "$(clock_after 150 "${4:-$cpu}")" "$2"
	stop_background
}

# old_governor_runs KHZ: userspace still does, after a start that failed.
old_governor_runs() {
	expect "the governor" "$(cat $VICTIM/scaling_governor)" userspace
	echo "$1" >$VICTIM/scaling_setspeed
	expect "its clock" "$(clock_after 0)" "$1"
	[ ! -e $VICTIM/soekris ] || fail "its directory was left behind"
	expect "the module's users" "$(cat /sys/module/cpufreq_soekris/refcnt)" 0
}

# storm CPU: a task there that wakes some thousand times a second.
storm() {
	background taskset -c "$1" bursts -s "$1" 100 100000 100 500
}

# suspend_to STAGE: as far as /sys/power/pm_test's STAGE, and straight back.
suspend_to() {
	echo 0 >/sys/module/suspend/parameters/pm_test_delay
	echo "$1" >/sys/power/pm_test
	if [ "$1" = processors ]; then echo mem; else echo freeze; fi >/sys/power/state
}

teardown() {
	[ -d $FAULTS ] || return 0
	fault block_ms=0 get_ms=0 get_zero=0 fail=0 fail_khz=0 fail_from_khz=0
	rmmod faulty
}
