# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Load in which no CPU has a long run. For a board with a policy for each of two CPUs.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

DEBUG=/sys/kernel/debug/soekris

# job COUNT WORK_US WAIT_US CPU...: watch it from its start, on an idle box.
job() {
	turns 1000000 "$@" >/tmp/graph
	watch steps "$(bursts calibrate)" </tmp/graph >/tmp/times
	FROM=$(cut -d' ' -f2 /tmp/times)
}

# blamed POLICY: the cause and the task that have kept it at the top for longest.
blamed() {
	awk -v policy="$1" '$1 == "policy" { ours = $2 == policy }
		ours && $1 == "for" && $2 > most { most = $2; why = $3 " " $4 }
		END { print why }' $DEBUG/time_at_top
}

test_two_tasks_that_take_turns_raise_both_policies() {
	local cpu

	start
	job 2000 100 0 0 1
	for cpu in 0 1; do
		expect "CPU $cpu's clock before" "$(clock_at "$FROM" $cpu)" "$(lowest)"
		expect "its % of the job at the top" "$(share_at "$(highest)" $cpu)" -ge 95
		expect "what it is up for" "$(blamed $cpu)" "task steps"
	done
	expect "the clock afterwards" "$(idle_clock)" "$(lowest)"
}

# At first CPU 1's steps are too brief for a look to meet, and CPU 0's spend the budget.
test_a_job_is_named_though_its_rise_was_not() {
	local round

	stay_on 0
	start
	turns 1000000 1000 200 0 0 1 | awk '$3 == 1 && NR < 100 { $4 = 1 } 1' >/tmp/graph
	for round in 1 2 3 4; do
		govern performance
		govern soekris
		steps "$(bursts calibrate)" </tmp/graph >/dev/null
		expect "what CPU 1 is up for in round $round" "$(blamed 1)" "task steps"
	done
}

# Either CPU's steps alone are within the budget.
test_the_budget_is_the_whole_boxs() {
	stay_on 0
	start
	job 100 280 6800 1
	expect "% of the time at the floor, with one CPU's steps" "$(share_at "$(lowest)" 1)" -ge 90
	job 200 280 3260 0 1
	expect "% of the time at the floor, with both CPUs'" "$(share_at "$(lowest)" 1)" -le 30
}

test_a_job_leaves_a_policy_alone_that_has_no_part_in_it() {
	stay_on 1
	start
	job 1000 100 100 1
	expect "the job's % at the top" "$(share_at "$(highest)" 1)" -ge 95
	expect "the other CPU's % at the floor" "$(share_at "$(lowest)" 0)" -ge 70
}

# As a server's are, when the device interrupts another CPU.
test_the_cpu_that_takes_a_jobs_packets_rises_with_it() {
	stay_on 0
	start
	background packets 1 1 8:3000
	job 1000 100 100 0
	expect "its clock before" "$(clock_at "$FROM" 1)" "$(lowest)"
	expect "its % of the job at the top" "$(share_at "$(highest)" 1)" -ge 85
}

# The waits are a seventh of the time.
test_io_is_busy_counts_short_waits() {
	modprobe disk
	stay_on 0
	start
	background taskset -c 1 bursts -d -j 2:5000 100 1000000 1 900
	watch sleep 2
	FROM=$((FROM + 1000000))
	expect "% of the time at the floor" "$(share_at "$(lowest)" 1)" -ge 90
	echo 1 >$TUNABLES/io_is_busy
	watch sleep 1
	expect "% of the time at the top when waiting counts" "$(share_at "$(highest)" 1)" -ge 90
}

# They would take 90% of the floor.
test_load_in_hard_interrupts_alone_is_carried_with_headroom() {
	stay_on 1
	start
	watch sh -c 'modprobe irq_load percent=20; sleep 3'
	expect "rises for them" "$(grep -c ' irq 0 -$' $DEBUG/switches)" -ge 1
	watch sleep 2
	expect "the clock" "$(clock_at_end 1)" -ge 600000
	expect "the clock" "$(clock_at_end 1)" -le 800000
	expect "switches" "$(writes 1 | wc -w)" -le 10
	rmmod irq_load
	expect "the clock afterwards" "$(SETTLE_US=1000000 idle_clock 1)" "$(lowest)"
}

teardown() {
	! grep -q ^irq_load /proc/modules || rmmod irq_load
}
