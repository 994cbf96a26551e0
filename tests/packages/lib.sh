# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the packaging suites share. A suite defines test_* functions, and ends with run_tests.

. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

SKIPPED=77
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

skip() {
	echo "$*"
	exit $SKIPPED
}

# same ACTUAL WANTED
same() {
	diff -u --label wanted --label got <(echo "$2") <(echo "$1")
}

# Each test runs under "set -e", in an empty directory.
run_tests() {
	local name output

	while read -r name; do
		[ "${ONLY:-$name}" = "$name" ] || continue
		output=$(
			exec 2>&1 </dev/null
			set -eo pipefail
			cd "$(mktemp -d -p "$WORK")"
			"test_$name"
		)
		case $? in
		0) echo "ok $name" ;;
		"$SKIPPED") echo "ok $name # SKIP ${output##*$'\n'}" ;;
		*) printf '# %s\nnot ok %s\n' "${output//$'\n'/$'\n'# }" "$name" ;;
		esac
	done < <(sed -n 's/^test_\([a-z0-9_]*\)().*/\1/p' "$0")
}
