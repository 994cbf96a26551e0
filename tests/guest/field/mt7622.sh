# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# openwrt/openwrt 5025: the MT7622 hangs on reboot from 300 MHz. The guest reboots with
# the governor running, and tests/robustness/shutdown reads its writes.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

main() {
	driver cluster=2 table=300000,437500,600000,1350000
	fault shout=1
	echo 300000 >/sys/module/cpufreq_soekris/parameters/skip_freqs
	govern soekris
	sleep 1
	reboot -f
}
