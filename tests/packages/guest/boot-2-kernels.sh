# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

# fake_kernel RELEASE: headers that are the running kernel's, until the test changes them.
fake_kernel() {
	HEADERS=/usr/src/linux-headers-$1
	cp -a "/usr/src/linux-headers-$(uname -r)" "$HEADERS"
	mkdir "/lib/modules/$1"
	ln -s "$HEADERS" "/lib/modules/$1/build"
}

# The hook is what a kernel's package runs, and its failure is what blocks an upgrade.
expect_skipped() {
	/etc/kernel/postinst.d/dkms "$1" >/tmp/hook 2>&1 || fail "the hook failed: $(cat /tmp/hook)"
	grep "soekris does not support Linux $1" /tmp/hook
	expect "modules for it" "$(find "/lib/modules/$1" -name '*soekris*')" ""
	rm -r "/lib/modules/${1:?}" "$HEADERS"
}

test_it_comes_after_armbians_and_raspberry_pi_oss_settings() {
	eventually "the service starts" service_is active
	eventually "both have written" test -e /run/wrote-raspi -a -e /run/wrote-armbian
	expect governor "$(governor)" soekris
	systemctl disable armbian-hardware-optimize raspi-config
}

test_it_governs_after_a_reboot() {
	expect_governing
}

test_a_kernel_that_is_too_old_is_skipped() {
	fake_kernel 5.4.0-1-amd64
	expect_skipped 5.4.0-1-amd64
}

test_a_kernel_without_cpufreq_is_skipped() {
	fake_kernel 6.2.0-1-amd64
	sed -i /^CONFIG_CPU_FREQ=/d "$HEADERS/.config"
	expect_skipped 6.2.0-1-amd64
}

test_a_kernel_that_breaks_the_build_is_skipped() {
	fake_kernel 99.0.0-1-amd64
	echo 'all modules: ; false' >"$HEADERS/Makefile"
	expect_skipped 99.0.0-1-amd64
}

test_a_second_kernel_gets_the_module() {
	apt_get install /payload/next-kernel/*.deb
	dkms status | grep '^soekris/.*, 6\.12\..*: installed'
}
