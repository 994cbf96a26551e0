# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Kernel command line: modprobe.blacklist=acpi_cpufreq

test_the_service_waits_for_a_late_driver_and_the_boot_does_not() {
	eventually "the service waits" service_is activating
	sleep 1
	[ ! -e "$POLICY" ] || fail "the driver is not late"
	modprobe acpi-cpufreq
	eventually "the service starts" service_is active
}

test_it_governs_under_the_second_kernel() {
	expect kernel "$(uname -r | cut -d. -f1,2)" 6.12
	expect_governing
}

test_an_upgrade_keeps_the_edited_configuration_and_the_governor() {
	local version started

	version=$(dpkg-deb -f /payload/next-version/soekris-dkms_*.deb Version)
	started=$(systemctl show -p InvocationID soekris)
	cp /etc/soekris.conf /tmp/edited
	# The new version ships another file, so dpkg would ask. Its default is to keep ours.
	apt_get -o Dpkg::Options::=--force-confdef -o Dpkg::Options::=--force-confold \
		install /payload/next-version/*.deb
	cmp /etc/soekris.conf /tmp/edited
	expect "the module's version" "$(modinfo -F version cpufreq_soekris)" "$version"
	soekrisctl --version | grep -F "$version"
	expect "versions in DKMS" "$(cd /var/lib/dkms/soekris && echo [0-9]*)" "$version"
	expect "the unit" "$(systemctl is-enabled soekris)" enabled
	expect "the service's run" "$(systemctl show -p InvocationID soekris)" "$started"
	expect_governing
}
