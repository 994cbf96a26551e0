# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the page's commands print on an R7800, as lines of "scene SCENE COMMAND out|err|code TEXT".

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

# work MEANWHILE COMMAND...: on CPU 0. As at a prompt, the clock rises for what starts it.
work() {
	local meanwhile=$1

	shift
	taskset -c 0 "$@" >/dev/null &
	$meanwhile
	kill $!
}

main() {
	heat 61500 0 0
	mv /lib/modules /lib/dropped
	scene missing
	mv /lib/dropped /lib/modules
	load_module cpufreq_soekris
	scene off

	soekrisctl enable
	stay_on 1
	packets 1 1 25:900 45:600 90:300
	sleep 20
	scene running
	work 'packets 1 1 40:1200' gzip -c /dev/zero
	scene later

	printf '#!/bin/sh\nwhile :; do :; done\n' >'/tmp/<img src=x>'
	chmod +x '/tmp/<img src=x>'
	work 'sleep 2' '/tmp/<img src=x>'
	scene markup

	echo performance >"$CPUFREQ/policy1/scaling_governor"
	scene taken
	soekrisctl disable
	rmmod cpufreq_dt
	scene driverless
	cat /tmp/scenes
}
