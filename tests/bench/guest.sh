# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# One contender on one board: run each load with each seed, and print
# "figure LOAD SEED NAME VALUE", and "clock LOAD MICROSECONDS KHZ" around one burst.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

select_contender() {
	local setting file floor

	floor=$(frequencies 0 | grep -vxF "$(echo "$SKIPS" | tr , '\n')" | head -n 1)
	[ "$GOVERNOR" != soekris ] || load_module cpufreq_soekris
	govern "$GOVERNOR"
	for setting in $SETTINGS; do
		setting=$(echo "$setting" | sed "s/FLOOR/$floor/; s/SKIPS/${SKIPS#-}/")
		for file in "$CPUFREQ"/policy*/"${setting%=*}" "$CPUFREQ/$GOVERNOR/${setting%=*}"; do
			[ ! -e "$file" ] || echo "${setting#*=}" >"$file"
		done
	done
}

# Power is f * V^2. A board without voltages gets a line from 1000 to 1250 mV.
# An instruction takes 2 ns at the top clock.
meter_figures() {
	awk -v top="$(highest)" -v bottom="$(lowest)" '
	FILENAME ~ /board$/ && FNR == 1 {
		for (i = 3; i <= NF; i++)
			if (split($i, entry, ":") == 2)
				mv[entry[1]] = entry[2]
	}
	$1 == "since" { since = $2 }
	$1 == "interrupts" { interrupts = $3 }
	$1 == "level" {
		seconds += $3 / 1e9
		work += $4 * 2e-9
		if (!$2)
			next
		volts = ($2 in mv ? mv[$2] : 1000 + 250 * ($2 - bottom) / (top - bottom)) / 1000
		busy = $4 * 2e-9 * top / $2
		busy_energy += $2 * volts * volts * busy
		idle_energy += $2 * volts * volts * ($3 / 1e9 - busy)
	}
	FILENAME ~ /log$/ && $1 >= since && $1 < since + seconds * 1e6 { switches++ }
	END {
		print "seconds", seconds
		printf "work_s %.7f\n", work
		print "wakeups_per_s", interrupts / seconds
		print "switches_per_s", switches / seconds
		if (busy_energy)
			print "busy_energy", busy_energy "\nidle_energy", idle_energy
	}' /tests/board /tmp/meter $HARDWARE/log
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
		command=$(awk -v load="$load" '$1 == load { $1 = ""; print }' /tests/loads.list)
		for SEED in $(seq "${SEEDS:?}"); do
			select_contender
			: >/tmp/figures
			eval "$command"
			meter_figures >>/tmp/figures
			grep -v middle_us /tmp/figures | sed "s/^/figure $load $SEED /"
			[ "$SEED" != 1 ] || print_clock "$load"
			reset_all
		done
	done
}
