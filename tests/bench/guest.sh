# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# One contender on one board: run each load with each seed, and print
# "figure LOAD SEED NAME VALUE", and "clock LOAD MICROSECONDS KHZ" around one burst.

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

meter_figures() {
	awk -v skips="$SKIPS" -f /tests/meter.awk /tests/board /tmp/meter $HARDWARE/log
}

print_clock() {
	awk -v load="$1" 'FILENAME ~ /figures$/ { if ($1 == "middle_us") due = $2; next }
	due && $1 < due - 20000 { first = $3 }
	due && $1 >= due - 20000 && $1 < due + 200000 { rest = rest "clock " load " " $1 - due " " $3 "\n" }
	END { if (due) printf "clock %s -20000 %d\n%s", load, first, rest }' /tmp/figures $HARDWARE/log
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
			meter_figures >>/tmp/figures
			grep -v middle_us /tmp/figures | sed "s/^/figure $load $SEED /"
			[ "$SEED" != 1 ] || print_clock "$load"
			reset_all
		done
	done
}
