# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For the R7800, which has a policy for each of its two CPUs.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

test_each_policy_follows_its_own_cpu() {
	start
	spin 1
	watch usleep 500000
	expect "the busy CPU" "$(clock_at_end 1)" "$(highest 1)"
	expect "the idle CPU" "$(clock_at_end 0)" "$(lowest 0)"
}

test_an_idle_cpu_is_left_asleep_beside_a_busy_one() {
	local before

	start
	stay_on 0
	spin 0
	sleep 2
	before=$(interrupts 1)
	sleep 3
	# The kernel's own are up to 50, and each may earn two looks. Sampling it would take 3000.
	expect "its interrupts in 3 s" $(($(interrupts 1) - before)) -le 150
}

# Print how often CPU 1 is called while its load decays, beside a CPU that often goes idle.
calls_while_decaying() {
	local before spinner calls=0

	background bursts 100 100000 100 2000
	spin 1
	spinner=$!
	for _ in 1 2 3 4 5; do
		usleep 100000
		kill -STOP $spinner
		usleep 60000
		before=$(interrupts 1 "Function call")
		usleep 400000
		calls=$((calls + $(interrupts 1 "Function call") - before))
		kill -CONT $spinner
	done
	stop_background
	echo $calls
}

# A CPU that goes idle decays the load of those that sleep, and so calls their hooks.
test_an_idle_cpu_is_left_asleep_while_its_load_decays() {
	local own=0 ours=0 rounds=4

	stay_on 0
	load_module cpufreq_soekris
	# The kernel's own calls depend on its version, and on 6.18 vary by half between rounds.
	for _ in $(seq $rounds); do
		govern performance
		own=$((own + $(calls_while_decaying)))
		govern soekris
		ours=$((ours + $(calls_while_decaying)))
	done
	# Following each hook would add one every 32 ms, or 60 a round.
	expect "calls to CPU 1" $ours -le $((own + 16 * rounds))
}

test_limits_apply_at_once_to_a_parked_policy() {
	stay_on 0
	start
	sleep 1
	read -r FROM <$HARDWARE/now
	limit min 1400000 $CPUFREQ/policy1
	expect "the clock on a raised floor" "$(clock_at $((FROM + 20000)) 1)" 1400000
	sleep 1
	read -r FROM <$HARDWARE/now
	limit max 800000 $CPUFREQ/policy1
	expect "the clock under a cap" "$(clock_at $((FROM + 20000)) 1)" 800000
}

test_another_cpu_switches_for_one_that_is_stuck_in_a_real_time_task() {
	start
	background taskset -c 1 sched fifo 99 sh -c 'usleep 300000; exec md5sum /dev/zero'
	watch usleep 600000
	expect "the clock before" "$(clock_at $((FROM + 250000)) 1)" "$(lowest 1)"
	expect "the clock under it" "$(clock_at_end 1)" "$(highest 1)"
}
