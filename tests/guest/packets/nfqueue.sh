# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Packets that wait for a verdict are not lost. These follow packets/lib.sh.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# survivors COMMAND: of 20 packets that wait in an NFQUEUE while it runs.
survivors() {
	queued 20 "$1 && usleep 500000"
}

queue_up() {
	modprobe nfnetlink_queue || skip "this kernel has no NFQUEUE"
	load_module to_queue
	ifconfig lo up
}

# Taking any netfilter hook away empties the queues of its namespace.
test_packets_in_an_nfqueue_survive_the_removal_of_a_device() {
	queue_up
	iproute2 ip link add container type veth
	start
	usleep 200000
	expect "packets that arrive" "$(survivors "ip link delete container")" 20
}

test_packets_in_an_nfqueue_survive_leaving_the_governor() {
	queue_up
	start
	usleep 200000
	expect "packets that arrive" \
		"$(survivors ". /tests/lib.sh && govern performance && rmmod cpufreq_soekris")" 20
}
