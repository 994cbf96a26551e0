# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For a board that the module knows by its device tree: $NAME, which skips $SKIPS.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

PARAMETERS=/sys/module/cpufreq_soekris/parameters

lowest_other() {
	frequencies 0 | grep -vxF "$(echo "${SKIPS:?}" | tr ' ' '\n')" | head -n 1
}

logged() {
	dmesg | grep -c "cpufreq_soekris: known board (${NAME:?})"
}

test_the_echo_alone_gets_the_boards_skips_and_logs_one_line() {
	echo >$HARDWARE/log
	govern soekris
	expect "the board and its skips" "$(cat $PARAMETERS/board $TUNABLES/skip_freqs | xargs)" \
		"$NAME $SKIPS"
	expect "the idle clock" "$(idle_clock)" "$(lowest_other)"
	expect "the lowest write" "$(cut -d' ' -f3 $HARDWARE/log | sort -n | head -n 1)" \
		"$(lowest_other)"
	govern performance
	govern soekris
	expect "lines logged" "$(logged)" 1
}

test_the_skips_follow_a_driver_that_comes_later() {
	rmmod cpufreq-dt
	load_module cpufreq_soekris
	load_module cpufreq-dt
	expect "the skips" "$(cat $PARAMETERS/skip_freqs)" "$SKIPS"
}

test_the_owners_list_wins_even_if_it_is_empty() {
	start skip_freqs=
	expect "the idle clock" "$(idle_clock)" "$(lowest)"
	expect "lines logged" "$(logged)" 0
	govern performance
	rmmod cpufreq_soekris

	start
	highest >$TUNABLES/skip_freqs
	govern performance
	govern soekris
	expect "the skips" "$(cat $TUNABLES/skip_freqs)" "$(highest)"
}

test_the_hold_fits_the_board() {
	local loops

	loops=$(bursts calibrate)
	start skip_freqs=
	watch taskset -c 0 bursts "$loops" 40 5000 100000
	if [ "$NAME" = ipq806x ]; then
		expect "switches in 4.5 s" "$(writes 0 | wc -w)" -le 22
		expect "switches in 4.5 s" "$(writes 0 | wc -w)" -ge 8
	elif [ "$NAME" = "Armada 3720" ]; then
		# Each rise from its floor takes 20 ms or more.
		expect "switches in 4.5 s" "$(writes 0 | wc -w)" -le 20
	else
		expect "switches in 4.5 s" "$(writes 0 | wc -w)" -ge 70
	fi
}
