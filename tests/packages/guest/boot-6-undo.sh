# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

test_the_install_from_git_governs_after_a_reboot() {
	expect_governing
}

test_the_manual_undoes_the_install_from_git() {
	cd clone || exit
	systemctl disable --now soekris
	rmmod cpufreq_soekris
	make uninstall-service
	dkms remove "soekris/$(cat VERSION)" --all
	rm -r "/usr/src/soekris-$(cat VERSION)" ~/clone
	expect_no_trace /etc/soekris.conf
}
