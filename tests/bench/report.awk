# SPDX-License-Identifier: GPL-2.0-only
# From the guests' rows to a table on standard output, results.json in the directory
# "out", and gnuplot's data in the directory "plots".
#
# A row is: KIND SET BOARD CPUS HZ GOVERNOR LOAD, and then
#   figure: SEED NAME VALUE     clock: MICROSECONDS KHZ     remark: TEXT

BEGIN {
	columns = split("speed p50_ms p99_ms drops energy energy_idle0 energy_idle50 " \
			"switches_per_s wakeups_per_s own_cpu clock_mhz", key)
	split("speed%,p50 ms,p99 ms,drops,energy%,idle 0%,idle 50%,switch/s,wakeup/s,own CPU%,MHz",
	      title, ",")
	split("1 2 2 0 1 1 1 1 1 2 0", digits)
}

{ run = $2 " " $3 " " $4 " " $5 " " $7 }

$1 == "figure" {
	if (!(run in contenders))
		runs[++run_count] = run
	if (!((run, $6) in seeds))
		contender[run, ++contenders[run]] = $6
	seeds[run, $6] = $8
	raw[run, $6, $8, $9] = $10
}

$1 == "remark" && NF > 7 {
	remark[run] = $0
	for (i = 0; i < 7; i++)
		sub(/^[^ ]+ /, "", remark[run])
}

$1 == "clock" && $2 == "main" && $7 == "bursts-40ms" {
	if ($6 != traced)
		printf "%s%s\n", traced ? "200 " mhz "\n\n\n" : "", $6 >(plots "/burst.dat")
	traced = $6
	print $8 / 1000, mhz = $9 / 1000 >(plots "/burst.dat")
}

function has(governor, seed, name) {
	return (run, governor, seed, name) in raw
}

function get(governor, seed, name) {
	return raw[run, governor, seed, name]
}

function rate(governor, seed, name) {
	return get(governor, seed, name) / get(governor, seed, "seconds")
}

function energy(governor, seed, idle_share) {
	return get(governor, seed, "busy_energy") + idle_share * get(governor, seed, "idle_energy")
}

# One seed's value of a column, or "" if the load has none.
function value(governor, seed, name,    share, extra, part) {
	if (has(governor, seed, name))
		return get(governor, seed, name)
	if (name == "speed" && has(governor, seed, "time_us"))
		return 100 * get("performance", seed, "time_us") / get(governor, seed, "time_us")
	if (name ~ /^p.._ms$/ && has(governor, seed, "p50_us"))
		return get(governor, seed, substr(name, 1, 3) "_us") / 1000
	if (name == "clock_mhz" && has(governor, seed, "clock_khz"))
		return get(governor, seed, "clock_khz") / 1000
	if (name ~ /^energy/ && has(governor, seed, "busy_energy") && !has(governor, seed, "speed")) {
		share = name == "energy" ? 0.25 : name == "energy_idle50" ? 0.5 : 0
		return 100 * energy(governor, seed, share) / energy("performance", seed, share)
	}
	if (name != "own_cpu")
		return ""

	split(run, part)
	if (has(governor, seed, "timer_ns"))
		return (rate(governor, seed, "timer_ns") - rate("performance", seed, "timer_ns")) / 1e7 / part[3]
	# Instructions beyond performance's, where both did the same work.
	if (part[3] > 1 || has(governor, seed, "speed") ||
	    (has(governor, seed, "drops") && get(governor, seed, "drops")))
		return ""
	extra = get(governor, seed, "work_s") - get("performance", seed, "work_s")
	return 100 * extra / get(governor, seed, "seconds")
}

# Set mean, low and high over the seeds, and return whether there are any.
function summarise(governor, name,    seed, x, count) {
	mean = count = 0
	for (seed = 1; seed <= seeds[run, governor]; seed++) {
		x = value(governor, seed, name)
		if (x == "")
			continue
		x += 0
		if (!count++)
			low = high = x
		low = x < low ? x : low
		high = x > high ? x : high
		mean += x
	}
	if (count)
		mean /= count
	return count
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
			if (summarise("performance", key[column]))
				line = line sprintf(" %11s", i ? cell(contender[run, i], column) : title[column])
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

END {
	print "Emulated boards. Speed and energy are shares of performance's. Energy is a model, with"
	print "idle power at 25% of busy power, then at 0 and 50%. ~ is half the range over the seeds."
	for (r = 1; r <= run_count; r++) {
		run = runs[r]
		print_table()
		for (c = 1; c <= contenders[run]; c++) {
			write_json(contender[run, c])
			write_point(contender[run, c])
		}
	}
	print "\n]" >(out "/results.json")
	if (traced)
		print 200, mhz >(plots "/burst.dat")
}
