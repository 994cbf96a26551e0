# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The tap covers every network namespace, and only while a policy is ours. These follow
# packets/lib.sh, and run on x86 too.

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

# taps_under GOVERNOR: the devices that have ours, once a work item has run.
taps_under() {
	govern "$1"
	usleep 500000
	awk '/^ALL .*soekris/ { print $2 }' /proc/net/ptype | grep ^nic | sort | xargs
}

test_each_device_has_one_tap_and_none_after_leaving() {
	load_module cpufreq_soekris
	ifconfig nic0 up
	ifconfig nic1 up
	expect "taps before selection" "$(taps_under performance)" ""
	expect "taps under soekris" "$(taps_under soekris)" "nic0 nic1"
	expect "taps after leaving" "$(taps_under performance)" ""
	expect "taps after coming back" "$(taps_under soekris)" "nic0 nic1"
	govern performance
	rmmod cpufreq_soekris
	# A tap that outlasts its module has an address for a name.
	expect "taps after unloading" "$(grep -c ^ALL /proc/net/ptype)" 0
}
