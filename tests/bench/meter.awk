# SPDX-License-Identifier: GPL-2.0-only
# In the guest: a run's time, switches and energy, from the board's table, meter and log.
# "skips" has the frequencies that a policy's floor leaves out. A policy is its first CPU.

# Where power was not measured it is f * V^2, and a quarter of that while idle. A board
# without voltages gets a line from 1000 to 1250 mV.
function busy_power(policy, khz,    volts) {
	volts = 1 + (khz - bottom[policy]) / (top[policy] - bottom[policy]) / 4
	if ((policy, khz) in mv)
		volts = mv[policy, khz] / 1000
	return khz in busy_mw ? busy_mw[khz] : khz * volts * volts
}

function idle_power(policy, khz) {
	return khz in idle_mw ? idle_mw[khz] : busy_power(policy, khz) / 4
}

# Its time was counted as idle.
function add_busy(policy, khz, busy_s) {
	busy_energy += busy_power(policy, khz) * busy_s
	idle_energy -= idle_power(policy, khz) * busy_s
}

function reach(policy, us,    seconds_there) {
	us = us > until ? until : us
	seconds_there = (us - (at[policy] > since ? at[policy] : since)) / 1e6
	if (seconds_there > 0) {
		idle_energy += idle_power(policy, clock[policy]) * seconds_there * cpus[policy]
		at_floor += (clock[policy] <= floor[policy]) * seconds_there * cpus[policy]
	}
	at[policy] = us
}

FILENAME ~ /board$/ {
	count = split($1, ids, ",")
	policy = ids[1]
	all_cpus += cpus[policy] = count
	bottom[policy] = floor[policy] = 1e9
	for (i = 3; i <= NF; i++) {
		count = split($i, entry, ":")
		khz = entry[1] + 0
		if (khz > top[policy] && $i !~ /\+/)
			top[policy] = khz
		if (khz < bottom[policy])
			bottom[policy] = khz
		if (khz < floor[policy] && !index("," skips ",", "," khz ","))
			floor[policy] = khz
		if (count > 1)
			mv[policy, khz] = entry[2]
		if (count > 2) {
			idle_mw[khz] = entry[3]
			busy_mw[khz] = entry[4]
		}
	}
}

$1 == "since" { since = $2 }
$1 == "interrupts" { interrupts = $3 }
$1 == "busy" { add_busy($2, $3, $4 / 1e9) }

# An instruction takes 2 ns at the top clock.
$1 == "level" {
	seconds += $3 / 1e9
	until = since + seconds * 1e6
	work += $4 * 2e-9
	if ($2)
		add_busy(0, $2, $4 * 2e-9 * top[0] / $2)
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
	if (busy_energy && top[0] in busy_mw)
		print "mw", (busy_energy + idle_energy) / seconds
}
