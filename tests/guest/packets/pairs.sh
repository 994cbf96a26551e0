# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Two packets on one device within 10 ms are a pair, and wake a parked sampler. One packet that
# passes several devices is not. These follow packets/lib.sh.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# interrupts_for PACKETS: CPU 1's, for 400 trains of so many, 12 ms apart.
interrupts_for() {
	local before

	sleep 1
	before=$(interrupts 1)
	packets 1 400 0:0 "$1p:12"
	echo $(($(interrupts 1) - before))
}

# only_pairs_wake DEVICE: the last one that the frames reach.
# A look at each train adds 400 interrupts or more. The watchdog's few looks vary in number.
only_pairs_wake() {
	local bare

	stay_on 0
	bare=$(interrupts_for 1)
	expect "frames that reach $1" "$(counted "$1" rx_packets)" 400
	start
	expect "interrupts for lone packets" "$(interrupts_for 1)" -le $((bare + 150))
	expect "interrupts for pairs" "$(interrupts_for 2)" -ge $((bare + 300))
}

# A promiscuous bridge takes in what is for other hosts too.
listening_bridge() {
	bridge "$@"
	ifconfig br0 promisc
}

test_stray_packets_cost_no_interrupt() {
	local before idle

	stay_on 0
	start
	sleep 1
	before=$(interrupts 1)
	packets 1 1 0:5000
	idle=$(($(interrupts 1) - before))
	before=$(interrupts 1)
	watch packets 1 400 0:0 1p:12
	# Each has its own, and what an idle kernel does varies. A look at each would add 400 or more.
	expect "interrupts for 400 packets" $(($(interrupts 1) - before)) -le $((idle + 400 + 150))
	expect "switches" "$(writes 1)" ""
}

test_only_pairs_wake_through_a_bridge() {
	listening_bridge nic0
	only_pairs_wake br0
}

test_only_pairs_wake_through_a_vlan() {
	load_module 8021q
	ifconfig nic0 up
	iproute2 ip link add link nic0 name nic0.7 up type vlan id 7
	echo 7 >$NIC_PARAMETERS/vlan
	only_pairs_wake nic0.7
}

# As on OpenWrt's LAN: the conduit, the switch's port, and the bridge.
test_only_pairs_wake_through_a_switch_under_dsa() {
	listening_bridge nic1
	echo 0xf8 >$NIC_PARAMETERS/protocol
	only_pairs_wake br0
}

test_only_pairs_wake_through_sqm_and_a_bridge() {
	sqm_up
	listening_bridge nic0
	only_pairs_wake br0
	expect "packets shaped" "$(shaped_packets)" 1600
}
