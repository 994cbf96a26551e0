# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The packet hook. For a board with a policy for each of two CPUs; the second takes the packets.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

PARAMETERS=/sys/module/nic/parameters

# surge_is_caught [MS]: from silence. Without the hook, or without the other CPU to make the
# switch, that takes a round of 64 packets at the lowest clock, or 11 ms, and often several.
surge_is_caught() {
	stay_on 0
	sleep 1
	watch packets 1 1 70:50
	expect "the clock before the packets" "$(clock_at $((FROM + 299000)) 1)" "$(lowest 1)"
	expect "the clock ${1:-6} ms after the first" \
		"$(clock_at $((FROM + 300000 + ${1:-6} * 1000)) 1)" "$(highest 1)"
}

sent() {
	cat /sys/class/net/nic1/statistics/tx_packets /sys/class/net/nic1/statistics/tx_bytes | xargs
}

# The kernel's instructions for one packet, as the time that they take.
packet_cost() {
	usleep 200000
	packets 1 1 5:100
	cat $NIC/stack_ns
}

test_a_surge_from_silence_is_caught() {
	start
	surge_is_caught
	expect "the cause" "$(awk '$2 == 1 && $5 > $4 { cause = $7 } END { print cause }' \
		/sys/kernel/debug/soekris/switches)" packets
}

test_pppoe_frames_on_a_bridge_are_seen_and_passed_on() {
	start
	brctl addbr br0
	for device in nic0 nic1; do
		brctl addif br0 $device
		ifconfig $device up
	done
	ifconfig br0 up
	echo 0x8864 >$PARAMETERS/protocol
	surge_is_caught
	expect "frames bridged" "$(sent | cut -d' ' -f1)" "$(cut -d' ' -f1 $NIC/run)"
}

test_routed_packets_all_leave_whole() {
	local count

	start
	route_nics
	echo 1 >$PARAMETERS/routed
	surge_is_caught
	count=$(cut -d' ' -f1 $NIC/run)
	expect "packets and bytes routed" "$(sent)" "$count $((count * 128))"
}

test_another_cpu_switches_for_threaded_napi() {
	[ -e /sys/class/net/nic0/threaded ] || skip "this kernel has no threaded NAPI"
	start
	echo 1 >/sys/class/net/nic0/threaded
	for thread in $(ps -o pid,comm | awk '/napi/ { print $1 }'); do
		taskset -cp 1 "$thread" >/dev/null
	done
	surge_is_caught
}

test_a_switch_of_four_sleeps_does_not_wait_for_four_rounds() {
	start
	echo 4 >$HARDWARE/sleeps
	surge_is_caught 7
}

test_the_cpu_that_drives_the_device_is_seen_when_rps_steers_all_away() {
	[ -e /sys/class/net/nic0/queues/rx-0/rps_cpus ] || skip "this kernel has no RPS"
	start
	ifconfig nic0 up
	echo 1 >/sys/class/net/nic0/queues/rx-0/rps_cpus
	stay_on 0
	sleep 1
	# It saturates the floor, but not so that ksoftirqd wakes. The watchdog may see one of them.
	watch packets 1 6 0:400 19:30
	expect "rises for six spells" "$(writes 1 | grep -o "$(highest 1)" | wc -l)" -ge 5
}

# With no CPU to make the switch, the first train waits for it.
test_a_stream_on_every_cpu_finds_the_clock_up_after_its_first_train() {
	start skip_freqs="$(lowest)"
	sleep 1
	watch packets -1 6 0:1500 300p:20
	FROM=$((FROM + 290000))
	expect "CPU 0's switches" "$(writes 0)" "$(highest 0)"
	expect "CPU 1's switches" "$(writes 1)" "$(highest 1)"

	background taskset -c 1 bursts -r 70:2500 "$(bursts calibrate)" 100000 30 12000
	sleep 12
	watch sleep 5
	expect "% of the time at the floor afterwards, beside a daemon" "$(share_at 600000 1)" -ge 90
}

test_a_device_that_comes_later_is_watched() {
	rmmod nic
	start
	load_module nic
	surge_is_caught
}

test_a_device_is_watched_in_another_namespace_and_when_that_ends() {
	start
	background unshare -n sleep 1000
	usleep 100000
	ip link set nic0 netns $!
	[ ! -e /sys/class/net/nic0 ] || fail "the device did not move"
	surge_is_caught
	# Here the hook is made for a device that is elsewhere already.
	govern performance
	usleep 200000
	govern soekris
	surge_is_caught
	stop_background
	sleep 1
	[ -e /sys/class/net/nic0 ] || fail "the device did not come back"
	surge_is_caught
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

test_there_is_no_hook_while_no_policy_is_ours() {
	local bare

	bare=$(packet_cost)
	load_module cpufreq_soekris
	expect "a packet's cost with the module loaded" "$(packet_cost)" -le $((bare + 32))
	govern soekris
	expect "its cost under soekris" "$(packet_cost)" -gt $((bare + 32))
	govern performance
	expect "its cost afterwards" "$(packet_cost)" -le $((bare + 32))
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

teardown() {
	echo 1 >$HARDWARE/sleeps
	[ ! -e /sys/class/net/br0 ] || { ifconfig br0 down && brctl delbr br0; }
	rmmod nic
	load_module nic
}
