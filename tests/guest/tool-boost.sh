# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# soekrisctl on a board with a boost entry.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

test_boost_that_was_switched_off_stays_off() {
	echo 1 >$CPUFREQ/boost
	echo 0 >$CPUFREQ/boost
	forget_clocks
	ctl 0 enable --max 2GHz
	ctl 0 enable --max none
	ctl 0 disable
	ctl 0 doctor
	never_at 3467000
	echo 1 >$CPUFREQ/boost
	usleep 20000
	expect "the ceiling with boost" "$(every scaling_max_freq)" 3467000
	ctl 0 doctor
	says "^ +3467 MHz"
}
