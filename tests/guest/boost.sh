# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For the board with a boost entry.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

test_boost_is_used_only_while_it_is_allowed() {
	start
	spin 0
	expect "the clock without boost" "$(idle_clock)" 3200000
	echo 1 >$CPUFREQ/boost
	expect "the clock with it" "$(idle_clock)" 3467000
	echo 0 >$CPUFREQ/boost
	expect "the clock without it again" "$(idle_clock)" 3200000
	stop_background
	expect "the idle clock" "$(idle_clock)" 1200000
}
