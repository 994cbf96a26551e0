# SPDX-License-Identifier: GPL-2.0-only
# In the guest: a run's time, switches and energy, from the board's table, meter and log.
# "top", "bottom" and "floor" are the highest, the lowest and the lowest usable frequency.

# Where power was not measured it is f * V^2, and a quarter of that while idle. A board
# without voltages gets a line from 1000 to 1250 mV.
function busy_power(khz,    volts) {
	volts = (khz in mv ? mv[khz] : 1000 + 250 * (khz - bottom) / (top - bottom)) / 1000
	return khz in busy_mw ? busy_mw[khz] : khz * volts * volts
}

function idle_power(khz) {
	return khz in idle_mw ? idle_mw[khz] : busy_power(khz) / 4
}

# Work is in seconds at the top clock. Its time was counted as idle.
function add_work(khz, work) {
	busy_energy += busy_power(khz) * work * top / khz
	idle_energy -= idle_power(khz) * work * top / khz
}

function reach(policy, us,    seconds_there) {
	us = us > until ? until : us
	seconds_there = (us - (at[policy] > since ? at[policy] : since)) / 1e6
	if (seconds_there > 0) {
		idle_energy += idle_power(clock[policy]) * seconds_there * cpus[policy]
		at_floor += (clock[policy] <= floor + 0) * seconds_there * cpus[policy]
	}
	at[policy] = us
}

FILENAME ~ /board$/ {
	count = split($1, ids, ",")
	all_cpus += cpus[ids[1]] = count
	for (i = 3; FNR == 1 && i <= NF; i++) {
		count = split($i, entry, ":")
		if (count > 1)
			mv[entry[1]] = entry[2]
		if (count > 2) {
			idle_mw[entry[1]] = entry[3]
			busy_mw[entry[1]] = entry[4]
		}
	}
}

$1 == "since" { since = $2 }
$1 == "interrupts" { interrupts = $3 }
$1 == "stretched" && $3 { add_work($2, $3 / 1e9) }

# An instruction takes 2 ns at the top clock.
$1 == "level" {
	seconds += $3 / 1e9
	until = since + seconds * 1e6
	work += $4 * 2e-9
	if ($2)
		add_work($2, $4 * 2e-9)
}

FILENAME ~ /log$/ {
	if ($2 in clock)
		reach($2, $1)
	at[$2] = $1
	clock[$2] = $3
	switches += $1 >= since && $1 < until
}

END {
	for (policy in clock)
		reach(policy, until)
	print "seconds", seconds
	printf "work_s %.7f\n", work
	print "wakeups_per_s", interrupts / seconds
	print "switches_per_s", switches / seconds
	print "at_floor", 100 * at_floor / seconds / all_cpus
	if (busy_energy)
		print "busy_energy", busy_energy "\nidle_energy", idle_energy
	if (busy_energy && top in busy_mw)
		print "mw", (busy_energy + idle_energy) / seconds
}
