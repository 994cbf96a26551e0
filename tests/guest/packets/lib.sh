# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the tests of the packet tap share. The board has two CPUs, and the second takes the packets.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# surge_is_caught [MS]: from silence. Without the tap, or without the other CPU to make the
# switch, that takes a round of 64 packets at the lowest clock, or 11 ms, and often several.
surge_is_caught() {
	local first floor

	# ACPI tells the kernel no voltages.
	if [ -d /sys/firmware/acpi ]; then floor=$(lowest 1); else floor=$(floor_of 1); fi
	read -r first _ </sys/devices/system/cpu/cpu1/cpufreq/related_cpus
	stay_on 0
	sleep 1
	watch packets 1 1 70:50
	expect "the clock before the packets" "$(clock_at $((FROM + 299000)) "$first")" "$floor"
	expect "the clock ${1:-6} ms after the first" \
		"$(clock_at $((FROM + 300000 + ${1:-6} * 1000)) "$first")" "$(highest 1)"
}

# served: how many packets the last run had.
served() {
	cut -d' ' -f1 $NIC/run
}

# counted DEVICE STATISTIC
counted() {
	cat "/sys/class/net/$1/statistics/$2"
}

# bridge PORT...: as br0.
bridge() {
	local port

	brctl addbr br0
	for port; do
		brctl addif br0 "$port"
		ifconfig "$port" up
	done
	ifconfig br0 up
}

teardown() {
	local module

	[ ! -e $HARDWARE/sleeps ] || echo 1 >$HARDWARE/sleeps
	[ ! -e /sys/class/net/br0 ] || { ifconfig br0 down && brctl delbr br0; }
	sqm_down
	for module in sniffer to_queue; do
		[ ! -d /sys/module/$module ] || rmmod $module
	done
	rmmod nic
	load_module nic
}
