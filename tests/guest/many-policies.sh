# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# A job that passes between policies. For four CPUs with a policy each, booted with isolcpus=3.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

SWITCHES=/sys/kernel/debug/soekris/switches

# jobs_on WORK_US WAIT_US CPU...: five short jobs, each on an idle box, in which those CPUs take turns.
jobs_on() {
	local loops

	stay_on 0
	loops=$(bursts calibrate)
	turns 500000 40 "$@" >/tmp/graph
	usleep 500000
	read -r FROM <$HARDWARE/now
	for _ in 1 2 3 4 5; do
		steps "$loops" </tmp/graph >/dev/null
	done
	read -r TO <$HARDWARE/now
}

# rises CPU: how often its clock went to the top in those jobs.
rises() {
	writes "$1" | tr ' ' '\n' | grep -cx "$(highest)" || true
}

# At a max_slowdown of 1, the first step on each is over budget.
test_a_job_on_two_policies_raises_a_third_before_it_gets_there() {
	start max_slowdown=1
	jobs_on 2000 0 0 1
	expect "the third's rises for it" "$(grep -c '^[0-9]* 2 .* steps$' $SWITCHES)" -ge 3
	expect "its clock afterwards" "$(idle_clock 2)" "$(lowest)"
}

test_a_job_on_one_policy_raises_no_other() {
	start
	jobs_on 200 100 0
	expect "its own policy's rises" "$(rises 0)" -ge 5
	expect "another's" "$(rises 2)" -le 1
}

test_no_job_wakes_an_isolated_cpu() {
	start max_slowdown=1
	jobs_on 2000 0 0 1
	expect "its rises" "$(rises 3)" 0
}
