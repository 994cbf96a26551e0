# SPDX-License-Identifier: GPL-2.0-only
# After figures.awk: the manual's tables and the README's, as files for scripts/publish in
# the directory "tables". There is one for each set, and targets, loads and headline.

FILENAME ~ /(loads|programs).list$/ {
	if (/^[a-z]/ && comment != "")
		described[$1] = comment
	comment = /^# / ? (comment == "" ? "" : comment " ") substr($0, 3) : ""
}

# Cells are separated by "|".
function add_row(cells) {
	row[++rows] = cells
}

function write_table(name,    file, width, i, j, count, field, rule, line) {
	file = tables "/" name
	for (i = 1; i <= rows; i++)
		for (j = split(row[i], field, "|"); j; j--)
			if (length(field[j]) > width[j])
				width[j] = length(field[j])
	for (j = 1; j in width; j++)
		rule = rule (j > 1 ? "  " : "") sprintf("%" width[j] "s", "") "#"
	gsub(/ /, "=", rule)
	gsub(/#==/, "  ", rule)
	sub(/#/, "", rule)

	for (i = 1; i <= rows; i++) {
		count = split(row[i], field, "|")
		for (line = j = ""; ++j <= count;)
			line = line sprintf("%-" width[j] "s  ", field[j])
		sub(/ +$/, "", line)
		print (i <= 2 ? rule "\n" : "") line >file
	}
	print rule >file
	rows = 0
}

function shown(governor, name, format) {
	return summarise(governor, name) ? sprintf(format, mean) : ""
}

function joined(a, b) {
	return a (a != "" && b != "" ? ", " : "") b
}

function summary(governor,    text) {
	if (run ~ /(busy|all-steps)$/)
		return shown(governor, "own_cpu", "%.2f%% of a CPU")
	if (run ~ / routed$/)
		return joined(shown(governor, "hook_instructions", "%+.0f instructions"),
			      shown(governor, "hook_of_stack", "%.1f%% of the kernel's"))
	if (run ~ / (idle|idle-tasks|boost)$/)
		text = shown(governor, "wakeups_per_s", "%.1f wakeups/s")
	else
		text = joined(shown(governor, "speed", "%.1f%%"), shown(governor, "p99_ms", "%.1f ms"))
	if (summarise(governor, "drops") && mean)
		text = joined(text, sprintf("%.0f lost", mean))
	text = joined(text, shown(governor, "clock_mhz", "%.0f MHz"))
	return joined(text, shown(governor, "energy", "E %.0f%%")) shown(governor, "mw", " (%.0f mW)")
}

# Where tuned ondemand beats soekris by more than a few percent.
function losses(    text) {
	if (summarise("soekris", "speed_over_tuned") && mean < -2)
		text = "speed"
	if (summarise("soekris", "p99_over_tuned") && mean > 0.1)
		text = joined(text, "latency")
	if (summarise("soekris", "of_tuned") && mean > 1.03)
		text = joined(text, "energy")
	return text
}

function where(    part) {
	split(run, part)
	return part[5] "|" part[2] (part[3] > 1 ? ", " part[3] " CPUs" : "")
}

# A column for each contender that the set has.
function write_set(set,    r, c, order, count, seen, cells) {
	for (r = 1; r <= run_count; r++)
		for (c = 1; index(runs[r], set " ") == 1 && c <= contenders[runs[r]]; c++)
			if (!seen[contender[runs[r], c]]++)
				cells = cells "|" (order[++count] = contender[runs[r], c])
	add_row("Load|Board" cells "|Switches/s|Loses on")

	for (r = 1; r <= run_count; r++) {
		run = runs[r]
		if (index(run, set " ") != 1)
			continue
		cells = where()
		for (c = 1; c <= count; c++)
			cells = cells "|" summary(order[c])
		add_row(cells "|" shown("soekris", "switches_per_s", "%.1f") "|" losses())
	}
	write_table(set)
}

# These lines share few contenders.
function write_cases(set,    r, c) {
	add_row("Load|Board|Governor|Result")
	for (r = 1; r <= run_count; r++) {
		run = runs[r]
		for (c = 2; index(run, set " ") == 1 && c <= contenders[run]; c++)
			add_row(where() "|" contender[run, c] "|" summary(contender[run, c]))
		if (index(run, set " ") == 1 && run in remark && remark[run] != remark[runs[r + 1]])
			add_row(where() "|published|" substr(remark[run], length("Published: ") + 1))
	}
	write_table(set)
}

function write_targets(    i, verdict) {
	add_row("Load|Board|Figure|Measured|Must|Goal|Verdict")
	for (i = 1; i <= target_count; i++)
		if ((verdict = judge(i)) != "")
			add_row(where() "|" target[6] "|" sprintf("%.2f", mean) "|" \
				(target[8] == "-" ? "" : target[7] " " target[8]) "|" \
				(target[9] == "-" ? "" : target[7] " " target[9]) "|" verdict)
	write_table("targets")
	printf "The simulator's speed and energy are within %.1f points of the emulator's on every\n" \
	       "one-CPU row that it can run, and on the jobs.\n", sqrt(worst_disagreement ^ 2) >(tables "/agreement")
}

function write_loads(    r, part, seen) {
	add_row("Load|What it is; work is given at the top clock")
	for (r = 1; r <= run_count; r++)
		if (split(runs[r], part) && !seen[part[5]]++)
			add_row(part[5] "|" described[part[5]])
	write_table("loads")
}

function headline(label, setup, cpus, load,    c, line) {
	run = first_run[setup, cpus, load]
	line = "| " label
	for (c = 1; c <= split("performance tuned soekris", names); c++)
		line = line " | " (label ~ /p99$/ ? shown(names[c], "p99_ms", "%.1f ms") : \
				   joined(shown(names[c], "speed", "%.0f%%"), shown(names[c], "mw", "%.0f mW")))
	print line " |" >(tables "/headline")
}

END {
	for (r = 1; r <= run_count; r++) {
		split(runs[r], part)
		if (part[1] ~ /^(cases|cost)$/ && !set_done[part[1]]++)
			write_cases(part[1])
		else if (!set_done[part[1]]++)
			write_set(part[1])
	}
	write_targets()
	write_loads()

	print "| | performance | tuned ondemand | soekris |\n|---|---|---|---|" >(tables "/headline")
	headline("Two tasks take turns on two CPUs: speed, power", "hikey", 4, "turns")
	headline("redis, one client: speed, power", "hikey", 4, "redis")
	headline("Samba, small files: speed, power", "hikey", 4, "samba")
	headline("40 ms bursts: speed, power", "hikey", 1, "bursts-40ms")
	headline("5 ms bursts: speed, power", "hikey", 1, "bursts-5ms")
	headline("5 ms every 16.7 ms: speed, power", "hikey", 1, "every-17ms")
	headline("An idle box's daemons: speed, power", "hikey", 1, "daemons")
	headline("A web server: speed, power", "hikey", 1, "web")
	headline("Packets, from silence to 70%: p99", "r7800", 2, "cold")
	headline("A video stream: p99", "r7800", 2, "video")
}
