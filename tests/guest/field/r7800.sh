# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Field reports from the Netgear R7800, whose packets pass through SQM.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

start_under_sqm() {
	sqm_up
	start "$@"
}

teardown() {
	sqm_down
}

# An owner left out 384 MHz for the sake of latency under SQM.
test_surges_from_silence_under_sqm_wait_2_ms_at_most() {
	local packets drops p99_us

	stay_on 0
	start_under_sqm skip_freqs=384000
	sleep 1
	watch packets 1 3 0:800 70:200
	read -r packets drops _ p99_us <$NIC/run
	expect "the clock before" "$(clock_at $((FROM + 299000)) 1)" 600000
	expect "packets shaped" "$(shaped_packets)" "$packets"
	expect "packets lost" "$drops" 0
	expect "µs that 99% of them wait" "$p99_us" -le 2000
	expect "visits to 384 MHz" "$(writes 1 | grep -cw 384000)" 0
}

# openwrt/openwrt 11173, 11032 and 4464: it crashes during switches.
alternate() {
	watch packets 1 1500 0:1 100:1
	FROM=$((FROM + 290000))
	expect "the first switch" "$(writes 1 | cut -d' ' -f1)" "$(highest 1)"
	expect "switches in 3000 alternations" "$(writes 1 | wc -w)" -le 12
}

# held_us RISES: the longest stay at the top after one of the first so many.
held_us() {
	awk -v from="$FROM" -v to="$TO" -v top="$(highest 1)" -v rises="$1" '
		function leave(time) { if (rose && time - rose > most) most = time - rose }
		$2 == 1 && $1 >= from && $1 <= to { leave($1); rose = $3 == top && rises-- > 0 ? $1 : 0 }
		END { leave(to); print most + 0 }' $HARDWARE/log
}

test_load_that_alternates_each_sample_gives_one_rise_and_a_fixed_hold() {
	start_under_sqm sampling_down_factor=20
	alternate
	expect "µs at the top" "$(held_us 1)" -ge 20000
}

# Some of these gaps are as long as a sleep, and a fall has to fail before the governor holds.
test_load_that_alternates_each_sample_is_held_after_one_fall_at_most() {
	start_under_sqm
	alternate
	expect "µs at the top" "$(held_us 2)" -ge 64000
}

test_an_unchanged_target_makes_no_driver_call() {
	start
	usleep 100000
	spin 1
	usleep 100000
	read -r FROM <$HARDWARE/now
	limit min 600000 $CPUFREQ/policy1
	echo 800000 >$TUNABLES/skip_freqs
	sleep 1
	expect "switches" "$(writes 1)" ""
}

# softirqs_reach_max PERCENT UP_THRESHOLD: without SQM, whose tasklet wakes ksoftirqd more often.
softirqs_reach_max() {
	local before

	stay_on 0
	start up_threshold="$2"
	limit min 1400000 $CPUFREQ/policy1
	before=$(ksoftirqd_runs 1)
	watch packets 1 1 "$1:2000"
	# Of these 4000 softirqs, the kernel hands it the few that a tick or a wakeup cuts short.
	expect "ksoftirqd's runs" "$(ksoftirqd_runs 1)" -le $((before + 40))
	expect "the clock before" "$(clock_at $((FROM + 290000)) 1)" 1400000
	expect "the clock under it" "$(clock_at_end 1)" "$(highest 1)"
}

# coolsnowwolf/lede 7646, at its hardest: not even ksoftirqd wakes to give the load away.
test_softirq_load_is_seen_while_ksoftirqd_sleeps() {
	softirqs_reach_max 70 80
}

# So light that those few runs of ksoftirqd cannot saturate the CPU either.
test_light_softirq_load_counts_towards_the_threshold() {
	softirqs_reach_max 30 25
}

# The kernel's idle time runs on in such a softirq, and then steps back.
test_softirqs_of_many_periods_never_read_as_idle() {
	start_under_sqm
	watch packets 1 1 120:1500
	FROM=$((TO - 400000))
	expect "the clock" "$(clock_at_end 1)" "$(highest 1)"
	expect "switches" "$(writes 1)" ""
}

# raspberrypi/firmware 1469
test_a_clock_lowered_by_firmware_is_counted_and_reprogrammed() {
	start resync_interval_ms=200
	usleep 100000
	spin 1
	usleep 100000
	move_clock 1 600000
	expect "the clock" "$(idle_clock 1)" "$(highest 1)"
	expect "resyncs" "$(cat $CPUFREQ/policy1/soekris/resyncs)" 1
}

# avafinger/bpi-m64-firmware 6
test_an_idle_box_has_no_thread_in_d_state() {
	start
	sleep 600
	expect "the workers' states" "$(workers | awk '{ print $3 }' | xargs)" "S S"
	expect "the load average" "$(cut -c 1-3 /proc/loadavg)" 0.0
}
