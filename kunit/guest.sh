# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Run the KUnit suites in a guest, and print each case's result for tests/run.

main() {
	modprobe soekris_kunit
	dmesg | sed -n 's/^\[[ 0-9.]*\]     //p' |
		sed -nE "s/^((not )?ok) [0-9]+ test_(${ONLY:-.*})\$/\1 \3/p; t; /FAILED|Expected|==|seed/s/^/# /p"
}
