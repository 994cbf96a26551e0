# SPDX-License-Identifier: GPL-2.0-only
# After figures.awk: a table and the targets on standard output, results.json in the
# directory "out", and gnuplot's data in the directory "plots".

BEGIN {
	columns = split("speed p50_ms p99_ms drops energy mw energy_idle0 energy_idle50 at_floor " \
			"switches_per_s wakeups_per_s own_cpu clock_mhz hook_instructions " \
			"hook_of_stack of_bound sim_speed sim_energy", key)
	split("speed%,p50 ms,p99 ms,drops,energy%,mW,idle 0%,idle 50%,floor%,switch/s,wakeup/s," \
	      "own CPU%,MHz,hook,of stack%,of bound,sim speed,sim energy", title, ",")
	split("1 2 2 0 1 1 1 1 1 1 1 2 0 0 1 2 1 1", digits)
}

$1 == "clock" && $2 == "main" && $7 == "bursts-40ms" {
	if ($6 != traced)
		printf "%s%s\n", traced ? "200 " mhz "\n\n\n" : "", $6 >(plots "/burst.dat")
	traced = $6
	print $8 / 1000, mhz = $9 / 1000 >(plots "/burst.dat")
}

function cell(governor, column,    format, spread) {
	if (!summarise(governor, key[column]))
		return "-"
	format = "%." digits[column] "f"
	spread = sprintf(format, (high - low) / 2)
	return sprintf(format, mean) (spread + 0 ? "~" spread : "")
}

function print_table(    part, i, column, line) {
	split(run, part)
	printf "\n%s: %s, %d CPU%s, HZ=%d\n", part[5], part[2], part[3], (part[3] > 1 ? "s" : ""), part[4]
	if (run in remark)
		print remark[run]
	for (i = 0; i <= contenders[run]; i++) {
		line = sprintf("  %-14s", i ? contender[run, i] : "")
		for (column = 1; column <= columns; column++)
			if (summarise("performance", key[column]) || summarise("soekris", key[column]))
				line = line sprintf(" %10s", i ? cell(contender[run, i], column) : title[column])
		print line
	}
}

function write_json(governor,    part, column, json) {
	split(run, part)
	json = sprintf("{\"set\": \"%s\", \"board\": \"%s\", \"cpus\": %d, \"hz\": %d, " \
		       "\"load\": \"%s\", \"governor\": \"%s\", \"seeds\": %d", part[1], part[2],
		       part[3], part[4], part[5], governor, seeds[run, governor])
	for (column = 1; column <= columns; column++)
		if (summarise(governor, key[column]))
			json = json sprintf(", \"%s\": {\"mean\": %.3f, \"min\": %.3f, \"max\": %.3f}",
					    key[column], mean, low, high)
	printf "%s\n  %s}", written++ ? "," : "[", json >(out "/results.json")
}

function write_point(governor,    part, speed) {
	split(run, part)
	if (part[1] != "main" || part[5] !~ /^bursts-/ || !summarise(governor, "speed"))
		return
	speed = mean
	summarise(governor, "energy")
	print part[5], governor, mean, speed >(plots "/speed-energy.dat")
}

function print_targets(    i, verdict, missed) {
	print "\nTargets"
	for (i = 1; i <= target_count; i++) {
		verdict = judge(i)
		missed += verdict == "MISSED"
		if (verdict != "")
			printf "  %-13s %-12s %d CPU  %-16s %-17s %8.2f  must %s %-5s goal %s\n", verdict,
			       target[2], target[3], target[5], target[6], mean, target[7], target[8], target[9]
	}
	if (worst_run) {
		verdict = worst_disagreement ^ 2 > 9 ? "MISSED" : "met"
		missed += verdict == "MISSED"
		printf "  %-13s the simulator is within 3 points: %+.1f at worst, in %s\n", verdict,
		       worst_disagreement, worst_run
	}
	print missed + 0, "missed"
}

END {
	print "Emulated boards. Speed and energy are shares of performance's. Where there are no mW, energy"
	print "is a model with idle power at 25% of busy power, then at 0 and 50%. ~ is half the range over"
	print "the seeds. \"sim\" is the simulator's figure less this one."
	for (r = 1; r <= run_count; r++) {
		run = runs[r]
		print_table()
		for (c = 1; c <= contenders[run]; c++) {
			write_json(contender[run, c])
			write_point(contender[run, c])
		}
	}
	print "\n]" >(out "/results.json")
	print_targets()
	if (traced)
		print 200, mhz >(plots "/burst.dat")
}
