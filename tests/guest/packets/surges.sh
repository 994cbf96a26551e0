# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# A surge of packets is seen, whichever way it comes. These follow packets/lib.sh.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

test_a_surge_from_silence_is_caught() {
	start
	surge_is_caught
	expect "the cause" "$(awk '$2 == 1 && $5 > $4 { cause = $7 } END { print cause }' \
		/sys/kernel/debug/soekris/switches)" packets
}

# tc takes the frames before any netfilter hook, and they pass none on their way back from the ifb.
test_a_surge_under_sqm_is_caught() {
	sqm_up
	# The first packet that cake hashes wakes a kworker, which would give the surge away.
	packets 1 1 1p:1
	start
	surge_is_caught
	expect "packets shaped" "$(shaped_packets)" $((1 + $(served)))
}

test_pppoe_frames_on_a_bridge_are_seen_and_passed_on() {
	start
	bridge nic0 nic1
	echo 0x8864 >$NIC_PARAMETERS/protocol
	surge_is_caught
	expect "frames bridged" "$(counted nic1 tx_packets)" "$(served)"
}

test_routed_packets_all_leave_whole() {
	start
	route_nics
	echo 1 >$NIC_PARAMETERS/routed
	surge_is_caught
	expect "packets routed" "$(counted nic1 tx_packets)" "$(served)"
	expect "their bytes" "$(counted nic1 tx_bytes)" $(($(served) * 128))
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

test_the_time_between_a_streams_trains_is_put_down_to_packets() {
	start skip_freqs="$(lowest)"
	background taskset -c 1 bursts -p "$(bursts calibrate)" 20 5000 500000
	packets -1 6 0:1500 300p:20
	expect "ms put down to a task that has had 100" "$(awk '$4 == "bursts" { us = $2 }
		END { print int(us / 1000) }' /sys/kernel/debug/soekris/time_at_top)" -le 300
}

test_a_device_that_comes_later_is_watched() {
	rmmod nic
	start
	load_module nic
	surge_is_caught
}
