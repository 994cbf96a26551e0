#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Tell the owner if soekris is on in the settings but is not installed, as after a sysupgrade.
#
# missing.keep has sysupgrade keep this file, so it must need nothing else of the package. procd
# runs it at boot, LuCI's overview shows what it prints, and /etc/profile reads it into the login
# shell, which the parentheses leave as it was.
#
# /etc has only links to it: there, apk would neither replace nor remove an older release's copy.
(
	[ ! -e /usr/sbin/soekrisctl ] || exit 0
	case $(uci -q get 'soekris.@soekris[-1].enabled') in
	1 | y | yes | on | true | enabled) ;;
	*) exit 0 ;;
	esac

	message="soekris is on in /etc/config/soekris, but is not installed.
A firmware upgrade keeps the settings and drops the packages.
The CPU runs without your limits, and skips no frequency.
Install the soekris packages that were built for this firmware.
To do without: uci set soekris.@soekris[-1].enabled=0; uci commit soekris"

	if [ "${1:-}" = boot ]; then
		echo "$message" | logger -t soekris -p daemon.warn
	else
		echo "$message"
	fi
)
