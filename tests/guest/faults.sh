# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Drivers and firmware that misbehave. For either kind of switching.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

test_a_failed_switch_is_retried_until_it_takes() {
	driver
	take_over resync_interval_ms=0
	expect "the idle clock" "$(clock_after 500)" $FLOOR
	fault fail=3
	spin 1
	expect "the busy clock" "$(clock_after 300)" $TOP
	expect "failed switches" "$(counter failed_switches)" 3
}

test_a_failed_fall_is_retried_after_the_sampler_has_parked() {
	driver
	spin 1
	take_over
	usleep 50000
	fault fail=$FOREVER
	stop_background
	expect "the clock while switches fail" "$(clock_after 2000)" $TOP
	fault fail=0
	expect "the clock once they work" "$(clock_after 4000)" $FLOOR
}

test_a_broken_driver_is_tried_ever_more_seldom() {
	driver
	# So that it breaks before the first fall, and not after.
	spin 1
	usleep 50000
	take_over
	fault fail=$FOREVER
	stop_background
	sleep 180
	fault calls=0
	dmesg -c >/dev/null
	for _ in 1 2 3 4 5 6 7 8 9 10; do
		spin 1
		usleep 30000
		stop_background
		sleep 12
	done
	# Each of the four other entries, once a minute.
	expect "tries in two minutes" "$(cat "$FAULTS/calls")" -le 20
	expect "lines logged" "$(dmesg | wc -l)" -le 20
	fault fail=0
	expect "the clock a minute after the repair" "$(clock_after 70000)" $FLOOR
	still_governs $FLOOR $TOP
}

test_a_frequency_that_always_fails_does_not_delay_a_rise() {
	driver
	take_over
	fault fail_khz=$FLOOR
	for _ in 1 2 3; do
		limit min 800000 $VICTIM
		usleep 500000
		limit min $FLOOR $VICTIM
		# By then the wait is many seconds. A change of limits would end it.
		expect "the idle clock" "$(clock_after 25000)" 800000
		spin 1
		expect "the busy clock" "$(clock_after 50)" $TOP
		stop_background
	done
}

test_the_highest_entry_that_works_stands_in_for_a_refused_top() {
	driver
	take_over
	expect "the idle clock" "$(clock_after 500)" $FLOOR
	fault fail_from_khz=1600000
	spin 1
	expect "the busy clock" "$(clock_after 50)" 1200000
	sleep 1
	fault fail_from_khz=0
	expect "the clock once the top works" "$(clock_after 2000)" $TOP
}

test_exchanging_one_skip_for_another_ends_a_backoff() {
	driver
	take_over skip_freqs=1600000
	expect "the idle clock" "$(clock_after 500)" $FLOOR
	fault fail=$FOREVER
	spin 1
	sleep 3
	fault fail=0
	tune skip_freqs=$FLOOR
	expect "the clock" "$(clock_after 50)" $TOP
}

needs_fast_switching() {
	[ "${FAST:-0}" = 1 ] || skip "only a fast switch does this"
}

test_a_driver_that_switches_by_the_resolved_index_is_governed() {
	needs_fast_switching
	# The core would resolve the floor to the skipped entry above it.
	driver by_index=1 inefficient_khz=$FLOOR
	take_over skip_freqs=800000
	expect "workers" "$(workers | wc -l)" 0
	still_governs $FLOOR $TOP
	limit max 1200000 $VICTIM
	still_governs $FLOOR 1200000
	expect "writes of the skipped frequency" "$(grep -c ' 800000$' $HARDWARE/log)" 0
	expect "failed switches" "$(counter failed_switches)" 0
}

test_a_fast_switch_that_falls_short_is_believed_and_tried_again() {
	needs_fast_switching
	driver
	take_over resync_interval_ms=0
	fault clip_khz=1200000
	expect "the idle clock" "$(clock_after 500)" $FLOOR
	spin 1
	expect "the clipped clock" "$(clock_after 300)" 1200000
	fault clip_khz=0
	expect "the clock once it is let go" "$(clock_after 1000)" $TOP
}

test_a_detour_that_always_fails_does_not_block_the_target() {
	driver
	fault fail_khz=1600000
	take_over
	still_governs $FLOOR $TOP
}

test_a_cap_that_fails_at_first_is_retried_soon() {
	driver
	take_over
	fault fail=$FOREVER
	# The next try is half a minute away by then.
	sleep 170
	limit max 800000 $VICTIM
	fault fail=0
	expect "the clock 2 s after the cap" "$(clock_after 2000)" -le 800000
}

test_a_switch_that_claims_success_is_found_out() {
	driver
	take_over resync_interval_ms=100
	expect "the idle clock" "$(clock_after 500)" $FLOOR
	fault ignore=1
	spin 1
	expect "the busy clock" "$(clock_after 400)" $TOP
	expect "resyncs" "$(counter resyncs)" 1
}

test_a_stuck_clock_is_forced_past_a_caching_driver() {
	driver cached=1
	fault move="1 $FLOOR"
	spin 1
	take_over resync_interval_ms=0
	expect "the clock" "$(clock_after 100)" $TOP
}

test_a_stuck_clock_is_forced_past_a_lying_get_and_a_caching_driver() {
	driver cached=1
	fault lie=1 move="1 $FLOOR"
	spin 1
	take_over
	expect "the clock" "$(clock_after 100)" $TOP
}

test_the_forced_write_outlasts_failures() {
	driver cached=1
	fault lie=1 move="1 $FLOOR" fail=3
	spin 1
	take_over
	expect "the clock" "$(clock_after 300)" $TOP
}

test_the_forced_write_waits_while_min_equals_max() {
	driver cached=1
	limit min $TOP $VICTIM
	fault lie=1 move="1 $FLOOR"
	spin 1
	watch take_over
	usleep 100000
	expect "writes outside the limits" "$(TO=1e18 writes 1 | sed "s/$TOP//g" | xargs)" ""
	limit min $FLOOR $VICTIM
	expect "the clock once there is room" "$(clock_after 100)" $TOP
}

# leaves_alone: a busy clock whose reading says nothing against it.
leaves_alone() {
	take_over resync_interval_ms=20
	spin 1
	usleep 100000
	fault calls=0
	expect "the clock" "$(clock_after 300)" $TOP
	expect "switches, and resyncs" "$(cat "$FAULTS/calls") $(counter resyncs)" "0 0"
	still_governs $FLOOR $TOP
}

test_a_get_that_rounds_is_not_drift() {
	driver
	fault get_less_khz=25000
	leaves_alone
	# There it is over 5%.
	limit max $FLOOR $VICTIM
	spin 1
	usleep 300000
	expect "resyncs at the floor" "$(counter resyncs)" 0
}

test_a_noisy_get_is_not_drift_and_hides_none() {
	driver
	fault get_noise=13
	take_over resync_interval_ms=10
	spin 1
	sleep 1
	expect "resyncs in 100 checks" "$(counter resyncs)" 0
	fault move="1 1200000"
	expect "the clock after it was moved" "$(clock_after 100)" $TOP
}

test_a_get_that_returns_0_is_not_drift() {
	driver
	fault get_zero=1
	leaves_alone
}

test_a_driver_without_get_is_governed() {
	driver has_get=0
	leaves_alone
}

test_a_get_that_is_always_wrong_is_believed_ever_less() {
	driver
	fault get_less_khz=300000
	take_over resync_interval_ms=10
	spin 1
	expect "the clock" "$(clock_after 1000)" -ge 1600000
	expect "resyncs in 100 intervals" "$(counter resyncs)" -le 12
	still_governs $FLOOR $TOP
}

test_firmware_that_moves_the_clock_once_is_corrected() {
	driver cached=1
	take_over resync_interval_ms=100
	spin 1
	usleep 100000
	fault move="1 800000"
	expect "the clock" "$(clock_after 300)" $TOP
	expect "resyncs" "$(counter resyncs)" 1
}

test_resync_can_be_turned_off() {
	driver
	take_over resync_interval_ms=0
	spin 1
	usleep 100000
	fault move="1 800000"
	expect "the clock" "$(clock_after 1200)" 800000
}

test_firmware_that_insists_is_not_fought() {
	driver
	take_over resync_interval_ms=10
	spin 1
	dmesg -c >/dev/null
	fault pin_khz=800000 move="1 800000"
	sleep 1
	expect "resyncs in 100 intervals" "$(counter resyncs)" -ge 3
	expect "resyncs in 100 intervals" "$(counter resyncs)" -le 12
	expect "lines logged" "$(dmesg | grep -c soekris)" 1
	fault pin_khz=0
	expect "the clock once it lets go" "$(clock_after 800)" $TOP
}

test_a_resync_visits_no_skipped_frequency_and_keeps_the_cap() {
	driver
	limit max 1600000 $VICTIM
	take_over resync_interval_ms=50 skip_freqs=1200000
	spin 1
	usleep 100000
	fault move="1 $FLOOR"
	watch usleep 300000
	expect "writes" "$(FROM=$((FROM - 20000)) writes 1 | sed "s/^$FLOOR //")" "800000 1600000"
}

# has_frequencies LIST: they are the usable ones, and the ends are reached.
has_frequencies() {
	take_over
	expect "usable" "$(counter usable_freqs)" "$1"
	still_governs "${1%% *}" "${1##* }"
}

test_an_unsorted_table_with_duplicates_and_holes_is_governed() {
	driver table=1200000,400000,0,2000000,800000,1200000,0,400000
	has_frequencies "400000 800000 1200000 2000000"
}

test_a_descending_table_is_governed() {
	driver table=2000000,1000000,0,500000
	has_frequencies "500000 1000000 2000000"
}

test_a_table_of_one_entry_is_written_once_at_most() {
	driver table=700000
	fault calls=0
	has_frequencies 700000
	expect "switches" "$(cat "$FAULTS/calls")" -le 1
	! echo 700000 >$TUNABLES/skip_freqs || fail "the only frequency could be skipped"
}

test_a_table_of_hundreds_is_governed() {
	driver table="$(seq 1000000 4000 2996000 | xargs | tr ' ' ,)"
	has_frequencies "$(seq 1000000 4000 2996000 | xargs)"
}

test_a_driver_without_a_table_is_governed() {
	driver has_table=0 has_get=0 table=433000,1050000
	has_frequencies "433000 500000 600000 700000 800000 900000 1000000 1050000"
	limit max 777000 $VICTIM
	echo 433000 >$TUNABLES/skip_freqs
	still_governs 500000 777000
}

# Under intel_pstate with HWP the hardware picks the clock, up to the limit it was last told.
test_a_driver_without_a_table_is_told_of_a_cap_while_idle() {
	driver has_table=0 has_get=0
	take_over
	expect "the idle clock" "$(clock_after 500)" $FLOOR
	limit max 900000 $VICTIM
	expect "the limit that it knows" "$(cat "$FAULTS/told_max_khz")" 900000
	expect "the idle clock" "$(clock_after 500)" $FLOOR
}

test_a_cap_holds_when_boost_is_toggled_under_it() {
	driver boost_khz=$TOP
	take_over
	echo 1 >$CPUFREQ/boost
	still_governs $FLOOR $TOP
	spin 1
	echo 0 >$CPUFREQ/boost
	# Linux 7.2 does not lower its limit again.
	expect "the clock without boost" "$(clock_after 50)" 1600000
	fault thermal="1 800000"
	expect "the clock under a thermal cap" "$(clock_after 50)" 800000
	read -r FROM <$HARDWARE/now
	for state in 1 0 1; do
		echo $state >$CPUFREQ/boost
		echo 80 >$TUNABLES/up_threshold
		still_governs $FLOOR 800000
	done
	expect "the highest write" "$(writes 1 | tr ' ' '\n' | sort -n | tail -n 1)" 800000
}

# As longhaul does.
test_a_driver_that_wants_a_pause_gets_it_between_any_two_switches() {
	driver delay_us=200000
	read -r FROM <$HARDWARE/now
	take_over
	expect "the idle clock" "$(clock_after 300)" $FLOOR
	spin 1
	expect "the busy clock when the pause is over" "$(clock_after 200)" $TOP
	expect "the least time between two switches, in ms" "$(awk -v from="$FROM" '
		$2 == 1 && $1 > from { if (at) print int(($1 - at) / 1000); at = $1 }' $HARDWARE/log |
		sort -n | head -n 1)" -ge 200
	limit max 1600000 $VICTIM
	limit max 800000 $VICTIM
	expect "the clock after two caps in a row" "$(clock_after 0)" 800000
}
