# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Field reports from Atom routers.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# coolsnowwolf/lede 7646: it stays near its floor under NAT load.
test_nat_load_with_no_task_gets_max() {
	start
	watch packets 1 1 90:1500
	expect "the clock before" "$(clock_at $((FROM + 290000)))" 800000
	expect "the clock under it" "$(clock_at_end)" 1600000
}
