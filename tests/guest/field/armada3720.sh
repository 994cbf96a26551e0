# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Field reports from the ESPRESSObin.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# openwrt/openwrt 10583: it reboots when scaling.
test_all_but_one_frequency_skipped_means_no_switch_after_the_first() {
	read -r FROM <$HARDWARE/now
	start skip_freqs=200000,250000,1000000 resync_interval_ms=50
	sleep 1
	spin 0
	usleep 200000
	stop_background
	packets 1 3 0:100 90:100
	echo 0 >/sys/devices/system/cpu/cpu1/online
	limit min 250000
	sleep 2
	expect "switches" "$(writes 0)" 500000
}
