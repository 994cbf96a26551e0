# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Starts afresh

test_one_command_installs_a_signed_module() {
	apt_get install /payload/packages/*.deb
	dkms status | grep "^soekris/.*, $(uname -r), .*: installed"
	expect signer "$(modinfo -F signer cpufreq_soekris)" "DKMS module signing key"
}

test_installing_does_not_switch_the_governor() {
	expect governor "$(governor)" "$STOCK_GOVERNOR"
	expect "the unit" "$(systemctl is-enabled soekris)" disabled
	service_is inactive
}

test_systemd_has_no_complaint_about_the_unit() {
	expect "systemd-analyze" "$(systemd-analyze verify --man=no soekris.service 2>&1)" ""
}

test_a_bad_configuration_fails_the_service_and_changes_nothing() {
	cp /etc/soekris.conf /tmp/saved
	echo 'skip_freqs=800' >>/etc/soekris.conf
	! systemctl start soekris || fail "it started"
	expect governor "$(governor)" "$STOCK_GOVERNOR"
	journalctl --sync
	journalctl -b -t soekrisctl | grep /etc/soekris.conf
	cp /tmp/saved /etc/soekris.conf
}

test_enabling_the_service_switches_the_governor() {
	systemctl enable --now soekris
	expect governor "$(governor)" soekris
}

test_a_reload_applies_the_edited_configuration() {
	echo "$EDIT" >>/etc/soekris.conf
	systemctl reload soekris
	expect_governing
}

test_a_manual_stop_restores_the_old_governor() {
	systemctl stop soekris
	expect governor "$(governor)" "$STOCK_GOVERNOR"
	systemctl start soekris
	echo "a_reboot_does_not_restore_the_old_governor" \
		"grep -qx soekris $POLICY/scaling_governor && grep -q 800000 $TUNABLES/skip_freqs" \
		>/run/at-shutdown
}

# For the next boot. Armbian's script leaves the write to a background job, and raspi-config is a
# SysV script. Here each takes long enough that it would come last.
test_other_governor_settings_are_installed() {
	local write="echo performance >$POLICY/scaling_governor && touch /run/wrote"

	printf '%s\n' '[Unit]' DefaultDependencies=no After=sysinit.target Before=basic.target \
		'[Service]' Type=oneshot RemainAfterExit=yes \
		"ExecStart=sh -c '(until [ -e /run/wrote-raspi ]; do sleep 1; done; sleep 5; $write-armbian) &'" \
		'[Install]' WantedBy=basic.target >/etc/systemd/system/armbian-hardware-optimize.service
	printf '%s\n' '#!/bin/sh' '### BEGIN INIT INFO' '# Provides: raspi-config' \
		'# Default-Start: 2 3 4 5' '### END INIT INFO' \
		"[ \$1 != start ] || { sleep 15; $write-raspi; }" >/etc/init.d/raspi-config
	chmod +x /etc/init.d/raspi-config
	systemctl enable armbian-hardware-optimize raspi-config
	systemctl is-enabled armbian-hardware-optimize raspi-config
}
