# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# An idle state that stops the CPU's timer. For --deep-idle, and in the words of clusters.sh.
#
# The machine has no timer but the CPUs'. So the idle CPU whose timer is due first is refused
# the state, and wakes the others. It then stays out until it next wakes, and so no test can
# count on one CPU to be in the state every time.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

TRACING=/sys/kernel/tracing

# Print all the CPUs' milliseconds in the state so far, and how often they have entered it.
state_counts() {
	# A stay is counted when it ends, and a new limit on latency wakes every CPU.
	echo 0xf4240 >/dev/cpu_dma_latency
	awk '{ sum[FILENAME ~ /time$/] += $1 } END { print int(sum[1] / 1000), sum[0] }' \
		"$CPUS"/cpu?/cpuidle/state1/time "$CPUS"/cpu?/cpuidle/state1/usage
}

# Print what 20 idle seconds add to those.
idle_counts() {
	sleep 1
	{ state_counts && sleep 20 && state_counts; } | xargs | awk '{ print $3 - $1, $4 - $2 }'
}

# Ten bursts on CPU 7, whose idle states are traced. Two little CPUs have timers that are due sooner.
traced_bursts() {
	[ -e $TRACING/trace ] || mount -t tracefs tracefs $TRACING
	echo mono >$TRACING/trace_clock
	echo 'cpu_id == 7' >$TRACING/events/power/cpu_idle/filter
	echo 1 >$TRACING/events/power/cpu_idle/enable
	background taskset -c 0 bursts -p 1 100000 0 7000
	background taskset -c 1 bursts -p 1 100000 0 11000
	run_bursts 7 10 12000 500370
	echo 0 >$TRACING/events/power/cpu_idle/enable
	stop_background
}

# in_the_state US: for how many of the bursts CPU 7 was in it, so long after they were due.
in_the_state() {
	awk -v times="$DUE" -v after="$1" 'BEGIN { all = split(times, due) }
		/cpu_idle:/ {
			for (; seen < all && due[seen + 1] + after < $(NF - 3) * 1000000; seen++)
				count += deep
			deep = $(NF - 1) == "state=1"
		} END { print count + (all - seen) * deep }' $TRACING/trace
}

broadcasts() {
	interrupts 7 "Timer broadcast"
}

test_idle_cpus_stay_in_the_state() {
	local own ours

	stay_on 0
	load_module cpufreq_soekris
	own=$(idle_counts)
	govern soekris
	ours=$(idle_counts)
	# Under performance too, those that are refused it lose up to a third.
	expect "ms that eight CPUs spent there in 20 s" "${ours% *}" -ge $((8 * 20000 / 2))
	# Each of the kernel's own wakeups may earn two looks.
	expect "entries" "${ours#* }" -le $((3 * ${own#* } + 100))
}

test_a_cpu_rises_on_time_from_the_state() {
	local before

	stay_on 0
	start
	before=$(broadcasts)
	traced_bursts
	expect "bursts that found it in the state" "$(in_the_state 0)" -ge 2
	expect "times that another CPU woke it for a timer" $(($(broadcasts) - before)) -ge 2
	on_time 6
}

# Without a hold the clock falls before the CPU has entered the state. This one lasts 130 ms.
test_a_cpu_in_the_state_falls_when_its_hold_ends() {
	stay_on 0
	start sampling_down_factor=100
	traced_bursts
	expect "holds that it spent in the state" "$(in_the_state 120000)" -ge 2
	expect "the clock after 120 ms" "$(clock_of 6 120000 | uniq)" top
	usually "the clock after 150 ms" "$(clock_of 6 150000)" floor
}
