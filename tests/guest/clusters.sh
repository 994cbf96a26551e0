# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For the ROCK 5B on arm64: four little CPUs, and two clusters of two big ones. A cluster is
# known by its first CPU, and the loads run on its second.
#
# Debian's kernel has work of its own every few seconds, which rightly raises a cluster for up to
# 70 ms, and these guests do not repeat exactly. So where a clock should be low, tests look at
# several moments, and ask that it is at most of them.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

CPUS=/sys/devices/system/cpu
CLUSTERS='0 4 6'
FLOORS=$(for cluster in $CLUSTERS; do floor_of "$cluster"; done | xargs)

# promise_us CLUSTER: three of its periods, and a switch.
promise_us() {
	echo $((3 * ($1 ? 1296 : 1000) + 300))
}

# clocks_at AFTER_US TIME...: a line for each time, with each cluster's clock so long after it,
# as "floor", "top" or kHz. It is one awk, as a process is dear here.
clocks_at() {
	awk -v times="$*" -v floors="$FLOORS" '
		function print_until(us) {
			for (; due < last && at[1] + at[due + 1] < us; due++)
				print clock[0], clock[4], clock[6]
		}
		BEGIN { last = split(times, at); due = 1; split(floors, floor) }
		NR == FNR { name[$1 + 0, floor[NR]] = "floor"; name[$1 + 0, $NF + 0] = "top"; next }
		{ print_until($1); clock[$2] = ($2, $3) in name ? name[$2, $3] : $3 }
		END { print_until(1e18) }' /tests/board $HARDWARE/log
}

# usually WHAT LINES WANTED: at least two thirds of the lines are the wanted one.
usually() {
	[ $((3 * $(echo "$2" | grep -cxF "$3"))) -ge $((2 * $(echo "$2" | wc -l))) ] ||
		fail "$1: got '$(echo "$2" | tr '\n' ,)', wanted mostly '$3'"
}

# alone CLUSTER: what clocks_at prints when only that one is busy.
alone() {
	case $1 in
	0) echo top floor floor ;;
	4) echo floor top floor ;;
	6) echo floor floor top ;;
	esac
}

# run_bursts CPU COUNT WORK_US APART_US: set $DUE to the times at which they were due.
# For half a second after the last, nothing wakes.
run_bursts() {
	local first

	[ -s /tmp/loops ] || bursts calibrate >/tmp/loops
	background taskset -c "$1" sh -c "bursts -p $(cat /tmp/loops) $2 $3 $4 >/tmp/times"
	usleep $((300000 + $2 * $4 + $3 + 550000))
	first=$(($(cut -d' ' -f2 /tmp/times) - ($2 / 2) * $4))
	DUE=$(seq $first "$4" $((first + ($2 - 1) * $4)) | xargs)
}

# rises_alone CPU CLUSTER: for 100 ms of work there, and falls again.
rises_alone() {
	local due

	run_bursts "$1" 3 100000 700000
	usually "the clocks before CPU $1's load" "$(clocks_at 0 "$DUE")" "floor floor floor"
	usually "the clocks early in it" "$(clocks_at 10000 "$DUE")" "$(alone "$2")"
	usually "the clocks late in it" "$(clocks_at 95000 "$DUE")" "$(alone "$2")"
	usually "its cluster's switches" \
		"$(for due in $DUE; do FROM=$due TO=$((due + 95000)) writes "$2"; done)" "$(highest "$2")"
	usually "the clocks afterwards" "$(clocks_at 600000 "$DUE")" "floor floor floor"
}

# clock_of CLUSTER AFTER_US: its column of clocks_at, for the bursts of $DUE.
clock_of() {
	clocks_at "$2" "$DUE" | cut -d' ' -f$(($1 ? $1 / 2 : 1))
}

# on_time CLUSTER: the bursts of $DUE found it at the floor, and each had the top within the promise.
on_time() {
	usually "cluster $1 before the bursts" "$(clock_of "$1" 0)" floor
	expect "cluster $1 in them" "$(clock_of "$1" "$(promise_us "$1")" | uniq)" top
}

test_the_kernel_sees_three_clusters_of_unequal_capacity() {
	expect "policies" "$(cat $CPUFREQ/policy*/related_cpus | tr '\n' ,)" "0 1 2 3,4 5,6 7,"
	expect "clusters" "$(cat $CPUS/cpu[046]/topology/cluster_cpus_list | xargs)" "0-3 4-5 6-7"
	# 530 of 1024 for each cycle, and 1800 MHz of 2208.
	expect "capacities" "$(cat $CPUS/cpu[046]/cpu_capacity | xargs)" "432 1024 1024"
}

test_each_cluster_rises_alone_and_falls_to_its_floor() {
	local cluster

	start
	for cluster in $CLUSTERS; do
		rises_alone $((cluster + 1)) "$cluster"
	done
}

test_no_cluster_is_late_for_a_burst() {
	local cluster

	start
	for cluster in $CLUSTERS; do
		run_bursts $((cluster + 1)) 10 12000 500370
		on_time "$cluster"
	done
}

# Left to itself, the scheduler takes up to seconds to move it, under any governor.
test_the_clock_follows_a_task_that_moves_to_a_big_cpu() {
	stay_on 0
	start
	spin 1
	usleep 500000
	taskset -cp 7 $! >/dev/null
	watch usleep 700000
	stop_background
	usually "the clocks before" "$(clocks_at "$FROM" -220000 -120000 -20000)" "$(alone 0)"
	usually "the clocks after" "$(clocks_at "$FROM" 480000 580000 680000)" "$(alone 6)"
}

interrupts_of_cpus_1_to_6() {
	awk 'NR > 1 { for (i = 3; i <= 8; i++) sum += $i } END { print sum }' /proc/interrupts
}

# Print how many they take in a second.
interrupts_of_the_idle() {
	local before

	usleep 300000
	before=$(interrupts_of_cpus_1_to_6)
	sleep 1
	echo $(($(interrupts_of_cpus_1_to_6) - before))
}

test_idle_cpus_are_left_asleep_beside_a_busy_one() {
	local own

	stay_on 0
	load_module cpufreq_soekris
	spin 7
	own=$(interrupts_of_the_idle)
	govern soekris
	# Each of the kernel's own may earn two looks. Sampling one CPU would add 770 or more.
	expect "their interrupts" "$(interrupts_of_the_idle)" -le $((3 * own + 100))
}

test_a_surge_of_packets_raises_its_cluster_alone() {
	local cluster

	start
	for cluster in $CLUSTERS; do
		DUE=
		for _ in 1 2 3; do
			# A rise that took over 3 ms keeps the clock up for 600 times as long.
			sleep 3
			watch packets $((cluster + 1)) 1 70:50
			DUE="$DUE $((FROM + 300000))"
			expect "packets dropped" "$(cut -d' ' -f2 $NIC/run)" 0
		done
		usually "the clocks before the packets" "$(clocks_at -1000 "$DUE")" "floor floor floor"
		usually "the clocks under them" "$(clocks_at "$(promise_us "$cluster")" "$DUE")" \
			"$(alone "$cluster")"
		on_time "$cluster"
	done
}

test_a_cluster_is_governed_without_its_first_cpu_and_after_it_was_offline() {
	stay_on 0
	start
	spin 4
	usleep 50000
	echo 0 >$CPUS/cpu4/online
	stop_background
	rises_alone 5 4
	echo 0 >$CPUS/cpu5/online
	watch run_bursts 7 3 12000 500000
	on_time 6
	expect "switches of the offline cluster" "$(writes 4)" ""
	echo 1 >$CPUS/cpu4/online
	rises_alone 4 4
}

test_leaving_one_cluster_at_a_time_and_unloading_leave_nothing() {
	start
	limit min "$(floor_of 0)"
	echo powersave >$CPUFREQ/policy0/scaling_governor
	rises_alone 5 4
	spin 7
	usleep 50000
	govern performance
	stop_background
	expect_no_timers
	expect "threads" "$(workers | wc -l)" 0
	rmmod cpufreq_soekris
	expect "files" "$(find $CPUFREQ /sys/module -name '*soekris*')" ""
	watch sleep 2
	expect "switches afterwards" "$(writes 0)$(writes 4)$(writes 6)" ""
	expect "the clocks" "$(clocks_at 0 "$TO")" "top top top"
}
