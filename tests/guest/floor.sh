# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For the RK3568, which runs 408 to 1416 MHz at one voltage, and three higher clocks at more.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# rests_at WHEN KHZ
rests_at() {
	expect "the idle clock $1" "$(idle_clock)" "$2"
	expect "floor_freq $1" "$(cat $POLICY/soekris/floor_freq)" "$2"
}

test_the_floor_is_the_fastest_entry_of_the_lowest_voltage() {
	start
	rests_at "by default" 1416000
	expect "usable" "$(cat $POLICY/soekris/usable_freqs)" "$(frequencies | xargs)"
	expect "their voltages" "$(cat $POLICY/soekris/usable_microvolts)" \
		"900000 900000 900000 900000 900000 975000 1050000 1150000"
}

test_no_load_leads_below_the_floor() {
	local percent

	start
	for percent in 5 20 40; do
		packets 1 1 $percent:400
	done
	expect "the lowest clock" "$(writes | tr ' ' '\n' | sort -n | head -n 1)" 1416000
}

test_limits_and_skips_decide_what_the_floor_can_be() {
	start skip_freqs=1416000
	rests_at "with that entry skipped" 1104000
	limit max 816000
	rests_at "under a cap" 816000
	limit max 1992000
	limit min 1608000
	rests_at "with a higher minimum" 1608000
}

test_from_a_slowdown_of_20_the_floor_is_the_lowest_entry() {
	start max_slowdown=19
	rests_at "at 19" 1416000
	echo 20 >$TUNABLES/max_slowdown
	rests_at "at 20" 408000
	echo 5 >$TUNABLES/max_slowdown
	rests_at "back at 5" 1416000
}
