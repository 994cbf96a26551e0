# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What a router says once a sysupgrade has dropped soekris. The package's files are in /package.

NOTICE="soekris is on in /etc/config/soekris, but is not installed."

# A firmware without soekris. Its uci knows one question.
flash() {
	uninstall
	rm -rf /etc/config
	cat >/sbin/uci <<-'END'
		#!/bin/sh
		[ "$*" = '-q get soekris.@soekris[-1].enabled' ] || exit 2
		sed -n "s/^[[:space:]]*option enabled '\(.*\)'/\1/p" /etc/config/soekris 2>/dev/null | grep .
	END
	chmod +x /sbin/uci
	pidof syslogd >/dev/null || { syslogd -O /tmp/log && sleep 1; }
}

# A changed configuration stays, as under opkg and apk.
uninstall() {
	find /package ! -type d | sed 's|^/package||' | grep -v ^/etc/config/ | xargs rm -f
}

# install_with ENABLED
install_with() {
	flash
	cp -a /package/. /
	sed -i "s/enabled '0'/enabled '$1'/" /etc/config/soekris
}

# Keeping the settings, which are /etc/config and what keep.d lists.
sysupgrade() {
	grep -hs '^/' /lib/upgrade/keep.d/* | xargs tar -cf /tmp/kept.tar /etc/config
	flash
	tar -xf /tmp/kept.tar -C /
}

# As procd does. Prints the log.
boot() {
	local script

	: >/tmp/log
	for script in /etc/rc.d/S*; do
		[ ! -e "$script" ] || "$script" boot
	done
	sleep 1
	cut -c17- /tmp/log | cut -d' ' -f2-
}

# As /etc/profile does.
log_in() {
	local script

	for script in /etc/profile.d/*.sh; do
		# shellcheck source=/dev/null
		[ ! -e "$script" ] || . "$script"
	done
}

expect_notice() {
	expect "the log" "$(boot | head -n 1)" "daemon.warn soekris: $NOTICE"
	expect "the greeting" "$(log_in | head -n 1)" "$NOTICE"
	expect "what LuCI is told" "$(/usr/libexec/soekris-missing | head -n 1)" "$NOTICE"
}

expect_silence() {
	expect "what is said" "$(boot 2>&1 && log_in 2>&1)" ""
}

test_the_owner_is_told_after_each_upgrade_until_it_is_installed_again() {
	install_with 1
	expect_silence
	sysupgrade
	expect_notice
	sysupgrade
	expect_notice
	cp -a /package/usr /
	expect_silence
}

test_every_spelling_of_on_counts() {
	local word

	for word in y yes on true enabled; do
		install_with $word
		sysupgrade
		expect_notice
	done
}

test_nothing_is_said_if_it_is_off_or_has_no_settings() {
	local word

	for word in 0 off ""; do
		install_with "$word"
		sysupgrade
		expect_silence
	done
	rm /etc/config/soekris
	expect_silence
}

test_nothing_is_said_once_the_package_was_removed() {
	install_with 1
	uninstall
	expect_silence
	sysupgrade
	expect_silence
}

test_the_login_shell_goes_on_unchanged() {
	local message=mine

	install_with 1
	expect "with soekris" "$(log_in && echo "$message")" mine
	sysupgrade
	expect "without it" "$(log_in >/dev/null && echo "$message")" mine
}
