# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Requests, limits and the governor's own end, each arriving at the worst moment.
# For a guest of two CPUs or more. Best run under lockdep and KASAN.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

# burst CPU MS
burst() {
	spin "$1"
	usleep $(($2 * 1000))
	stop_background
}

test_one_short_burst_ends_at_the_floor_with_the_timer_parked() {
	local before runs

	driver
	take_over
	usleep 500000
	burst 1 50
	expect "the clock after the burst" "$(clock_after 1500)" $FLOOR
	runs=$(ksoftirqd_runs 1) before=$(interrupts 1)
	sleep 3
	# A running sampler makes 3000. The kernel's own threads cause about 100, and under
	# PREEMPT_RT more: each tick wakes ksoftirqd, which takes a sample or two.
	expect "interrupts in 3 s" $(($(interrupts 1) - before)) -le \
		$((200 + 3 * ($(ksoftirqd_runs 1) - runs)))
	expect "jumps" "$(counter jumps)" -ge 1
}

test_the_last_request_wins_when_a_switch_blocks() {
	driver
	take_over resync_interval_ms=0
	expect "the idle clock" "$(clock_after 500)" $FLOOR
	fault block_ms=5000
	burst 1 50
	fault block_ms=0
	expect "the clock while the rise blocks" "$(clock_after 4000)" $FLOOR
	watch sleep 2
	expect "writes once it returns" "$(writes 1)" "$TOP $FLOOR"
	expect "the slowest switch" "$(counter slowest_switch_us)" -ge 5000000
}

test_the_last_request_wins_when_it_comes_during_a_forced_write() {
	driver
	fault block_ms=1000
	take_over resync_interval_ms=0
	fault block_ms=0
	# That request may be for a middle clock, and after so slow a switch the next fall must wait.
	expect "the idle clock" "$(clock_after 300)" -lt 1600000
}

test_the_files_answer_while_a_switch_blocks() {
	driver
	take_over
	usleep 500000
	fault block_ms=20000
	burst 1 50
	# A new limit now waits for the switch, and every file of the core's waits for that.
	limit max 1200000 $VICTIM
	watch cat $VICTIM/soekris/* "$TUNABLES"/*
	expect "µs to read them" $((TO - FROM)) -le 2000000
	watch echo $FLOOR >$TUNABLES/skip_freqs
	expect "µs to write one" $((TO - FROM)) -le 2000000
	fault block_ms=0
	expect "the clock in the end" "$(clock_after 21000)" 800000
}

test_a_cap_that_comes_during_a_switch_follows_it_at_once() {
	driver
	take_over
	expect "the idle clock" "$(clock_after 500)" $FLOOR
	tune sampling_down_factor=100000
	fault block_ms=3000
	read -r FROM <$HARDWARE/now
	burst 1 50
	fault block_ms=0
	limit max 1200000 $VICTIM
	sleep 4
	expect "writes" "$(writes 1)" "$TOP 1200000"
}

test_a_cap_reaches_a_parked_policy_from_another_cpu() {
	driver fast=1
	take_over
	limit min 1600000 $VICTIM
	expect "the idle clock" "$(clock_after 500)" 1600000
	limit max 800000 $VICTIM
	expect "the clock" "$(clock_after 0)" 800000
}

# shut_out FILE TEXT: for two seconds a reader is in ->get(), with this write queued
# behind it. Meanwhile CPU 1 votes for the top frequency, once.
shut_out() {
	local writer

	driver
	take_over resync_interval_ms=0
	expect "the idle clock" "$(clock_after 500)" $FLOOR
	tune sampling_down_factor=100000
	fault get_ms=2000
	cat $VICTIM/cpuinfo_cur_freq &
	usleep 200000
	fault get_ms=0
	echo "$2" >"$VICTIM/$1" &
	writer=$!
	usleep 200000
	burst 1 50
	expect "the clock meanwhile" "$(clock_after 0)" $FLOOR
	wait $writer
	sleep 2
}

test_a_vote_cast_while_the_policy_is_locked_is_not_lost() {
	# It takes the lock, but does not lead to ->limits().
	shut_out scaling_min_freq 0
	expect "the clock" "$(clock_after 0)" $TOP
}

test_stopping_does_not_deadlock_with_a_waiting_switch() {
	shut_out scaling_governor powersave
	expect "the clock and the governor" "$(clock_after 0) $(cat $VICTIM/scaling_governor)" \
		"$FLOOR powersave"
}

test_stopping_does_not_wait_for_a_slow_drift_check() {
	driver
	fault get_ms=30
	storm 1
	for pause in 20 35 50 65 80; do
		take_over resync_interval_ms=1
		usleep $((pause * 1000))
		echo performance >$VICTIM/scaling_governor
	done
	take_over
	usleep 20000
	govern performance
	rmmod cpufreq_soekris
}

test_unloading_during_a_stuck_drift_check_is_safe() {
	local writer

	driver
	take_over resync_interval_ms=0 sampling_down_factor=100000
	# A reader holds the policy's lock. A change of governor queues for it, and then the check.
	fault get_ms=2000
	cat $VICTIM/cpuinfo_cur_freq &
	usleep 200000
	echo performance >$VICTIM/scaling_governor &
	writer=$!
	usleep 200000
	tune resync_interval_ms=1
	burst 1 50
	# So the check enters ->get() when nothing holds the module any more.
	wait $writer
	watch rmmod cpufreq_soekris
	sleep 3
	expect "µs that unloading waited" $((TO - FROM)) -ge 1000000
}

# In that order: after such switching, the rule's own waits may rightly last over a second.
end_load_and_hold() {
	stop_background
	usleep 100000
	tune sampling_down_factor=0
}

test_a_wakeup_storm_on_a_slow_driver_does_not_deadlock() {
	driver
	fault block_ms=2
	take_over sampling_rate=200 sampling_down_factor=1 ignore_nice_load=1
	# As load it would keep the clock up, and the driver idle.
	background taskset -c 1 sched nice 5 bursts 100 100000 100 500
	background taskset -c 1 bursts -p 2000 1000 2000 50000
	# Under PREEMPT_RT only about six bursts a second make it rise.
	sleep 4
	expect "jumps" "$(counter jumps)" -ge 10
	end_load_and_hold
	tune sampling_rate=0
	still_governs $FLOOR $TOP
}

test_nothing_runs_after_stop() {
	local fast

	for fast in 0 1; do
		driver fast=$fast
		storm 1
		for failures in 0 $FOREVER; do
			fault fail="$failures"
			# A long period leaves the timer pending, and failures leave a retry.
			take_over sampling_rate=1000000
			usleep 700000
			echo userspace >$VICTIM/scaling_governor
			expect_no_timers
		done
		stop_background
		fault fail=0 calls=0
		rmmod cpufreq_soekris
		sleep 3
		expect "switches afterwards" "$(cat "$FAULTS/calls")" 0
		rmmod faulty
	done
}

# sleeper: a task on CPU 1 that spins once /tmp/wake is written to. The waker itself puts it
# on the runqueue, and so runs CPU 1's hook, where it might otherwise send an IPI.
sleeper() {
	local features=/sys/kernel/debug/sched/features

	# The file moved in Linux 5.13.
	[ -e $features ] || features=/sys/kernel/debug/sched_features
	# shellcheck disable=SC2064 # it is local
	trap "echo $(grep -oE '(NO_)?TTWU_QUEUE' $features) >$features" EXIT
	echo NO_TTWU_QUEUE >$features
	[ -e /tmp/wake ] || mkfifo /tmp/wake
	background taskset -c 1 sh -c 'read -r _ </tmp/wake; while :; do :; done'
	sleep 1
	expect "the idle clock" "$(clock_after 500)" $FLOOR
}

test_a_wakeup_from_another_policy_raises_the_woken_cpu_alone() {
	driver fast=1
	take_over
	echo soekris >$POLICY/scaling_governor
	sleeper
	read -r FROM <$HARDWARE/now
	echo >/tmp/wake
	# The waker's own work may have held it, and it then falls a window at a time.
	usleep 1000000
	expect "the woken CPU" "$(clock_at $((FROM + 50000)) 1)" $TOP
	expect "the waker" "$(clock_at $((FROM + 990000)) 0)" $FLOOR
}

test_a_waker_that_stays_busy_is_not_sampled_for_the_woken_cpu() {
	driver fast=1
	take_over
	sleeper
	background sh -c 'echo >/tmp/wake; while :; do :; done'
	expect "the woken CPU" "$(clock_after 100)" $TOP
}

test_wakeups_around_the_parking_instant_leave_the_sampler_sound() {
	local gap

	driver
	take_over sampling_rate=200 sampling_down_factor=1
	for gap in 200 500 1500; do
		taskset -c 1 bursts -s $gap 100 200 100 $gap
		spin 1
		expect "the busy clock" "$(clock_after 60)" $TOP
		stop_background
	done
}

test_siblings_never_switch_at_once() {
	local fast

	for fast in 0 1; do
		driver fast=$fast cluster=2
		tune sampling_down_factor=1
		govern soekris
		# Longer apart than a window, so that even a held CPU falls between them.
		background taskset -c 0 bursts -p 2000 1000 2000 100000
		background taskset -c 1 bursts -p 2000 1000 2000 100500
		sleep 4
		expect "jumps" "$(cat $POLICY/soekris/jumps)" -ge 10
		end_load_and_hold
		still_governs $FLOOR $TOP 1 0
		rmmod faulty
	done
}

test_a_clock_moved_during_suspend_is_forced_at_resume() {
	driver cached=1
	take_over resync_interval_ms=0 sampling_down_factor=100000
	fault lie=1 pin_khz=800000
	storm 1
	suspend_to platform
	stop_background
	expect "the clock" "$(clock_after 100)" $TOP
	tune sampling_down_factor=0
	still_governs $FLOOR $TOP
}

test_limits_hold_after_the_driver_fails_to_resume() {
	driver
	take_over sampling_down_factor=100000 skip_freqs=1200000
	fault fail_resume=1
	suspend_to platform
	limit max 1200000 $VICTIM
	expect "the clock" "$(clock_after 100)" 800000
	echo performance >$VICTIM/scaling_governor
	take_over sampling_down_factor=0
	still_governs $FLOOR 800000
}

test_files_in_use_survive_switching_and_unloading() {
	driver per_policy=1
	background sh -c "while :; do
		cat $CPUFREQ/policy*/soekris/* $TUNABLES/*
		echo 800000 >$TUNABLES/skip_freqs
		usleep 20000
	done"
	for _ in 1 2 3; do
		govern soekris
		govern ondemand
	done
	govern soekris
	exec 3<$VICTIM/soekris/usable_freqs 4>$TUNABLES/up_threshold
	govern performance
	stop_background
	rmmod cpufreq_soekris
	! read -r _ <&3 || fail "a file outlived its policy"
	! echo 50 >&4 || fail "a file outlived the module"
}

test_the_driver_can_go_and_come_back_under_the_governor() {
	driver
	govern soekris
	spin 1
	usleep 50000
	stop_background
	rmmod faulty
	tune skip_freqs=$FLOOR
	driver
	take_over
	still_governs 800000 $TOP
}

test_a_start_without_a_thread_leaves_the_old_governor() {
	local threads

	driver
	echo userspace >$VICTIM/scaling_governor
	threads=$(cat /proc/sys/kernel/threads-max)
	echo 1 >/proc/sys/kernel/threads-max
	echo soekris >$VICTIM/scaling_governor || true
	echo "$threads" >/proc/sys/kernel/threads-max
	old_governor_runs 800000
	take_over
	still_governs $FLOOR $TOP
}

# The next tick would tell of it too, so it takes a few tries to be sure.
test_a_wakeup_just_as_the_sampler_parks_is_not_lost() {
	local waker=/sys/module/late_waker/parameters late=0

	driver
	take_over
	load_module late_waker || skip "this kernel has no tracepoints"
	for _ in 1 2 3 4 5 6; do
		usleep 300000
		echo 1 >$waker/armed
		taskset -c 1 true
		usleep 300000
		expect "whether the thread has yet to wake" "$(cat $waker/armed)" N
		[ "$(clock_at $(($(cat $waker/woke_us) + 2000)) 1)" = $TOP ] || late=$((late + 1))
	done
	rmmod late_waker
	expect "rises that took over 2 ms" $late 0
}
