# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The tap covers every network namespace, and only while a policy is ours. Newer kernels need one
# for each. These follow packets/lib.sh, and run on x86 too.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# new_namespace: it lasts as long as the task $!.
new_namespace() {
	background unshare -n sleep 1000
	usleep 100000
}

move_nic_to() {
	ip link set nic0 netns "$1"
	[ ! -e /sys/class/net/nic0 ] || fail "the device did not move"
}

end_namespaces() {
	stop_background
	sleep 1
	[ -e /sys/class/net/nic0 ] || fail "the device did not come back"
}

test_a_namespace_from_before_selection_is_watched() {
	new_namespace
	move_nic_to $!
	start
	surge_is_caught
	end_namespaces
}

test_a_namespace_that_comes_later_is_watched_and_can_end() {
	start
	usleep 200000
	new_namespace
	move_nic_to $!
	surge_is_caught
	end_namespaces
	surge_is_caught
}

# select_and_count GOVERNOR PID...: the taps in the namespace of each, once a work item has run.
select_and_count() {
	local task

	govern "$1"
	usleep 500000
	shift
	for task; do grep -c '^ALL .*soekris' "/proc/$task/net/ptype" || true; done | xargs
}

test_each_namespace_has_one_tap_and_none_after_leaving() {
	local early late

	new_namespace
	early=$!
	load_module cpufreq_soekris
	expect "taps before selection" "$(select_and_count performance 1 $early)" "0 0"
	expect "taps under soekris" "$(select_and_count soekris 1 $early)" "1 1"
	new_namespace
	late=$!
	expect "taps with a new namespace" "$(select_and_count soekris 1 $early $late)" "1 1 1"
	expect "taps after leaving" "$(select_and_count performance 1 $early $late)" "0 0 0"
	expect "taps after coming back" "$(select_and_count soekris 1 $early $late)" "1 1 1"
	govern performance
	rmmod cpufreq_soekris
	# A tap that outlasts its module has an address for a name.
	expect "taps after unloading" "$(cat /proc/1/net/ptype /proc/$early/net/ptype \
		/proc/$late/net/ptype | grep -c ^ALL)" 0
}
