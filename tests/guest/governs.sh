# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The governor's behaviour, on any kernel and any board with three frequencies or more.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

second_lowest() {
	frequencies 0 | sed -n 2p
}

# Watch md5sum on CPU 0 from before its start. Nothing else wakes once the clock has had time to settle.
busy_after_idle() {
	local settle=${SETTLE_US:-500000}

	background taskset -c 0 sh -c "usleep $((settle + 100000)); exec md5sum /dev/zero"
	watch usleep $((settle + 500000))
	FROM=$((FROM + settle))
}

test_md5sum_takes_the_floor_to_max_in_one_switch() {
	start
	busy_after_idle
	expect "the clock before the load" "$(clock_at "$FROM")" "$(lowest)"
	# The shell's own wakeup may earn a jump and a fall first.
	expect "the last rise" "$(echo "$(lowest) $(writes 0)" | awk '{ print $(NF - 1), $NF }')" \
		"$(lowest) $(highest)"
}

test_idle_falls_to_the_floor_and_stops_the_sampler() {
	local before own with daemon

	# Debian's 7.2 has a thread that wakes six times a second, on any CPU. Both counts need it.
	! daemon=$(pidof kdamond.0) || taskset -cp 0 "$daemon" >/dev/null
	before=$(interrupts 0)
	sleep 5
	own=$(($(interrupts 0) - before))

	start
	spin 0
	usleep 200000
	stop_background
	expect "the clock after the load" "$(idle_clock)" "$(lowest)"

	before=$(interrupts 0)
	watch sleep 5
	with=$(($(interrupts 0) - before))
	expect "the clock 5 s later" "$(clock_at_end)" "$(lowest)"
	# Each wakeup calls the hook, and so does a tick that never stops. That earns two looks.
	# A running sampler would add 5000, or one a tick. Counting is load, and adds some.
	expect "interrupts in 5 idle seconds" "$with" -le $((3 * own + 200))
}

test_a_skipped_frequency_is_never_programmed() {
	local skipped

	skipped=$(lowest)
	echo >$HARDWARE/log
	start skip_freqs="$skipped"
	expect "the floor" "$(idle_clock)" "$(second_lowest)"
	spin 0
	usleep 100000
	limit max "$(second_lowest)"
	limit max "$(highest)"
	stop_background
	limit min "$(highest)"
	limit min "$skipped"
	expect "the floor" "$(idle_clock)" "$(second_lowest)"
	govern performance
	govern soekris
	packets 0 1 70:200
	idle_clock
	expect "writes of the skipped frequency" "$(grep -c " $skipped\$" $HARDWARE/log)" 0
}

test_the_top_frequency_can_be_skipped() {
	start skip_freqs="$(highest)"
	busy_after_idle
	expect "the clock under load" "$(clock_at_end)" "$(frequencies 0 | tail -n 2 | head -n 1)"
}

test_packet_load_with_no_task_reaches_max() {
	start
	# The packets' own lead-in is shorter than a hold of 30 slow ticks.
	[ -z "${SETTLE_US:-}" ] || usleep "$SETTLE_US"
	watch packets 0 1 85:1500
	expect "the clock before the packets" "$(clock_at $((FROM + 290000)))" "$(lowest)"
	FROM=$((FROM + 290000))
	expect "the first switch under them" "$(writes 0 | cut -d' ' -f1)" "$(highest)"
	# With coarse timers the packets arrive at a tick, and are done before the next sample.
	grep -q highres=off /proc/cmdline || expect "the last" "$(clock_at_end)" "$(highest)"
}

test_io_is_busy_counts_waiting_as_load() {
	modprobe disk
	start
	background taskset -c 0 sh -c 'while :; do echo 5000; done >/sys/kernel/debug/disk'
	expect "the clock while waiting" "$(idle_clock)" "$(lowest)"
	echo 1 >$TUNABLES/io_is_busy
	expect "the clock when waiting counts" "$(idle_clock)" "$(highest)"
	stop_background
	expect "the clock afterwards" "$(idle_clock)" "$(lowest)"
}

test_a_clock_left_low_by_firmware_is_corrected_at_start() {
	load_module cpufreq_soekris resync_interval_ms=0
	# cpufreq-dt would otherwise ask the clock, and learn the truth.
	[ ! -e $HARDWARE/lie ] || echo 1 >$HARDWARE/lie
	spin 0
	move_clock 0 "$(lowest)"
	expect "the clock under performance" "$(idle_clock)" "$(lowest)"

	read -r FROM <$HARDWARE/now
	echo soekris >$POLICY/scaling_governor
	sleep 1
	expect "the clock 200 ms after selecting" "$(clock_at $((FROM + 200000)))" "$(highest)"
}

test_a_cap_applies_at_once_while_idle() {
	local cap

	# With so long a period, no sample comes to the rescue.
	cap=$(second_lowest)
	start sampling_rate=1000000
	limit min "$(highest)"
	expect "the idle clock on a raised floor" "$(idle_clock)" "$(highest)"
	read -r FROM <$HARDWARE/now
	limit max "$cap"
	expect "the clock 20 ms after the cap" "$(clock_at $((FROM + 20000)))" "$cap"
}

test_limits_win_over_skips() {
	start skip_freqs="$(lowest)"
	spin 0
	limit max "$(lowest)"
	expect "the clock under the cap" "$(idle_clock)" "$(lowest)"
	limit max "$(highest)"
	expect "the clock without it" "$(idle_clock)" "$(highest)"
}

test_switching_away_and_unloading_leave_nothing() {
	start
	spin 0
	usleep 100000
	govern performance
	stop_background
	expect "per-policy directories" "$(find $CPUFREQ/policy* -name soekris)" ""
	expect_no_timers
	expect "threads" "$(workers | wc -l)" 0
	rmmod cpufreq_soekris
	expect "files" "$(find $CPUFREQ /sys/module -name '*soekris*')" ""
	watch sleep 3
	expect "switches afterwards" "$(writes 0)" ""
	expect "the clock" "$(clock_at_end)" "$(highest)"
}

teardown() {
	[ ! -e $HARDWARE/lie ] || echo 0 >$HARDWARE/lie
}
