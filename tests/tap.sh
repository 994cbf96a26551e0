# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For suites that run on the host.

SKIPPED=77

# skip WHY
skip() {
	echo "$*"
	exit $SKIPPED
}

# run_tests: run each test_* function, or only $ONLY, under "set -e" and with an
# empty directory in $SCRATCH. Call it without "set -e".
run_tests() {
	local name output failed=0

	for name in $(compgen -A function test_); do
		name=${name#test_}
		[ "${ONLY:-$name}" = "$name" ] || continue
		SCRATCH=$(mktemp -d)
		output=$(
			exec 2>&1
			set -e
			"test_$name"
		)
		case $? in
		0) echo "ok $name" ;;
		"$SKIPPED") echo "ok $name # SKIP ${output##*$'\n'}" ;;
		*)
			echo "# ${output//$'\n'/$'\n'# }"
			echo "not ok $name"
			failed=1
			;;
		esac
		rm -rf "$SCRATCH"
	done
	return $failed
}
