# SPDX-License-Identifier: GPL-2.0-only
# Read the guests' rows and the targets, and work out each figure.
#
# A row is: KIND SET SETUP CPUS HZ GOVERNOR LOAD, and then
#   figure, simulated: SEED NAME VALUE     clock: MICROSECONDS KHZ     remark: TEXT
# A run is "SET SETUP CPUS HZ LOAD". The functions here are about the one in "run".
#
# Beside what the guests note, the figures are:
#   speed, energy     percentages of performance's
#   energy_idle0, 50  the same, had the model's idle power been 0 or 50% of busy power
#   of_tuned          energy, as a ratio to tuned ondemand's
#   of_bound          energy, as a ratio to the simulator's bound
#   p99_behind_ms     p99, less performance's
#   speed_over_tuned, p99_over_tuned   less tuned ondemand's
#   extra_wakeups     interrupts a second, less ondemand's
#   irqs_a_wakeup     the same, for each that ondemand adds to performance's
#   irqs_a_packet     interrupts for each packet, less performance's
#   hook_instructions the kernel's instructions for each packet, less performance's
#   hook_share        the same, as a percentage of all that a packet takes
#   hook_of_stack     and of the kernel's part of that alone
#   own_cpu           the percentage of a CPU that the governor takes
#   sim_speed, sim_energy   the simulator's figure, less the emulator's

FILENAME ~ /rows.txt$/ { run = $2 " " $3 " " $4 " " $5 " " $7 }

$1 == "figure" {
	if (!(run in contenders))
		runs[++run_count] = run
	if (!((run, $6) in seeds))
		contender[run, ++contenders[run]] = $6
	seeds[run, $6] = $8
	raw[run, $6, $8, $9] = $10
	if ($5 == 100 && !(($3, $4, $7) in first_run))
		first_run[$3, $4, $7] = run
}

$1 == "simulated" { raw[run, "simulator", $8, $9] = $10 }

$1 == "remark" && NF > 7 {
	remark[run] = $0
	for (i = 0; i < 7; i++)
		sub(/^[^ ]+ /, "", remark[run])
}

FILENAME ~ /targets.list$/ && /^[a-z]/ && ($1, $2, $3) in first_run {
	targets[++target_count] = first_run[$1, $2, $3] " " $4 " " $5 " " $6 " " $7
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

function energy(governor, seed, idle_weight) {
	return get(governor, seed, "busy_energy") + idle_weight * get(governor, seed, "idle_energy")
}

function minus(a, b) {
	return a == "" || b == "" ? "" : a - b
}

function over(a, b, scale) {
	return a == "" || b == "" || !(b + 0) ? "" : scale * a / b
}

function versus(governor, other, seed, name) {
	return minus(value(governor, seed, name), value(other, seed, name))
}

function own_cpu(governor, seed,    part) {
	split(run, part)
	if (has(governor, seed, "timer_ns"))
		return (rate(governor, seed, "timer_ns") - rate("performance", seed, "timer_ns")) / 1e7 / part[3]
	# Instructions beyond performance's, where both did the same work.
	if ((part[3] > 1 && part[1] != "cost") || has(governor, seed, "speed") || value(governor, seed, "drops") + 0)
		return ""
	return over(versus(governor, "performance", seed, "work_s"), value(governor, seed, "seconds"),
		    100 / part[3])
}

# One seed's value of a figure, or "" if the run has none.
function value(governor, seed, name,    weight) {
	if (has(governor, seed, name))
		return get(governor, seed, name)
	if (name == "speed")
		return over(value("performance", seed, "time_us"), value(governor, seed, "time_us"), 100)
	if (name ~ /^p.._ms$/)
		return over(value(governor, seed, substr(name, 1, 3) "_us"), 1000, 1)
	if (name == "clock_mhz")
		return over(value(governor, seed, "clock_khz"), 1000, 1)
	if (name ~ /^energy/ && has(governor, seed, "busy_energy") && !has(governor, seed, "speed")) {
		weight = name == "energy" ? 1 : name == "energy_idle50" ? 2 : 0
		if (weight == 1 || !has(governor, seed, "mw"))
			return 100 * energy(governor, seed, weight) / energy("performance", seed, weight)
	}
	if (name == "of_tuned")
		return over(value(governor, seed, "energy"), value("tuned", seed, "energy"), 1)
	if (name == "of_bound" && governor == "soekris")
		return over(value(governor, seed, "energy"), value("simulator", seed, "energy"),
			    value("simulator", seed, "of_bound"))
	if (name == "p99_behind_ms")
		return versus(governor, "performance", seed, "p99_ms")
	if (name ~ /_over_tuned$/)
		return versus(governor, "tuned", seed, name ~ /^p99/ ? "p99_ms" : "speed")
	if (name == "extra_wakeups")
		return versus(governor, "ondemand", seed, "wakeups_per_s")
	if (name == "irqs_a_wakeup")
		return over(value(governor, seed, "extra_wakeups"), versus("ondemand", "performance", seed, "wakeups_per_s"), 1)
	if (name == "irqs_a_packet")
		return over(versus(governor, "performance", seed, "wakeups_per_s"),
			    value(governor, seed, "packets"), value(governor, seed, "seconds"))
	if (name == "hook_instructions")
		return over(versus(governor, "performance", seed, "stack_ns"), 2, 1)
	if (name == "hook_of_stack")
		return over(value(governor, seed, "hook_instructions"), value("performance", seed, "stack_ns"), 200)
	if (name == "hook_share" && has(governor, seed, "stack_ns"))
		return over(value(governor, seed, "hook_instructions") * value(governor, seed, "packets"),
			    value("performance", seed, "work_s") / 2e-9, 100)
	if (name ~ /^sim_/ && governor == "soekris" && run ~ /^([^ ]+ [^ ]+ 1|jobs) /)
		return versus("simulator", governor, seed, substr(name, 5))
	return name == "own_cpu" ? own_cpu(governor, seed) : ""
}

# Set mean, low and high over the seeds, and return whether there are any.
function summarise(governor, name,    seed, x, count) {
	mean = count = 0
	for (seed = 1; (run, governor) in seeds && seed <= seeds[run, governor]; seed++) {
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

function meets(operator, bound) {
	return bound == "-" || (operator == "<=" ? mean <= bound + 0 : mean >= bound + 0)
}

# Select a target's run, and fill target[]: 6 to 9 are its figure, operator, must and goal.
# Return the verdict, or "" if the runs lack the figure.
function judge(i) {
	split(targets[i], target)
	run = target[1] " " target[2] " " target[3] " " target[4] " " target[5]
	if (!summarise("soekris", target[6]))
		return ""
	return !meets(target[7], target[8]) ? "MISSED" : meets(target[7], target[9]) ? "met" : "short of goal"
}

# The simulator must agree with the emulator on the main rows.
END {
	for (r = 1; r <= run_count; r++) {
		for (n = split("sim_speed sim_energy", names); n; n--) {
			run = runs[r]
			if (summarise("soekris", names[n]) && mean * mean >= worst_disagreement ^ 2) {
				worst_disagreement = mean
				worst_run = run
			}
		}
	}
}
