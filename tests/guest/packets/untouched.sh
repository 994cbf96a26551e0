# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The tap changes nothing for packets, or in their counts. These follow packets/lib.sh,
# and run on x86 too.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# sends_on_the_originals: a run's frames all leave by nic1, as the very skbs that nic0 made.
sends_on_the_originals() {
	local before

	before=$(counted nic1 tx_packets)
	usleep 200000
	packets 1 1 100p:10
	expect "frames sent" "$(counted nic1 tx_packets)" $((before + 100))
	expect "clones and copies" "$(cat $NIC/copies)" 0
}

test_no_routed_packet_is_cloned_or_copied() {
	# IPv6 would send frames of its own.
	[ ! -d /proc/sys/net/ipv6 ] || echo 1 >/proc/sys/net/ipv6/conf/all/disable_ipv6
	start
	route_nics
	echo 1 >$NIC_PARAMETERS/routed
	sends_on_the_originals
	load_module sniffer
	packets 1 1 100p:10
	expect "clones for a tap that wants what is sent" "$(cat $NIC/copies)" 100
}

test_no_bridged_frame_is_cloned_or_copied() {
	[ -d /sys/module/bridge ] || skip "this guest has no bridge"
	start
	bridge nic0 nic1
	sends_on_the_originals
}

# From a container, by way of a bridge. The kernel copies such a packet before any tap gets it.
test_what_is_sent_with_zero_copy_is_not_copied() {
	local bare copied

	[ -d /iproute2 ] || skip "this guest has no iproute2"
	# The NIC takes no fragments, so it would have them copied itself.
	load_module ifb numifbs=1
	iproute2 ip link add inside type veth peer name outside
	ifconfig inside 10.9.0.1 netmask 255.255.255.0
	iproute2 ip neigh add 10.9.0.2 lladdr 02:00:00:00:00:09 dev inside
	bridge outside ifb0
	sleep 2
	bare=$(zerocopy 10.9.0.2)
	start
	usleep 200000
	copied=$(zerocopy 10.9.0.2)
	expect "frames sent" "$(counted ifb0 rx_packets)" -ge 20
	ip link delete inside
	rmmod ifb
	expect "copies under performance and under soekris" "$bare $copied" "0 0"
}

# dropped PROTOCOL VLAN: what 100 such frames add to nic0's rx_dropped, and to nic1's.
dropped() {
	local nic0 nic1

	echo "$1" >$NIC_PARAMETERS/protocol
	echo "$2" >$NIC_PARAMETERS/vlan
	nic0=$(counted nic0 rx_dropped) nic1=$(counted nic1 rx_dropped)
	packets 1 1 100p:10
	echo $(($(counted nic0 rx_dropped) - nic0)) $(($(counted nic1 rx_dropped) - nic1))
}

# The kernel counts a frame that nobody takes, and a tap takes them all.
test_unknown_protocols_are_counted_as_under_performance() {
	local governor unknown=0x88b5

	load_module cpufreq_soekris
	for governor in performance soekris; do
		govern $governor
		usleep 200000
		expect "IPv4 under $governor" "$(dropped 0x800 0)" "0 0"
		expect "IPv4 through a switch under $governor" "$(dropped 0xf8 0)" "0 0"
		expect "an unknown protocol under $governor" "$(dropped $unknown 0)" "100 0"
		expect "that in an unknown VLAN under $governor" "$(dropped $unknown 7)" "100 0"
	done
}

test_unknown_protocols_are_not_counted_while_another_tap_takes_them() {
	load_module sniffer
	expect "under performance" "$(dropped 0x88b5 0)" "0 0"
	start
	usleep 200000
	expect "with ours the newer tap" "$(dropped 0x88b5 0)" "0 0"
	rmmod sniffer
	load_module sniffer
	expect "with ours the older tap" "$(dropped 0x88b5 0)" "0 0"
}
