# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For boards whose first two CPUs share a policy.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

test_the_busiest_cpu_of_a_policy_decides() {
	start
	spin 1
	usleep 100000
	watch sleep 1
	expect "the clock" "$(clock_at_end)" "$(highest)"
	expect "switches caused by the idle CPU" "$(writes 0)" ""
}
