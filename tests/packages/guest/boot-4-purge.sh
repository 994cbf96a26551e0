# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

test_the_upgraded_module_governs_after_a_reboot() {
	expect_governing
	expect version "$(cat /sys/module/cpufreq_soekris/version)" \
		"$(dpkg-deb -f /payload/next-version/soekris-dkms_*.deb Version)"
}

test_a_purge_while_active_restores_the_old_governor_and_leaves_nothing() {
	apt_get purge soekris-dkms soekris-tools
	expect_no_trace
}
