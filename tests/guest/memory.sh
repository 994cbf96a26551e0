# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For the debug kernel, and last: it looks for what any test before it has leaked.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

test_a_start_without_memory_leaves_the_old_governor() {
	local nth=0 refused=0

	driver
	echo N >/sys/kernel/debug/failslab/ignore-gfp-wait
	echo 0 >/sys/kernel/debug/failslab/verbose
	exec 3>$VICTIM/scaling_governor 4>/proc/self/fail-nth
	# Fail each allocation in turn, until a start is over before that one.
	while :; do
		nth=$((nth + 1))
		echo userspace >&3
		echo $nth >&4
		echo soekris >&3 || true
		echo 0 >&4
		if grep -q soekris $VICTIM/scaling_governor; then
			[ $refused -le 10 ] || break
		else
			refused=$((refused + 1))
			[ $((nth % 4)) != 0 ] || old_governor_runs $((nth % 8 ? 800000 : 1200000))
			expect "the governor" "$(cat $VICTIM/scaling_governor)" userspace
		fi
		expect "allocations" $nth -le 200
	done
	still_governs $FLOOR $TOP
	govern performance
	expect "workers" "$(workers | wc -l)" 0
}

# kmemleak reports what is five seconds old, and unchanged between two scans.
test_nothing_has_leaked() {
	sleep 6
	echo scan >/sys/kernel/debug/kmemleak
	echo scan >/sys/kernel/debug/kmemleak
	expect "leaks" "$(cat /sys/kernel/debug/kmemleak)" ""
}
