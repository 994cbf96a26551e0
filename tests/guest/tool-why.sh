# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# "why" and "record", on the R7800's two policies.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

DEBUG=/sys/kernel/debug/soekris

# busy_as NAME: keep CPU 1 busy under that name, which is printf's format. It takes the name
# and then sleeps, so that the clock rises for it and not for what started it.
busy_as() {
	[ -e /tmp/never ] || mkfifo /tmp/never
	# shellcheck disable=SC2016 # the inner shell's
	background taskset -c 1 sh -c 'printf "$0" >/proc/self/comm; read -r -t 0.2 _ <>/tmp/never
		while :; do :; done' "$1"
	usleep 200000
}

test_why_names_the_task_that_holds_the_clock_up() {
	stay_on 0
	start
	sleep 61
	busy_as ffmpeg
	sleep 3
	stop_background
	sleep 27
	ctl 0 why
	says "^ +(29|30)\.[0-9]{3} s +1 +384 +1725 +[0-9]+ us  task "
	says " task ffmpeg \([0-9]+\)$"
	says "^ +2[67]\.[0-9]{3} s +1 +1725 +[0-9]+ +[0-9]+ us  fall$"
	says "^policy1: at the top [56]% of the last minute, mostly for ffmpeg\.$"
}

test_load_that_takes_over_at_the_top_has_its_share_and_is_no_switch() {
	stay_on 0
	start
	busy_as first
	sleep 1
	stop_background
	busy_as second
	sleep 2
	ctl 0 why --json
	json_has why_json_has_each_causes_share '
		all(.switches[]; .from_khz != .to_khz) and
		(.policies[1].causes | .[0].task == "second" and .[1].task == "first" and
		 (.[0].percent / .[1].percent - 2 | fabs) < 0.2)'
}

test_why_names_a_lasting_load_whose_rise_has_left_the_ring() {
	stay_on 0
	start
	busy_as lasting
	bursts "$(bursts calibrate)" 200 2000 100000 >/dev/null
	expect "its lines in the ring" "$(grep -c lasting $DEBUG/switches)" 0
	ctl 0 why
	says "^policy1: at the top (9[0-9]|100)% of the last .*, mostly for lasting\.$"
}

# Packets that never fill the CPU need the top too, though it is a task that raises the clock.
test_steady_packets_are_not_blamed_on_a_task_that_runs_now_and_then() {
	stay_on 0
	start
	background taskset -c 1 bursts -p "$(bursts calibrate)" 20 5000 500000
	packets 1 1 60:5000
	ctl 0 why
	says "^policy1: at the top [89][0-9]% of the last .*, mostly for packets\.$"
	expect "ms put down to the task, which has had 55" \
		"$(awk '$1 == "policy" { ours = $2 } ours && $4 == "bursts" { us = $2 } END { print int(us / 1000) }' \
			$DEBUG/time_at_top)" -le 150
}

test_why_names_packet_load() {
	stay_on 0
	start
	packets 1 1 90:1000
	ctl 0 why --json
	json_has why_json_has_each_switch_and_a_summary '
		(.policies[1] | (.mostly | .cause == "packets" and .task == null) and
		 .top_khz == 1725000 and .top_percent > 50 and .seconds < 3) and
		any(.switches[]; .cause == "packets" and .cpu == 1 and .policy == 1 and
		    .to_khz == 1725000 and .pid == null and .took_us > 0 and .seconds_ago > 0.5) and
		.switches[0].cause == "start"'
}

test_why_leaves_out_the_jump_that_it_causes() {
	local rises

	stay_on 0
	start
	# As at a prompt: no other program wakes first.
	mkfifo /etc/keyboard
	# shellcheck disable=SC3045 # BusyBox has it
	read -rt 70 _ <>/etc/keyboard || true
	soekrisctl why >/tmp/out
	rises=$(awk '$1 == "now" { now = $2 } $7 == "task" && $1 > now - 1000000' $DEBUG/switches)
	expect "the jumps that the module saw" "$rises" != ""
	says "^policy0: never at the top in the last minute"
	omits "^ +0\.[0-9]+ s +0 "
}

test_a_tasks_name_stays_text() {
	stay_on 0
	start
	busy_as 'a "\033[2J\n\\\377'
	usleep 1500000
	ctl 0 why
	says 'task a "\?\[2J\?\\\? \([0-9]+\)$'
	says 'mostly for a "\?\[2J\?\\\?\.$'
	ctl 0 why --json
	json_has a_tasks_name_stays_a_json_string '.policies[1].mostly.task == "a \"\u001b[2J\n\\\ufffd"'
}

test_why_and_record_say_what_they_lack() {
	local command

	for command in why "record /etc/out"; do
		# shellcheck disable=SC2086 # two words
		set -- $command
		ctl 5 "$@"
		one_sentence "not loaded; 'soekrisctl enable'"
		start
		AS=nobody ctl 3 "$@"
		one_sentence "as root"
		cover /sys/kernel/debug
		ctl 7 "$@"
		one_sentence "mount -t debugfs"
		umount /sys/kernel/debug
		sed -i /debug/d /tmp/mounts
		govern performance
		rmmod cpufreq_soekris
	done
	modprobe cpufreq_soekris
	ctl 0 why
	says "^policy1: runs performance"
	ctl 5 record /etc/out
	one_sentence "not in use"
	expect "what was written" "$(ls /etc)" passwd
}

# is_whole FILE: its last line counts the module's lines.
is_whole() {
	expect "the last line" "$(tail -n 1 "$1")" \
		"end $(grep -cvE '^(soekris-recording|module|board|policy|tunable|end) ' "$1")"
}

test_a_recording_has_the_table_the_tunables_and_no_names() {
	start up_threshold=70 skip_freqs=384000,800000
	board_is qcom,ipq8064
	busy_as private
	watch ctl 0 record --duration 1s /etc/out
	expect "tenths of a second" $(((TO - FROM + 50000) / 100000)) -le 12
	put /tmp/wanted "soekris-recording 2" "module $(cat /sys/module/cpufreq_soekris/version)" \
		"board ipq806x" "policy 0 cpus 0 latency_ns 100000 table $(frequencies | xargs)" \
		"policy 1 cpus 1 latency_ns 100000 table $(frequencies | xargs)"
	head -n 5 /etc/out | diff /tmp/wanted -
	grep -x "tunable skip_freqs 384000 800000" /etc/out
	grep -x "tunable up_threshold 70" /etc/out
	expect "the busy CPU's samples" "$(grep -c '^sample 1 ' /etc/out)" -ge 50
	expect "lines with a name, or of a loss" "$(grep -E 'private|^lost' /etc/out)" ""
	is_whole /etc/out
	omits lost
}

test_a_recording_lasts_ten_seconds_and_may_go_to_a_pipe() {
	start
	watch ctl 0 record -
	expect "the seconds" $(((TO - FROM + 500000) / 1000000)) 10
	is_whole /tmp/out
}

test_a_signal_ends_a_recording_whole_and_a_second_one_is_refused() {
	local status=0

	start
	soekrisctl record --duration 1h /etc/first &
	sleep 1
	put /etc/second precious
	ctl 7 record /etc/second
	one_sentence "another recording"
	expect "the second's file" "$(cat /etc/second)" precious
	kill -TERM $!
	wait $! || status=$?
	expect "the exit code" $status 143
	is_whole /etc/first
}

test_samples_that_were_lost_are_reported() {
	local recorder

	start sampling_rate=200
	soekrisctl record --duration 1h /etc/out 2>/tmp/err &
	recorder=$!
	usleep 300000
	kill -STOP $recorder
	spin 1
	# Twice what the module can keep.
	sleep 10
	stop_background
	kill -CONT $recorder
	kill -INT $recorder
	wait $recorder || true
	complains "warning: $(awk '$1 == "lost" { n += $2 } END { print n }' /etc/out) samples were lost"
	is_whole /etc/out
}

stalled() {
	sleep 20
}

# As a serial console.
slow() {
	while dd bs=4096 count=1 2>/dev/null; do usleep 370000; done >/etc/out
}

# behind READER EXIT_CODE DURATION [SIGNAL]: it is over after four seconds, and ends within three.
behind() {
	local reader recorder status=0

	$1 </etc/pipe &
	reader=$!
	soekrisctl record --duration "$3" - >/etc/pipe 2>/tmp/err &
	recorder=$!
	sleep 4
	[ -z "${4:-}" ] || kill "-$4" $recorder
	sleep 3
	expect "what still runs behind a $1 reader" "$(pidof soekrisctl)" ""
	wait $recorder || status=$?
	expect "the exit code" $status "$2"
	# It has to take what is in the pipe.
	[ "$1" = stalled ] || sleep 8
	# shellcheck disable=SC2046 # a list
	kill $reader $(pidof sleep)
	usleep 500000
}

test_a_recording_ends_in_time_behind_a_slow_reader() {
	start sampling_rate=500
	mkfifo /etc/pipe
	spin 1
	behind stalled 7 4s
	complains "its reader has stopped"
	behind stalled 143 1h TERM
	behind slow 0 4s
	complains "the last samples are missing"
	is_whole /etc/out
	behind slow 143 1h TERM
	ctl 7 record --duration 1s /etc/pipe
	complains "nothing reads it"
}

test_a_recording_that_cannot_be_written_is_a_failure() {
	start
	ctl 7 record /etc/missing/out
	one_sentence "cannot write /etc/missing/out: No such"
	ctl 7 record --duration 1s /dev/full
	complains "cannot write /dev/full: No space"
	omits recorded
}
