# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2016 # jq's variables
# "compare" on the owner's own load, on one CPU whose clock really slows it.
# Packets go between the guest's own namespaces.

# shellcheck source=tests/bench/loads.sh
. /tests/loads.sh
# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

WAN=10.0.2.2
# Each setup's figures as $s.NAME, and what differs as $d["NAME against NAME"].
REPORT='(.setups | map({(.setup): .}) | add) as $s |
	(.differences | map({(.setup + " against " + .against): .}) | add) as $d |'

# received SIDE: how many echo requests that namespace has had.
received() {
	nsenter "-n/run/netns/$1" awk '/^Icmp: [0-9]/ { print $column }
		/^Icmp: In/ { for (column = 1; $column != "InEchos"; column++); }' /proc/net/snmp
}

# An old setup that is late: it looks five times a second, and has a floor and a ceiling.
lazy_ondemand() {
	govern ondemand
	echo 200000 >$CPUFREQ/ondemand/sampling_rate
	echo 90 >$CPUFREQ/ondemand/up_threshold
	limit min 600000
	limit max 1400000
}

# The rank test takes chance for a difference once in 200 times, so one of three runs may.
test_live_finds_no_difference_between_two_runs_of_performance() {
	local before reports=

	network_up
	# An old setup that runs as performance does, under another name.
	govern userspace
	limit min 1725000
	ctl 0 enable --min none
	before=$(received wan)
	background packets 0 1000 0:150 30:20
	for _ in 1 2 3; do
		unchanged_by ctl 0 compare --live 12s --ping $WAN --json
		complains "Round 8 of 8: "
		omits $WAN
		reports=$reports,$(cat /tmp/out)
	done
	expect "pings to the other namespace" "$(received lan)" 0
	expect "pings to the host" $(($(received wan) - before)) -gt 900
	echo "[${reports#,}]" >/tmp/out
	json_has the_same_governor_twice_is_seldom_found_to_differ "map($REPORT"'
		select($d["performance against old"] | .lower + .higher == [])) | length >= 2'
	json_has each_comparison_reports_its_setups_figures "all(.[]; $REPORT"'
		$s.soekris.mean_clock_khz < $s.old.mean_clock_khz and
		$s.old.mean_clock_khz == 1725000 and $s.old.switches_per_s == 0 and
		$s.soekris.switches_per_s > 1 and $s.soekris.pings_lost == 0 and
		.rounds == 8 and (.seconds | . >= 12 and . < 13) and
		all($s[]; .ping_p50_ms > 0 and .ping_p99_ms >= .ping_p50_ms and .watts == null))'
}

test_live_says_no_difference_where_there_is_none() {
	govern ondemand
	limit min 1725000
	ctl 0 compare --live 5s
	says "^Verdict: +no difference between soekris and your old setup"
	says "^  mean clock +1725 MHz +1725 MHz +1725 MHz +0 MHz$"
	says "Delay was not measured"
}

test_live_finds_that_a_slow_old_setup_delays_pings() {
	network_up
	lazy_ondemand
	limit max 800000
	ctl 0 enable --min none --max none --skip 384MHz
	background nsenter -F -n/run/netns/lan flow $WAN 2000000000
	forget_clocks
	unchanged_by ctl 0 compare --live 6s --ping $WAN --json
	never_at 384000
	json_has the_old_setup_is_the_real_one_and_is_found_late "$REPORT"'
		any($d["soekris against old"].lower[]; . == "ping_p50_ms") and
		$d["soekris against performance"].higher == [] and
		$s.old.ping_p50_ms > 1.4 * $s.soekris.ping_p50_ms and
		(.policies[0] | [.old_governor, .old_min_khz, .old_max_khz, .max_khz]) ==
			["ondemand", 600000, 800000, 1725000] and
		(.governors[] | select(.old) | .settings | [.sampling_rate, .up_threshold]) ==
			["200000", "90"]'
}

test_a_command_is_faster_than_under_a_slow_old_setup() {
	lazy_ondemand
	ctl 0 enable --min none --max none
	head -c 300000 /dev/zero >/tmp/zeroes
	unchanged_by ctl 0 compare -- md5sum /tmp/zeroes
	says "^soekris against old: command lower"
	says "^Your old setup ran as: ondemand, 600 to 1400 MHz, with .*up_threshold=90"
	says "^Verdict: +soekris is the better choice.*faster than your old setup \(command "
	omits /tmp/zeroes
}

test_compare_says_so_when_performance_is_better() {
	start sampling_rate=200000 sampling_down_factor=1 max_slowdown=50
	head -c 100000 /dev/zero >/tmp/zeroes
	ctl 0 compare --json -- md5sum /tmp/zeroes
	json_has a_slower_soekris_loses_to_performance "$REPORT"'
		.choice == "performance" and (.verdict | test("^performance .* faster than soekris")) and
		$s.soekris.command_s > 2 * $s.performance.command_s and .command == "md5sum" and
		($s | keys) == ["performance", "soekris"] and .policies[0].old_governor == null'
}

test_live_reads_heat_power_and_drops() {
	network_up
	govern ondemand
	heat 61500 0 0
	put /sys/class/hwmon/hwmon0/name ina226
	put /sys/class/hwmon/hwmon0/power1_input 3250000
	# The wan's end takes no packet this long, so the router's end drops each of them.
	nsenter -n/run/netns/wan ifconfig eth0 mtu 1000
	background ping -i 0.1 -s 1400 $WAN
	ctl 0 compare --live 12s
	nsenter -n/run/netns/wan ifconfig eth0 mtu 1500
	says "^  temperature( +61.5 C){3} "
	says "^  power( +3.25 W){3} "
	says "^  dropped packets( +(2[5-9]|3[0-9])){3} "
}

test_live_counts_pings_that_get_no_answer() {
	local deaf=/proc/sys/net/ipv4/icmp_echo_ignore_all

	network_up
	govern ondemand
	(sleep 3 && nsenter -n/run/netns/wan sh -c "echo 1 >$deaf") &
	ctl 0 compare --live 6s --ping $WAN
	says "^  pings lost( +[2-5][0-9]){3} "
	unchanged_by ctl 2 compare --live 10m --ping $WAN
	one_sentence "cannot ping '$WAN': it does not answer"
	nsenter -n/run/netns/wan sh -c "echo 0 >$deaf"
	put /etc/hosts "$WAN wan"
	ctl 0 compare --live 5s --ping wan
	says "^  pings lost( +0){3} "
}

test_live_leaves_out_an_old_setup_that_would_visit_a_skip() {
	govern ondemand
	ctl 0 enable --skip 800MHz
	forget_clocks
	unchanged_by ctl 0 compare --live 5s
	never_at 800000
	says "Left out old: limits cannot fence off 800 MHz"
	says "^Verdict: .*performance"
}

test_the_old_setup_stays_within_todays_limits() {
	govern ondemand
	ctl 0 enable --max 1GHz
	forget_clocks
	unchanged_by ctl 0 compare --live 5s
	never_at 1400000 1725000
	says "ran as: ondemand, 384 to 1000 MHz"
	says "limits were narrowed"
}

test_a_command_that_fails_ends_it_and_nothing_is_left_changed() {
	lazy_ondemand
	unchanged_by ctl 7 compare -- sh -c 'echo "$1" >&2; exit 3' sh --help
	complains "^--help$"
	complains "'sh' exited with 3"
	unchanged_by ctl 2 compare -- "md5sum /bin/busybox"
	complains "cannot run 'md5sum /bin/busybox'.*sh -c"
}

# stopped SIGNAL EXIT_CODE ARGUMENT...: three seconds in.
stopped() {
	local signal=$1 wanted=$2 status=0

	shift 2
	soekrisctl compare "$@" &
	sleep 3
	[ -e /run/soekrisctl.undo ] || fail "nothing was changed yet"
	kill "-$signal" $!
	wait $! || status=$?
	expect "the exit code after $signal" $status "$wanted"
	usleep 500000
}

test_a_signal_restores_everything_and_ends_the_command() {
	lazy_ondemand
	ctl 0 enable --min none --skip 384MHz
	unchanged_by stopped INT 130 --live 20s
	unchanged_by stopped KILL 137 --live 20s
	unchanged_by stopped TERM 143 -- sh -c 'trap "" TERM; sleep 777 & wait'
	expect "what is left of the command" "$(pidof sleep)" ""
}
