# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Wakeups for which the scheduler does not call the hook, on the R7800.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

PROMISE_US=3300

# late_bursts COUNT APART_US [OPTION]...: how many of them find CPU 1 slow for too long.
late_bursts() {
	local count=$1 apart=$2 loops first

	shift 2
	loops=$(bursts calibrate)
	echo >$HARDWARE/log
	taskset -c 1 bursts -p "$@" "$loops" "$count" 12000 "$apart" >/tmp/times
	first=$(($(cut -d' ' -f2 /tmp/times) - (count / 2) * apart + PROMISE_US))
	awk -v at=$first -v apart="$apart" -v left="$count" -v top="$(highest)" '$2 == 1 {
		for (; left && at < $1; left--) { late += khz != top; at += apart }
		khz = $3
	} END { print late + left * (khz != top) }' $HARDWARE/log
}

test_a_burst_just_after_another_wakeup_is_not_late() {
	stay_on 0
	start
	expect "late bursts" "$(late_bursts 20 200370 -w 300)" 0
}

test_a_burst_on_an_idle_box_is_not_late() {
	stay_on 0
	start
	expect "late bursts after a wakeup" "$(late_bursts 10 3000370 -w 300)" 0
	expect "late bursts" "$(late_bursts 10 3000370)" 0
}

# About one burst in 7,000 is late in this guest. Without the relay's wait, one in 100 is.
test_a_burst_just_after_another_cpu_has_decayed_its_load_is_not_late() {
	stay_on 0
	start
	background bursts 100 1000000 100 1000
	expect "late bursts" "$(late_bursts 600 70370)" -le 1
}

# Print the interrupts of 100 trivial wakeups, a second apart.
interrupts_of_wakeups() {
	local before

	before=$(interrupts 0)
	bursts 100 100 10 1000000 >/dev/null
	echo $(($(interrupts 0) - before))
}

# The kernel's own threads wake about 230 times meanwhile, and ondemand takes one for each.
test_a_trivial_wakeup_costs_two_interrupts_more_than_under_ondemand_at_most() {
	local own

	echo 0 >/sys/devices/system/cpu/cpu1/online
	own=$(interrupts_of_wakeups)
	start
	expect "more interrupts" $(($(interrupts_of_wakeups) - own)) -le $((3 * 330))
}
