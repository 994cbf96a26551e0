# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For a table that lists all of turbo as 1 MHz above the base clock.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

BASE=1600000

# from_the_base_clock COUNT WORK_US WAIT_US: watch that job.
from_the_base_clock() {
	start
	limit min $BASE
	turns 1000000 "$@" 0 >/tmp/graph
	watch steps "$(bursts calibrate)" </tmp/graph >/tmp/times
	FROM=$(cut -d' ' -f2 /tmp/times)
	expect "the clock before" "$(clock_at "$FROM")" $BASE
}

test_a_burst_waits_no_longer_for_turbo_than_for_any_rise() {
	from_the_base_clock 1 40000 0
	expect "the clock 2 ms into it" "$(clock_at $((FROM + 2000)))" "$(highest)"
}

test_a_job_of_short_steps_gets_turbo() {
	from_the_base_clock 1000 200 100
	expect "% of it at the top" "$(share_at "$(highest)")" -ge 90
}
