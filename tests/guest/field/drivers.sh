# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Field reports that are about a driver.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

# openwrt/openwrt 21185: the ipq5018 boots at 799999 kHz.
test_a_boot_clock_outside_the_table_is_left_and_rounding_is_not_drift() {
	driver table=800000,1008000 boot_khz=799999
	echo userspace >$VICTIM/scaling_governor
	fault get_less_khz=1 move="1 799999"
	take_over resync_interval_ms=20
	still_governs 800000 1008000
	limit max 800000 $VICTIM
	spin 1
	expect "the capped clock" "$(clock_after 200)" 800000
	expect "resyncs" "$(counter resyncs)" 0
}

# linux-pm, September 2025: ondemand sampled every 6.4 s.
test_unknown_and_huge_latencies_give_a_sane_period() {
	local latency

	for latency in 0 1000000 4294967295; do
		driver latency_ns=0,$latency
		take_over
		expect "the period for $latency" "$(counter sampling_period_us)" -ge 1000
		expect "the period for $latency" "$(counter sampling_period_us)" -le 10000
		still_governs $FLOOR $TOP
		rmmod faulty
	done
}

# armbian/build 6507
test_each_policy_has_the_period_of_its_own_latency() {
	driver latency_ns=84000,324000
	govern soekris
	expect "the slower one's" "$(counter sampling_period_us)" -gt \
		"$(cat $POLICY/soekris/sampling_period_us)"
}
