# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For suites that run on the host.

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
		# shellcheck disable=SC2181 # "if" would turn set -e off
		if [ $? = 0 ]; then
			echo "ok $name"
		else
			echo "# ${output//$'\n'/$'\n'# }"
			echo "not ok $name"
			failed=1
		fi
		rm -rf "$SCRATCH"
	done
	return $failed
}
