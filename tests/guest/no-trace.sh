# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the governor leaves alone in the scheduler. For one of Debian's kernels with three CPUs,
# booted with nohz_full=2 isolcpus=2.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

PARTITION=/sys/fs/cgroup/quiet

# isolate CPU: at run time.
isolate() {
	grep -q cgroup2 /proc/mounts || mount -t cgroup2 none /sys/fs/cgroup
	echo +cpuset >/sys/fs/cgroup/cgroup.subtree_control
	mkdir $PARTITION
	echo "$1" >$PARTITION/cpuset.cpus
	echo isolated >$PARTITION/cpuset.cpus.partition
	expect "the partition" "$(cat $PARTITION/cpuset.cpus.partition)" isolated
}

end_isolation() {
	echo member >$PARTITION/cpuset.cpus.partition
	rmdir $PARTITION
}

# It rebuilds the scheduler's domains, and with them the count of deadline bandwidth.
replug() {
	echo 0 >/sys/devices/system/cpu/cpu1/online
	echo 1 >/sys/devices/system/cpu/cpu1/online
	usleep 200000
}

# Print what is reserved for deadline tasks, as CPU 0 has it.
reserved() {
	awk '/dl_bw->total_bw/ { print $NF; exit }' /sys/kernel/debug/sched/debug
}

# This comes first. Once a partition has come and gone, RCU's own thread may be on that CPU.
test_a_busy_nohz_full_cpu_is_left_alone() {
	local before

	driver
	govern soekris
	background taskset -c 2 bursts "$(bursts calibrate)" 1 100000000 0
	sleep 1
	before=$(interrupts 2)
	watch sleep 2
	expect "interrupts in 2 s" $(($(interrupts 2) - before)) -le 10
	expect "% of that time at the top" "$(share_at $TOP 2)" 100
	stop_background
	expect "the clock after it" "$(clock_after 1000 2)" $FLOOR
}

test_no_deadline_bandwidth_is_taken() {
	local before

	driver
	replug
	before=$(reserved)
	expect "what the kernel reserves for itself" "$before" -ge 0
	govern soekris
	replug
	expect "what is reserved" "$(reserved)" "$before"
	isolate 1
	end_isolation
	replug
	govern performance
	rmmod cpufreq_soekris
	expect "what is reserved after unloading" "$(reserved)" "$before"
}

# A real-time task on CPU 0 makes any idle CPU the better place for a switch.
test_the_worker_stays_off_an_isolated_partition() {
	local loops cpu allowed

	driver
	loops=$(bursts calibrate)
	isolate 1
	govern soekris
	allowed=$(awk '/^Cpus_allowed:/ { print $2 }' "/proc/$(pidof soekris:0)/status")
	# With builtins only, to look before the fall moves the worker again.
	cpu=$(sched fifo 10 sh -c "sleep 1; bursts $loops 1 10000 1000 >/dev/null
		read -r stat </proc/$(pidof soekris:0)/stat; set -- \$stat; echo \${39}")
	end_isolation
	expect "the CPU that made the rise" "$cpu" 0
	expect "CPU 1's bit in its mask" $((0x$allowed & 2)) 0
}

# With HRTICK_DL, the default of newer kernels, a deadline task gets a timer for each budget.
test_a_switch_brings_no_storm_of_timers() {
	driver
	take_over
	echo HRTICK_DL >/sys/kernel/debug/sched/features
	taskset -c 1 bursts "$(bursts calibrate)" 4 5000 300000 >/dev/null
	expect "rises" "$(counter jumps)" -ge 4
	expect "the slowest switch, in µs" "$(counter slowest_switch_us)" -le 2000
}
