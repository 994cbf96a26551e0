# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For a kernel whose default governor is soekris, booted with the lowest frequency skipped.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# Select no governor.
board_up() {
	modprobe board && load_module cpufreq-dt
}

test_it_governs_from_boot_with_the_skips_of_the_command_line() {
	expect "governors" "$(cat $CPUFREQ/policy*/scaling_governor | xargs)" "soekris soekris"
	expect "modules" "$(grep -c soekris /proc/modules)" 0
	expect "skips" "$(cat $TUNABLES/skip_freqs)" 384000
	expect "the idle clock" "$(idle_clock 1)" 600000
	spin 1
	expect "the busy clock" "$(idle_clock 1)" "$(highest 1)"
	expect "writes of the skipped frequency" "$(grep -c ' 384000$' $HARDWARE/log)" 0
}
