# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# One contender on one board: run each load with each seed, and print
# "KIND LOAD SEED" before each line of its figures, and of the board's meter and log.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

floor() {
	frequencies 0 | grep -vxF "$(echo "$SKIPS" | tr , '\n')" | head -n 1
}

select_contender() {
	local setting file

	[ "$GOVERNOR" != soekris ] || load_module cpufreq_soekris
	govern "$GOVERNOR"
	for setting in $SETTINGS; do
		# On a board that it knows, soekris is left to find its own skips.
		[ "$TREE:$setting" != known:skip_freqs=SKIPS ] || continue
		setting=$(echo "$setting" | sed "s/FLOOR/$(floor)/; s/SKIPS/${SKIPS#-}/")
		for file in "$CPUFREQ"/policy*/"${setting%=*}" "$CPUFREQ/$GOVERNOR/${setting%=*}"; do
			[ ! -e "$file" ] || echo "${setting#*=}" >"$file"
		done
	done
}

main() {
	local load command

	CPUS=$(nproc)
	LOOPS=$(bursts calibrate)
	export CPUS LOOPS
	load_module disk
	for load in $LOADS; do
		command=$(awk -v load="$load" '$1 == load { $1 = ""; print }' /tests/*.list)
		for SEED in $(seq "${SEEDS:?}"); do
			select_contender
			: >/tmp/figures
			export GRAPH=/graphs/$load.$SEED
			eval "$command"
			sed "s/^/log $load $SEED /" $HARDWARE/log
			sed "s/^/meter $load $SEED /" /tmp/meter
			sed "s/^/figure $load $SEED /" /tmp/figures
			reset_all
		done
	done
}
