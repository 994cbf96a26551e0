# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# soekrisctl on a distribution's kernel: acpi-cpufreq, and governors that are modules.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

test_a_governor_that_was_unloaded_meanwhile_is_restored() {
	modprobe cpufreq_conservative
	govern conservative
	ctl 0 enable --skip 800MHz --max 1333MHz
	expect "usable" "$(every soekris/usable_freqs)" "1067000 1333000"
	rmmod cpufreq_conservative
	ctl 0 disable
	expect "the policy" "$(every scaling_governor) $(every scaling_max_freq)" "conservative 1600000"
	govern performance
	rmmod cpufreq_conservative
}

test_compare_loads_the_governors_that_are_modules_and_unloads_them() {
	put /etc/soekris.conf skip_freqs=800MHz
	forget_clocks
	unchanged_by ctl 0 compare
	never_at 800000
	says "^  powersave .* 1067 MHz"
	says "^  conservative "
}

# throttle STEPS: ACPI's own cooling device, which takes 20% off the top for each.
throttle() {
	echo "$1" >/sys/devices/virtual/thermal/cooling_device0/cur_state
	usleep 20000
}

teardown() {
	forget_files
	throttle 0
}

enable_and_disable_under_a_cap() {
	throttle 1
	ctl 0 enable --max 800MHz
	ctl 0 enable --max 1333MHz
	complains "policy0 is held at or below 1067 MHz"
	ctl 0 disable
	ctl 1 doctor
	throttle 0
	expect "the ceiling once it is cool" "$(every scaling_max_freq)" 1600000
}

test_a_thermal_cap_is_named_and_never_restored_as_the_owners_limit() {
	enable_and_disable_under_a_cap
	says "Thermal throttling: the kernel caps policy0 at 1067 of 1600 MHz"
}

test_nor_is_a_cap_that_sysfs_does_not_explain() {
	cover /sys/class
	enable_and_disable_under_a_cap
	says "policy0 is capped at 1067 of 1600 MHz, and not by you"
}

test_the_owners_hidden_limit_outlasts_doctor() {
	limit max 1333000
	throttle 1
	ctl 1 doctor
	throttle 0
	expect "a ceiling set by hand" "$(every scaling_max_freq)" 1333000
	limit max 1600000
	ctl 0 enable --max 1333MHz
	cover /sys/class
	throttle 1
	ctl 1 doctor
	throttle 0
	expect "a ceiling set by enable" "$(every scaling_max_freq)" 1333000
}
