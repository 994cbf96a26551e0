# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Real-time tasks against the worker. For a guest of two CPUs.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

# Linux before 5.14 lets a module have SCHED_FIFO 50 at most.
best_priority() {
	if [ "$(uname -r | cut -d. -f1,2)" = 5.10 ]; then echo 50; else echo 99; fi
}

# start_alone [PARAMETER]...: with no other CPU to turn to. Sets LOOPS, for bursts.
start_alone() {
	driver "$@"
	LOOPS=$(bursts calibrate)
	echo 0 >/sys/devices/system/cpu/cpu1/online
	govern soekris
}

test_one_cpu_rises_under_a_fifo_task() {
	local due

	start_alone
	due=$(sched fifo $(($(best_priority) - 1)) bursts "$LOOPS" 1 100000 0 | cut -d' ' -f2)
	expect "the clock before the burst" "$(clock_at $((due - 10000)))" $FLOOR
	expect "the clock 3 ms after it began" "$(clock_at $((due + 3000)))" $TOP
	expect "the clock after it" "$(clock_after 500 0)" $FLOOR
}

# held_for CLASS NUMBER: bursts about a second apart.
held_for() {
	start_alone
	sched "$1" "$2" bursts "$LOOPS" 1 20000 0
	watch sched "$1" "$2" bursts "$LOOPS" 7 20000 1000000
	FROM=$((FROM + 300000))
	expect "% of the time at the top, from the second burst on" "$(share_at $TOP)" 100
	expect "the clock 6 s after the last" "$(clock_after 6000 0)" $FLOOR
}

test_the_clock_stays_up_for_a_fifo_task_that_the_worker_cannot_preempt() {
	held_for fifo "$(best_priority)"
}

test_the_clock_stays_up_for_a_deadline_task() {
	held_for deadline 80
}

# It calls no hook when it gets a new budget, and this job outlasts the hold. There is one on each
# CPU, since the watchdog happens to meet the one that shares its own.
test_a_throttled_deadline_task_is_never_left_at_the_floor() {
	local loops limit=/proc/sys/kernel/sched_rt_runtime_us cpu jobs looks

	driver
	loops=$(bursts calibrate)
	govern soekris
	# Only without admission control may a deadline task be bound to a CPU.
	echo -1 >$limit
	for cpu in 1 0; do
		background taskset -c $cpu sched deadline 2 bursts "$loops" 1 1000000 0
	done
	sleep 2
	looks=$(interrupts 1)
	watch sleep 12
	looks=$(($(interrupts 1) - looks))
	jobs=$(pidof bursts | wc -w)
	# The kernel loses count of their bandwidth unless they have ended first.
	stop_background
	wait
	sleep 2
	echo 950000 >$limit
	expect "jobs that went on" "$jobs" 2
	expect "% of the time at the top" "$(share_at $TOP 0) $(share_at $TOP 1)" "100 100"
	# A parked sampler would meet the task only by chance. This one looks once a millisecond.
	expect "CPU 1's interrupts" "$looks" -ge 10000
}

# Nor when it wakes from a short sleep. No step is long enough for a rise, and they outlast the hold.
test_a_deadline_task_of_short_steps_gets_the_top() {
	start_alone
	watch sched deadline 80 bursts -p "$LOOPS" 3500 100 2000
	FROM=$((FROM + 400000))
	expect "% of the time at the top" "$(share_at $TOP)" 100
}

# The task turns real-time before, during and after its CPU's switch.
test_a_task_that_turns_real_time_in_mid_switch_holds_up_no_cap() {
	local us

	driver any_cpu=0
	govern soekris
	for us in 0 1000 1150 1300 1450 2000; do
		background taskset -c 1 sched turn 99 $us
		usleep 550000
		echo 800000 >$VICTIM/scaling_max_freq &
		expect "the clock 200 ms after a cap, with the task $us µs in" "$(clock_after 200)" 800000
		spin 0
		expect "the other policy's busy clock" "$(clock_after 50 0)" $TOP
		stop_background
		limit max $TOP $VICTIM
		# The hold would leave no switch to be caught in.
		govern performance
		govern soekris
	done
}

# The worker is asleep in the driver when the hog begins. Normal tasks, the writer and the core's
# work among them, then run only once a second.
test_a_cap_applies_beside_a_fifo_99_hog_on_one_cpu() {
	start_alone block_ms=10
	# Or so slow a driver would still be at the top then.
	tune sampling_down_factor=1
	background sched turn 99 5000
	watch sleep 1
	echo 800000 >$POLICY/scaling_max_freq &
	expect "the clock 200 ms after a cap" "$(clock_after 200 0)" 800000
	expect "the clock before the hog" "$(clock_at $((FROM + 400000)))" $FLOOR
	expect "the worker's priority" "$(workers | cut -d' ' -f40)" "$(best_priority)"
	govern performance
}
