# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Real-time tasks against the worker. For a board with a policy for each of two CPUs.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# needs_worker POLICY: 1 is SCHED_FIFO, at 99, and 6 is SCHED_DEADLINE, which will do for either.
needs_worker() {
	workers | awk -v wanted="$1" 'END { exit !($41 == 6 || ($41 == wanted && $40 == 99)) }' ||
		skip "this kernel lacks schedutil, or does not export sched_setattr_nocheck()"
}

# start_alone WORKER: with no other CPU to turn to. Sets LOOPS, for bursts.
start_alone() {
	LOOPS=$(bursts calibrate)
	echo 0 >/sys/devices/system/cpu/cpu1/online
	start
	needs_worker "$1"
}

# rises_alone CLASS NUMBER WORKER
rises_alone() {
	start_alone "$3"
	# The burst is due 300 ms after the start, and lasts 100.
	watch sched "$1" "$2" bursts "$LOOPS" 1 100000 0
	expect "the clock before the burst" "$(clock_at $((FROM + 290000)))" "$(lowest)"
	expect "the clock soon after it began" "$(clock_at $((FROM + 325000)))" "$(highest)"
}

test_one_cpu_rises_under_a_fifo_task() {
	rises_alone fifo 98 1
}

test_one_cpu_rises_under_a_deadline_task() {
	rises_alone deadline 80 6
}

# It is throttled now and then, and calls no hook when it resumes.
test_a_deadline_task_that_resumes_is_not_left_at_the_floor() {
	start_alone 6
	watch sched deadline 80 bursts "$LOOPS" 1 200000 0
	FROM=$((TO - 200000))
	expect "% of the burst at the top" "$(share_at "$(highest)")" -ge 85
}

# Print the longest time in ms that CPU 0's clock stayed at the floor, from FROM on.
longest_at_floor() {
	awk -v floor="$(lowest)" -v from="$FROM" '
		$2 == 0 && khz == floor && at >= from && $1 - at > most { most = $1 - at }
		$2 == 0 { at = $1; khz = $3 }
		END { print int(most / 1000) }' $HARDWARE/log
}

# It is stopped only at a tick. A 10 ms tick costs it five budgets, and so up to six periods.
# A run that is too short to be load may join two such waits.
test_a_deadline_task_is_seen_again_after_paying_for_an_overrun() {
	start_alone 6
	for _ in 1 2 3 4 5 6; do
		watch sched deadline 20 bursts "$LOOPS" 1 200000 0
		FROM=$((FROM + 300000))
		expect "ms at the floor on end" "$(longest_at_floor)" -le 120
	done
}

# The scheduler refuses both if it has lost count of the deadline tasks' bandwidth.
test_workers_that_have_gone_leave_no_bandwidth_behind() {
	for _ in 1 2 3; do
		govern soekris
		govern performance
	done
	usleep 100000
	echo 0 >/sys/devices/system/cpu/cpu1/online
	sched deadline 85 true
}

# The task turns real-time before, during and after its CPU's switch.
test_a_task_that_turns_real_time_in_mid_switch_holds_up_no_cap() {
	local us

	stay_on 0
	start
	for us in 0 1000 1150 1300 1450 2000; do
		background taskset -c 1 sched turn 99 $us
		usleep 550000
		echo 800000 >$CPUFREQ/policy1/scaling_max_freq &
		watch usleep 200000
		expect "the clock 200 ms after a cap, with the task $us µs in" "$(clock_at_end 1)" 800000
		spin 0
		watch usleep 50000
		expect "the other policy's busy clock" "$(clock_at_end 0)" "$(highest)"
		stop_background
		limit max "$(highest 1)" $CPUFREQ/policy1
	done
}

# Linux 6.12 loses count of a deadline task's bandwidth if a CPU comes online just as it ends.
teardown() {
	sleep 1
}
