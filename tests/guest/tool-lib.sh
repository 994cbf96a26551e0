# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The vocabulary of soekrisctl's guest tests. Run them through tests/tool/guest.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# ctl EXIT_CODE ARGUMENT...: run it, with its output in /tmp/out and /tmp/err.
ctl() {
	local wanted=$1 status=0

	shift
	${AS:-} soekrisctl "$@" >/tmp/out 2>/tmp/err || status=$?
	echo "\$ soekrisctl $*"
	cat /tmp/out /tmp/err
	expect "the exit code" $status "$wanted"
}

# For AS.
nobody() {
	echo nobody:x:65534:65534::/:/bin/sh >/etc/passwd
	su nobody -c "/usr/sbin/$*"
}

# says, complains and omits take an extended regular expression.
says() {
	grep -qE -- "$1" /tmp/out || fail "standard output lacks: $1"
}

complains() {
	grep -qE -- "$1" /tmp/err || fail "standard error lacks: $1"
}

omits() {
	! grep -E -- "$1" /tmp/out /tmp/err || fail "the output has: $1"
}

one_sentence() {
	expect "the lines of output" "$(cat /tmp/out /tmp/err | wc -l)" 1
	complains "$1"
}

# json_has NAME FILTER: the host holds the last output against a jq filter, as a test of its own.
json_has() {
	printf 'json\t%s\t%s\t%s\n' "$1" "$(echo "$2" | tr '\t\n' '  ')" "$(tr -d '\n' </tmp/out)" \
		>/dev/console
}

# every FILE: its value in each policy.
every() {
	cat "$CPUFREQ"/policy*/"$1" | xargs
}

# Everything that a command might leave changed.
settings() {
	grep . "$CPUFREQ"/policy*/scaling_governor "$CPUFREQ"/policy*/scaling_m??_freq
	grep -s '' "$CPUFREQ"/[cos]*/* "$CPUFREQ"/policy*/[co]*/* || true
	cut -d' ' -f1 /proc/modules | sort
	grep -rs '' /run | grep -v soekrisctl.since || true
}

# unchanged_by COMMAND...
unchanged_by() {
	settings >/tmp/before
	"$@"
	settings | diff /tmp/before - || fail "$* changed something"
}

# forget_clocks, then never_at KHZ...: no policy's clock has been set to these since.
forget_clocks() {
	usleep 50000
	read -r FROM <$HARDWARE/now
}

never_at() {
	local khz

	for khz; do
		expect "switches to $khz" \
			"$(awk -v from="$FROM" -v khz="$khz" '$1 >= from && $3 == khz' $HARDWARE/log)" ""
	done
}

# put FILE LINE...
put() {
	local file=$1

	shift
	mkdir -p "${file%/*}"
	printf '%s\n' "$@" >"$file"
}

# cover DIRECTORY: hide it under an empty one until the end of the test.
cover() {
	mount -t tmpfs none "$1"
	echo "$1" >>/tmp/mounts
}

# freeze FILE: it keeps its value, and refuses writes.
freeze() {
	cat "$1" >/tmp/frozen
	mount -o bind /tmp/frozen "$1"
	mount -o remount,bind,ro "$1"
	echo "$1" >>/tmp/mounts
}

# board_is COMPATIBLE...: for the tool. The module goes by the real device tree, so it is made
# to show that board too, and one that the tool loads starts with the board's skips.
board_is() {
	cover /sys/firmware
	mkdir -p /sys/firmware/devicetree/base
	printf '%s\0' "$@" >/sys/firmware/devicetree/base/compatible
	mkdir -p /etc/bin
	cat >/etc/bin/modprobe <<-'END'
		#!/bin/sh
		board() { soekrisctl status --json | sed -n "s/^    \"$1\": [\"[]\(.*\)[]\"],$/\1/p"; }
		[ "$1" = cpufreq_soekris ] || exec busybox modprobe "$@"
		busybox modprobe "$1" "skip_freqs=$(board skip_khz | tr -d ' ')" || exit
		board name >/etc/board
		mount -o bind /etc/board /sys/module/cpufreq_soekris/parameters/board
	END
	chmod +x /etc/bin/modprobe
	PATH=/etc/bin:$PATH
	[ ! -d /sys/module/cpufreq_soekris ] || /etc/bin/modprobe cpufreq_soekris
}

# heat MILLIDEGREES CPU STEPS: a zone, and a cooling device that is so many steps down.
heat() {
	local dir=/sys/class/thermal

	grep -qsx /sys/class /tmp/mounts || cover /sys/class
	put $dir/thermal_zone0/type cpu-thermal
	put $dir/thermal_zone0/temp "$1"
	put $dir/cooling_device0/type "cpufreq-cpu$2"
	put $dir/cooling_device0/cur_state "$3"
}

uncover() {
	[ ! -e /tmp/mounts ] || tac /tmp/mounts | xargs -n 1 umount
	rm -f /tmp/mounts
}

forget_files() {
	uncover
	mkdir -p /run
	rm -f /run/soekrisctl.*
	cover /etc
}

teardown() {
	forget_files
}

forget_files
