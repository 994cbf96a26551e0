# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# CPUs that come and go. For a guest of four CPUs.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

# online CPU 0|1
online() {
	echo "$2" >"/sys/devices/system/cpu/cpu$1/online"
}

test_a_policy_comes_back_governed_after_hotplug() {
	driver
	govern soekris
	storm 1
	usleep 400000
	online 1 0
	expect "its workers" "$(pidof soekris:1)" ""
	# A CPU that goes down wakes tasks on the others.
	still_governs $FLOOR $TOP 0
	online 1 1
	expect "its workers" "$(pidof soekris:1 | wc -w)" 1
	still_governs $FLOOR $TOP
}

test_the_first_cpu_of_a_policy_takes_its_vote_offline_with_it() {
	driver cluster=2
	govern soekris
	spin 2
	usleep 50000
	online 2 0
	still_governs $FLOOR $TOP 3 2
	online 2 1
	still_governs $FLOOR $TOP 2
}

test_the_worker_outlasts_its_first_cpu() {
	driver cluster=2 any_cpu=0
	govern soekris
	online 2 0
	still_governs $FLOOR $TOP 3 2
	online 2 1
	expect "its priority" "$(workers | awk '$2 == "(soekris:2)" { print $40 }')" -ge 50
}
