# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For the ROCK 5B on arm64: four little CPUs, and two clusters of two big ones. A cluster is
# known by its first CPU, and the loads run on its second. The little ones have their lowest
# voltage up to 1008 MHz, and the big ones up to 816.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

CPUS=/sys/devices/system/cpu
CLUSTERS='0 4 6'

# promise_us CLUSTER: three of its periods, and a switch.
promise_us() {
	echo $((3 * ($1 ? 1296 : 1000) + 300))
}

# clocks_at TIME: each cluster's, as "floor", "top" or kHz. It is one awk, as a process is dear here.
clocks_at() {
	awk -v at="$1" 'NR == FNR { name[$1 + 0, $1 + 0 ? 816000 : 1008000] = "floor"; name[$1 + 0, $NF + 0] = "top" }
		NR > FNR && $1 <= at { clock[$2] = ($2, $3) in name ? name[$2, $3] : $3 }
		END { print clock[0], clock[4], clock[6] }' /tests/board $HARDWARE/log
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
	DUE=$(seq $first "$4" $((first + ($2 - 1) * $4)))
}

# rises_alone CPU CLUSTER: for 100 ms of work there, and falls again.
rises_alone() {
	run_bursts "$1" 1 100000 500000
	expect "the clocks before CPU $1's load" "$(clocks_at "$DUE")" "floor floor floor"
	expect "the clocks early in it" "$(clocks_at $((DUE + 10000)))" "$(alone "$2")"
	expect "the clocks late in it" "$(clocks_at $((DUE + 95000)))" "$(alone "$2")"
	expect "its cluster's switches" "$(FROM=$DUE TO=$((DUE + 95000)) writes "$2")" "$(highest "$2")"
	expect "the clocks afterwards" "$(clocks_at $((DUE + 600000)))" "floor floor floor"
}

# on_time CLUSTER: each burst of $DUE found it at the floor, and had the top within the promise.
on_time() {
	local due floor top

	floor=$(floor_of "$1") top=$(highest "$1")
	for due in $DUE; do
		expect "cluster $1 at $due, before a burst" "$(clock_at "$due" "$1")" "$floor"
		due=$((due + $(promise_us "$1")))
		expect "cluster $1 at $due, in a burst" "$(clock_at $due "$1")" "$top"
	done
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
	usleep 200000
	taskset -cp 7 $! >/dev/null
	watch usleep 500000
	stop_background
	expect "the clocks before" "$(clocks_at $((FROM - 20000)))" "$(alone 0)"
	expect "the clocks after" "$(clocks_at "$TO")" "$(alone 6)"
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
		usleep 500000
		watch packets $((cluster + 1)) 1 70:50
		FROM=$((FROM + 300000))
		expect "the clocks before the packets" "$(clocks_at $((FROM - 1000)))" "floor floor floor"
		expect "the clocks under them" "$(clocks_at $((FROM + $(promise_us "$cluster"))))" \
			"$(alone "$cluster")"
		expect "packets dropped" "$(cut -d' ' -f2 $NIC/run)" 0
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
	watch run_bursts 7 1 12000 500000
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
	expect "timers" "$(grep -c soekris /proc/timer_list)" 0
	expect "threads" "$(workers | wc -l)" 0
	rmmod cpufreq_soekris
	expect "files" "$(find $CPUFREQ /sys/module -name '*soekris*')" ""
	watch sleep 2
	expect "switches afterwards" "$(writes 0)$(writes 4)$(writes 6)" ""
	expect "the clocks" "$(clocks_at "$TO")" "top top top"
}
