# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What pacman runs when it removes Arch's packages, against the real module.

# remove PACKAGE
remove() {
	sh -c ". /arch/soekris-$1.install && pre_remove"
}

teardown() {
	[ ! -e /tmp/soekrisctl ] || mv /tmp/soekrisctl /usr/sbin
}

expect_unloaded() {
	expect governor "$(cat "$POLICY/scaling_governor")" performance
	[ ! -d /sys/module/cpufreq_soekris ] || fail "the module is still loaded"
}

test_removing_archs_module_restores_the_old_governor_and_unloads_it() {
	soekrisctl enable
	remove dkms
	expect_unloaded
}

test_removing_archs_tools_first_does_so_too() {
	soekrisctl enable
	remove tools
	mv /usr/sbin/soekrisctl /tmp
	remove dkms
	expect_unloaded
}

test_removing_archs_module_says_so_if_it_has_to_stay() {
	start
	mv /usr/sbin/soekrisctl /tmp
	remove dkms 2>&1 | grep 'stays loaded'
}
