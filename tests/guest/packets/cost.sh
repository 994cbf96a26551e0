# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the tap costs a packet, a device, and leaving the governor. These follow packets/lib.sh.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# The kernel's instructions for one packet, as the time that they take.
packet_cost() {
	usleep 200000
	packets 1 1 5:100
	cat $NIC/stack_ns
}

# In thousands, of all CPUs. Unloading waits for whatever was left to a work item.
instructions_to_leave() {
	start
	sleep 2
	echo 0 >$HARDWARE/meter
	govern performance
	rmmod cpufreq_soekris
	awk '$1 == "level" { sum += $4 } END { print int(sum / 1000) }' $HARDWARE/meter
}

# These devices have a queue, and so a tap. A search among them would cost each thousands more.
test_leaving_is_linear_in_the_devices() {
	local none many

	none=$(instructions_to_leave)
	load_module ifb numifbs=2000
	many=$(instructions_to_leave)
	rmmod ifb
	expect "instructions for each of 2000 devices" $(((many - none) / 2)) -le 3000
}

test_a_watched_device_can_be_removed_at_once() {
	start
	packets 1 1 70:20
	watch rmmod nic
	# The kernel looks for a device's last reference every quarter of a second.
	expect "µs to remove it" $((TO - FROM)) -le 2000000
	expect "devices" "$(ls /sys/class/net)" lo
	load_module nic
}

test_packets_cost_nothing_while_no_policy_is_ours() {
	local bare

	bare=$(packet_cost)
	load_module cpufreq_soekris
	expect "a packet's cost with the module loaded" "$(packet_cost)" -le $((bare + 32))
	govern soekris
	expect "its cost under soekris" "$(packet_cost)" -gt $((bare + 32))
	govern performance
	expect "its cost afterwards" "$(packet_cost)" -le $((bare + 32))
}

# A packet takes 40 µs, or 20,000 of the benchmark's instructions. Here each takes 4 ns.
test_a_routed_packet_costs_200_instructions_more_at_most() {
	local bare

	route_nics
	echo 1 >$NIC_PARAMETERS/routed
	packets 1 1 45:50
	bare=$(cat $NIC/stack_ns)
	start
	usleep 200000
	packets 1 1 45:50
	expect "instructions added" $((($(cat $NIC/stack_ns) - bare) / 4)) -le 200
}
