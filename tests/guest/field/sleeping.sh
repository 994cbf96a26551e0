# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# A field report for the debug kernel.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

# openwrt/openwrt 848. The kernel warns of a sleep in atomic context.
test_a_clock_driver_that_sleeps_is_called_where_it_may() {
	driver table=384000,600000,800000,1000000,1400000,1725000
	fault block_ms=1 get_ms=1
	take_over resync_interval_ms=20
	# Such a switch takes a tick or two, so after a stray rise a fall may wait for three seconds.
	watch sleep 4
	expect "% of idle time at the floor" "$(share_at 384000 1)" -ge 1
	spin 1
	expect "the busy clock" "$(clock_after 150)" 1725000
}
