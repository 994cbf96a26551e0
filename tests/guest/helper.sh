# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Which CPU makes a switch for one that is stuck in packets. For the R7800 with four CPUs,
# booted with isolcpus=1: CPUs 1 to 3 then share its second policy.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# switched_on CPU WORKER: where that worker made the rise for packets on that CPU.
switched_on() {
	sleep 1
	packets "$1" 1 85:300 &
	usleep 450000
	workers | awk -v name="(soekris:$2)" '$2 == name { print $39 }'
	wait $!
}

test_an_isolated_cpu_is_never_asked() {
	stay_on 2
	start
	# CPU 1 is idle and in the second policy, and CPU 0 is busy.
	background taskset -c 0 md5sum /dev/zero
	expect "the CPU that switched" "$(switched_on 3 1)" 2
}

test_an_idle_cpu_is_asked_before_a_busy_one() {
	stay_on 3
	start
	background taskset -c 2 md5sum /dev/zero
	expect "the CPU that switched" "$(switched_on 0 0)" 3
}
