# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the page's commands print on each board, as lines of "scene SCENE COMMAND out|err|code TEXT".

# scene NAME
scene() {
	local command part

	for command in why status; do
		soekrisctl $command --json >/tmp/out 2>/tmp/err && echo 0 >/tmp/code || echo $? >/tmp/code
		for part in out err code; do
			sed "s/^/scene $1 $command $part /" /tmp/$part >>/tmp/scenes
		done
	done
}

# program NAME LINE...: a script in /tmp, whose process has that name.
program() {
	local file=/tmp/$1

	shift
	put "$file" '#!/bin/sh' "$@"
	chmod +x "$file"
}

# As a daemon waits for a request, so that it is the one that raises the clock.
WAIT='read -t 1 <>/tmp/socket'

# work NAME MEANWHILE: a program of that name keeps CPU 0 busy, from a second on.
work() {
	program "$1" "$WAIT" 'while :; do :; done'
	taskset -c 0 "/tmp/$1" &
	$2
	kill $!
}

loads() {
	mkfifo /tmp/socket
	stay_on 1
	packets 1 1 25:900 45:600 90:300
	sleep 20
	scene running
	work backup 'packets 1 1 40:2500'
	scene later

	# shellcheck disable=SC2016 # for the script
	program rpcd 'for poll in $(seq 12); do' "$WAIT" \
		'i=0; while [ $i -lt 300 ]; do i=$((i + 1)); done' 'done'
	taskset -c 0 /tmp/rpcd
	scene polled
	sleep 70
	scene paused
	work '<img src=x>' 'sleep 3'
	scene markup
}

# The emulated boards have no firmware, so a copy of the policy's files stands in for them.
caps() {
	heat 88000 1 2
	cp -r "$POLICY" /tmp/policy 2>/dev/null || true
	echo 1400000 >/tmp/policy/bios_limit
	mount -o bind /tmp/policy "$POLICY"
	scene hot
	umount "$POLICY"
	heat 61500 0 0
}

meddling() {
	soekrisctl enable --min 700MHz --max 1.5GHz
	scene limited
	load_module holder cap_khz=1000000
	scene held
	rmmod holder
	program turbo "echo 1725000 >$CPUFREQ/policy1/scaling_max_freq"
	program nightly '/tmp/turbo; true'
	/tmp/nightly
	usleep 20000
	scene raised
	soekrisctl enable

	echo 30 >"$TUNABLES/max_slowdown"
	echo 800000 >"$TUNABLES/skip_freqs"
	scene tuned
	echo 5 >"$TUNABLES/max_slowdown"
	echo 384000 >"$TUNABLES/skip_freqs"
	soekrisctl enable
	scene restored

	program powersaver "echo performance >$CPUFREQ/policy1/scaling_governor"
	/tmp/powersaver
	scene taken
}

on_r7800() {
	heat 61500 0 0
	mv /lib/modules /lib/dropped
	scene missing
	mv /lib/dropped /lib/modules
	load_module cpufreq_soekris
	scene off
	soekrisctl enable
	scene started
	loads
	caps
	meddling
	soekrisctl disable
	rmmod cpufreq_dt
	scene driverless
}

on_rk3399() {
	govern schedutil
	soekrisctl enable
	scene clusters
	soekrisctl enable --max 600MHz
	scene one_voltage
	soekrisctl disable
	scene schedutil
}

on_boost() {
	echo 0 >"$CPUFREQ/boost"
	soekrisctl enable
	scene boost_off
	echo 1 >"$CPUFREQ/boost"
	usleep 20000
	scene boost_on
}

main() {
	"on_$BOARD"
	cat /tmp/scenes
}
