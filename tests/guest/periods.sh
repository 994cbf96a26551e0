# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For the board whose latencies are 10 µs, 109 µs, 0 and 4294967295 ns.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

test_every_latency_gives_a_sane_period() {
	local cpu period

	start
	grep . $CPUFREQ/policy[0-3]/cpuinfo_transition_latency
	expect "the period for 109 µs" "$(cat $CPUFREQ/policy1/soekris/sampling_period_us)" -le 2000
	for cpu in 0 1 2 3; do
		period=$(cat $CPUFREQ/policy$cpu/soekris/sampling_period_us)
		expect "CPU $cpu's period" "$period" -ge 1000
		expect "CPU $cpu's period" "$period" -le 10000
		spin $cpu
		expect "CPU $cpu under load" "$(idle_clock $cpu)" 1600000
		stop_background
		expect "CPU $cpu idle" "$(idle_clock $cpu)" 600000
	done
}
