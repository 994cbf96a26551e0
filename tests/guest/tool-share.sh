# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016 # for jq, and for inner shells
# "compare" beside other writers, and when it is cut short. On the R7800's two policies.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

REPORT=/tmp/soekrisctl-compare.txt

# comparing ARGUMENT...: in the background, until "ended".
comparing() {
	soekrisctl compare "$@" >/tmp/report 2>/tmp/progress &
	COMPARE=$!
}

# ended EXIT_CODE: its output is then the last output.
ended() {
	local status=0

	wait "$COMPARE" || status=$?
	mv /tmp/report /tmp/out
	mv /tmp/progress /tmp/err
	cat /tmp/out /tmp/err
	expect "the comparison's exit code" $status "$1"
}

# once FILE VALUE: wait for that, and for the rest of the setup's writes.
once() {
	local now=''

	until [ "$now" = "$2" ]; do
		kill -0 "$COMPARE"
		usleep 20000
		read -r now <"$1"
	done
	usleep 100000
}

# within SECONDS COMMAND...
within() {
	local seconds=$1

	shift
	watch "$@"
	expect "the milliseconds" $(((TO - FROM) / 1000)) -lt $((seconds * 1000))
}

test_a_cap_that_is_set_meanwhile_holds() {
	local mode

	put /etc/soekris.conf max_freq=1.4GHz
	for mode in --live=6s --json; do
		limit max 1725000
		comparing $mode
		sleep 2
		limit max 800000
		forget_clocks
		ended 7
		complains "something else set policy0's scaling_max_freq"
		says "cut.short.*policy0's scaling_max_freq"
		expect "switches above the cap" "$(writes 0 | tr ' ' '\n' | awk '$1 > 800000')" ""
		expect "the ceilings" "$(every scaling_max_freq)" "800000 1725000"
		expect "the governors" "$(every scaling_governor)" "performance performance"
	done
}

test_a_floor_holds_though_its_writer_does_not_truncate() {
	put /etc/soekris.conf min_freq=600MHz
	comparing --live 20s
	sleep 2
	echo 1000000 1<>$POLICY/scaling_min_freq
	ended 7
	expect "the floors" "$(every scaling_min_freq)" "1000000 384000"
}

test_a_governor_holds_though_it_is_the_one_being_tried() {
	govern ondemand
	comparing --live 30s
	once $POLICY/scaling_governor performance
	echo performance >$POLICY/scaling_governor
	ended 7
	expect "the governors" "$(every scaling_governor)" "performance ondemand"
}

test_a_tunable_that_is_set_meanwhile_holds() {
	ctl 0 enable
	comparing --live 20s
	sleep 2
	echo 600000 >$TUNABLES/skip_freqs
	ended 7
	expect "the skips" "$(cat $TUNABLES/skip_freqs)" 600000
}

test_the_guard_keeps_a_cap_that_was_set_meanwhile() {
	put /etc/soekris.conf max_freq=1.4GHz
	comparing --live 10m
	sleep 3
	limit max 800000
	kill -KILL $COMPARE
	sleep 1
	expect "the ceilings" "$(every scaling_max_freq)" "800000 1725000"
	expect "the files in /run" "$(ls /run)" ""
}

test_enable_and_disable_end_a_comparison_which_reports() {
	govern ondemand
	comparing --live 24s
	sleep 7
	within 2 ctl 0 enable --max 1GHz
	ended 7
	says "^2 rounds in "
	says "^  mean clock( +[0-9]+ MHz){4}$"
	says "cut short: ended by enable or disable"
	says "^Verdict: +none"
	expect "the policies" "$(every scaling_governor) $(every scaling_max_freq)" \
		"soekris soekris 1000000 1000000"
	comparing -- sh -c 'trap "" TERM; sleep 777'
	sleep 2
	within 2 ctl 0 disable
	ended 7
	expect "the policies" "$(every scaling_governor) $(every scaling_max_freq)" \
		"ondemand ondemand 1725000 1725000"
}

test_enable_ends_doctor() {
	soekrisctl doctor >/tmp/report 2>/tmp/progress &
	COMPARE=$!
	until [ -e /run/soekrisctl.undo ]; do usleep 5000; done
	within 2 ctl 0 enable
	ended 7
	complains "ended by enable or disable"
}

test_only_a_reload_that_changes_something_ends_a_comparison() {
	local reload="enable --service --config /etc/uci" on

	govern ondemand
	for on in 0 1; do
		put /etc/uci "config soekris" "option enabled $on" "option max_freq 1.5GHz" \
			"list skip_freqs 384MHz" "option up_threshold 70"
		# shellcheck disable=SC2086 # several words
		set -- $reload
		ctl 0 "$@"
		comparing --live 10m --config /etc/uci
		sleep 2
		within 1 ctl 0 "$@"
		complains "nothing has changed"
		sleep 1
		kill -0 $COMPARE
		sed -i 's/enabled 0/enabled 1/; /max_freq/d' /etc/uci
		within 2 ctl 0 "$@"
		ended 7
		expect "the policies" "$(every scaling_governor) $(every scaling_max_freq)" \
			"soekris soekris 1725000 1725000"
	done
}

test_nothing_waits_long_for_the_lock() {
	comparing --live 10m
	sleep 2
	within 1 ctl 0 status
	within 6 ctl 7 doctor
	complains "another soekrisctl is still running"
	kill -STOP $COMPARE
	within 6 ctl 7 enable
	kill -CONT $COMPARE
	ended 7
}

test_a_reader_that_has_stopped_holds_up_neither_enable_nor_a_signal() {
	mkfifo /etc/pipe
	exec 3<>/etc/pipe
	background sh -c 'exec cat /dev/zero >/etc/pipe'
	usleep 200000
	soekrisctl compare --live 10m >&3 2>&3 &
	sleep 4
	within 3 ctl 0 enable
	usleep 500000
	grep "cut short" $REPORT
	kill $!
	soekrisctl compare --live 10m >&3 2>&3 &
	sleep 4
	kill $!
	sleep 4
	expect "what still runs" "$(pidof soekrisctl)" ""
	grep "cut short" $REPORT
}

test_an_interrupted_comparison_prints_what_it_has() {
	comparing --json
	sleep 12
	kill -INT $COMPARE
	ended 130
	json_has interrupted_bursts_keep_their_finished_loads '.cut_short == "interrupted" and
		([.results[] | select(.governor == "performance")] | length) == 3 and
		all(.results[]; .governor != "powersave" and .seconds > 1)'
	govern ondemand
	comparing --live 12s --json
	sleep 10
	kill -TERM $COMPARE
	ended 143
	json_has six_rounds_are_enough_for_a_verdict '.rounds == 6 and .choice != null and
		all(.setups[]; .slices.mean_clock_khz | length == 6)'
}

test_a_dropped_connection_leaves_the_report_in_the_file_that_was_named() {
	put /etc/precious untouched
	mkfifo /etc/pipe
	cat /etc/pipe >/tmp/err &
	soekrisctl compare --live 20s >/etc/pipe 2>&1 &
	sleep 6
	complains "will also be in $REPORT"
	ln -s /etc/precious $REPORT
	# shellcheck disable=SC2046 # one process
	kill $(pidof cat)
	kill -HUP $!
	wait
	cp $REPORT /tmp/out
	says "^  mean clock +[0-9]+ MHz +1725 MHz"
	expect "a symlink's target" "$(cat /etc/precious)" untouched
}

test_an_old_setup_that_is_performance_has_no_column_of_its_own() {
	ctl 0 enable --min 600MHz
	ctl 0 compare --live 5s
	says "^ +soekris +performance +spread$"
	says "same as performance, the kernel's default at boot"
	ctl 0 disable
	limit max 1400000
	ctl 0 enable --max none
	ctl 0 compare --live 5s
	says "^ +soekris +performance +old +spread$"
}

test_the_bursts_include_a_job_that_crosses_cpus() {
	put /etc/soekris.conf skip_freqs=800MHz
	ctl 0 compare --json
	json_has the_job_visits_both_cpus '[.results[] | select(.cpus_crossed == 2)] |
		map(.governor) == ["performance", "soekris", "powersave"][:length] and length >= 2 and
		.[0].mean_clock_khz == 1725000 and all(.speed_percent > 50 and .latency_ms > 25)'
}

test_frames_of_an_unknown_protocol_are_not_dropped_packets() {
	local counter=/sys/class/net/nic0/statistics/rx_dropped before

	before=$(cat $counter)
	# IEEE 1905, which mesh routers send.
	echo $((0x893a)) >$NIC_PARAMETERS/protocol
	background packets 1 1 2:6000
	ctl 0 compare --live 5s
	expect "the frames that nothing took" $(($(cat $counter) - before)) -gt 100
	says "^  dropped packets( +0)+$"
}

test_what_a_command_leaves_behind_is_ended_after_each_run() {
	ctl 0 compare -- sh -c '! pidof sleep || exit; sleep 777 & setsid sh -c "sleep 777 &"'
	expect "what is left" "$(pidof sleep)" ""
}

test_a_command_does_not_outlive_sigkill() {
	comparing -- sh -c 'trap "" TERM; setsid sleep 777 & sleep 777'
	sleep 3
	expect "what runs" "$(pidof sleep | wc -w)" 2
	kill -KILL $COMPARE
	sleep 2
	expect "what is left" "$(pidof sleep soekrisctl)" ""
}

teardown() {
	local pid

	# What a test that failed has left.
	for pid in $(pidof soekrisctl sleep); do kill -KILL "$pid"; done
	echo $((0x800)) >$NIC_PARAMETERS/protocol
	rm -f $REPORT
	forget_files
}
