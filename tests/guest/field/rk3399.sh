# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Field reports from big.LITTLE boards.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# MichaIng/DietPi 963
test_every_policy_reaches_its_own_max() {
	start
	usleep 100000
	spin 3
	watch usleep 300000
	expect "little busy, big idle" "$(clock_at_end 0) $(clock_at_end 4)" "1416000 600000"
	stop_background
	spin 5
	watch usleep 500000
	expect "little idle, big busy" "$(clock_at_end 0) $(clock_at_end 4)" "600000 1800000"
}
