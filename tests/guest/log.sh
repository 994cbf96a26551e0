# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The latest switches, the time at the top, and the stream of samples.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

SWITCHES=/sys/kernel/debug/soekris/switches
TALLY=/sys/kernel/debug/soekris/time_at_top
SAMPLES=/sys/kernel/debug/soekris/samples

# Each of CPU 1's, as "FROM TO CAUSE NAME".
switches() {
	awk '$2 == 1 && NF == 9 { print $4, $5, $7, $9 }' $SWITCHES
}

# spin_as NAME: it names itself before it wakes.
spin_as() {
	# shellcheck disable=SC2016 # the inner shell expands it
	background taskset -c 1 sh -c 'printf "$0" >/proc/self/comm; read -r -t 0.6 _ <>/tmp/never
		while :; do :; done' "$1"
}

setup() {
	[ -e /tmp/never ] || mkfifo /tmp/never
	driver
	take_over
	usleep 300000
}

test_each_switch_is_logged_with_its_cause() {
	setup
	expect "the first ones" "$(switches | head -n 3 | xargs)" \
		"$TOP 1600000 start - 1600000 $TOP start - $TOP $FLOOR fall -"
	spin_as hog
	sleep 1
	expect "the rise" "$(switches | tail -n 1)" "$FLOOR $TOP task hog"
	limit max 1600000 $VICTIM
	tune skip_freqs=1600000
	usleep 20000
	expect "the last ones" "$(switches | grep -v task | tail -n 2 | xargs)" \
		"$TOP 1600000 limits - 1600000 1200000 tunables -"
}

# tallied CAUSE NAME: the seconds for which that has kept CPU 1 at the top, rounded.
tallied() {
	awk -v cause="$*" '$3 " " $4 == cause { us = $2 } END { print int(us / 1000000 + 0.5) }' $TALLY
}

test_a_program_that_a_shell_becomes_gets_the_time() {
	setup
	# shellcheck disable=SC2016 # the inner shell expands it
	background taskset -c 1 sh -c 'for i in $(seq 30); do :; done; exec md5sum /dev/zero'
	sleep 2
	expect "its seconds" "$(tallied task md5sum)" 2
}

test_the_tally_keeps_a_minute_and_many_brief_tasks_do_not_push_a_long_one_out() {
	local name

	setup
	spin_as long
	usleep 2600000
	for name in $(seq 20); do
		stop_background
		spin_as "brief$name"
		usleep 700000
	done
	stop_background
	sleep 43
	expect "its seconds, 57 s after it" "$(tallied task long)" 2
	sleep 7
	expect "its seconds, 64 s after it" "$(tallied task long)" 0
	sleep 14
	expect "all that is left" "$(awk '{ print $1, int($3 / 3000000), $4 }' $TALLY)" "policy 20 0"
}

test_limits_that_leave_only_the_top_are_its_cause() {
	setup
	limit min $TOP $VICTIM
	sleep 3
	limit min 0 $VICTIM
	sleep 1
	expect "their seconds" "$(tallied limits -)" 3
}

test_a_clock_that_cannot_fall_is_at_the_top() {
	setup
	spin 1
	usleep 200000
	fault fail=$FOREVER
	stop_background
	sleep 3
	expect "seconds at the top" "$(awk '$1 == "policy" { print int($4 / 1000000) }' $TALLY)" 3
}

test_a_hold_that_another_cpu_renews_is_not_put_down_to_a_task_that_has_ended() {
	driver cluster=2
	tune sampling_down_factor=20
	govern soekris
	spin 0
	taskset -c 1 bursts 20000 1 5000 0 >/dev/null
	sleep 3
	expect "the brief task's seconds" "$(tallied task bursts)" 0
	expect "the lasting one's" "$(tallied task md5sum)" -ge 3
}

test_a_tasks_name_cannot_forge_a_line() {
	setup
	spin_as 'a\n1 \\\033\303'
	sleep 1
	expect "the rise" "$(switches | tail -n 1)" "$FLOOR $TOP task a\\x0a1\\x20\\x5c\\x1b\\xc3"
}

test_only_root_reads_names_and_samples() {
	setup
	spin_as secret
	sleep 1
	echo 'nobody:x:99:99::/:/bin/sh' >/etc/passwd
	chmod 755 /sys/kernel/debug
	su nobody -c "cat $SWITCHES $TALLY" >/tmp/seen
	grep -q '^for .* task -$' /tmp/seen
	grep -q ' task 0 -$' /tmp/seen
	expect "names" "$(grep -c secret /tmp/seen)" 0
	! su nobody -c "cat $SAMPLES" || fail "anyone can record"
}

test_the_log_keeps_the_latest_and_answers_while_a_switch_blocks() {
	setup
	for _ in $(seq 140); do
		limit min 800000 $VICTIM
		limit min 0 $VICTIM
	done
	fault block_ms=5000
	spin 1
	usleep 100000
	watch sh -c "cat $TALLY >/dev/null; cp $SWITCHES /tmp/seen"
	expect "µs to read it" $((TO - FROM)) -le 1000000
	expect "lines" "$(wc -l </tmp/seen)" 257
	expect "lines of the start" "$(grep -c start /tmp/seen)" 0
	sed 1d /tmp/seen | sort -cn
}

test_another_policys_worker_is_not_taken_for_a_task() {
	local worker

	driver
	govern soekris
	worker=$(workers | awk '$2 == "(soekris:1)" { print $1 }')
	taskset -cp 0 "$worker" >/dev/null
	exec 3<$SAMPLES
	taskset -c 1 bursts 20000 40 3000 100000 >/dev/null
	expect "its rises" "$(counter jumps)" -ge 30
	govern performance
	expect "CPU 0's samples that name it" \
		"$(awk -v pid="$worker" '$1 == "sample" && $2 == 0 && $9 == pid' <&3 | wc -l)" 0
}

# sample_bursts READER: run it ten times a second under a fixed load, then print what it left.
sample_bursts() {
	take_over sampling_rate=200
	background taskset -c 1 bursts 100 24000 100 100
	while kill -0 $! 2>/dev/null; do
		"$1"
		usleep 100000
	done
	echo performance >$VICTIM/scaling_governor
	cat
}

test_samples_that_do_not_fit_are_counted() {
	local all kept counted

	driver
	exec 3<$SAMPLES
	! cat $SAMPLES || fail "there can be two readers"
	sample_bursts cat <&3 >/tmp/all
	sample_bursts true <&3 >/tmp/seen
	expect "losses of a reader that keeps up" "$(grep -c '^lost ' /tmp/all)" 0
	all=$(grep -c '^sample 1 ' /tmp/all)
	kept=$(grep -c '^sample 1 ' /tmp/seen)
	counted=$((kept + $(sed -n 's/^lost //p' /tmp/seen)))
	expect "samples kept" "$kept" -ge 1000
	expect "samples kept" "$kept" -le $((all / 2))
	expect "samples, with those lost" $counted -ge $((all * 9 / 10))
	expect "samples, with those lost" $counted -le $((all * 11 / 10))
	expect "cut lines" "$(awk '$1 == "sample" && NF != 22' /tmp/all /tmp/seen)" ""
}
