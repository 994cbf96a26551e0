# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# policyN/soekris_writers/: who changed the governor and the limits.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

WRITERS=$VICTIM/soekris_writers
UNLIMITED=2147483647

# write_as NAME FILE TEXT: from a task of that name, in which printf's escapes count.
write_as() {
	(
		printf %b "$1" >/proc/self/comm
		echo "$3" >"$VICTIM/$2"
	)
	usleep 50000
}

# writer KNOB [FIELDS]: its value and its writer's name, or those fields.
writer() {
	cut -d' ' -f"${2:-2,3}" "$WRITERS/$1_writer" || echo unreadable
}

# unload_while_read MODULE
unload_while_read() {
	background taskset -c 1 sh -c "while cat $WRITERS/*; do :; done"
	usleep 50000
	rmmod "$1"
	stop_background
}

uptime_us() {
	awk '{ printf "%.0f\n", $1 * 1000000 }' /proc/uptime
}

test_who_took_the_policy_is_named_with_its_ancestors_and_the_time() {
	local before

	driver
	govern soekris
	printf '#!/bin/sh\n/tmp/clock\nexit\n' >/tmp/early
	printf '#!/bin/sh\necho powersave | %s %s\nexit\n' /tmp/tee $VICTIM/scaling_governor >/tmp/clock
	chmod +x /tmp/early /tmp/clock
	ln -sf "$(readlink -f /bin/sh)" /tmp/tee
	before=$(uptime_us)
	/tmp/early >/dev/null
	usleep 50000
	expect "the writer" "$(writer governor 2-5)" "powersave tee clock early"
	expect "the time" "$(writer governor 1)" -ge "$before"
	expect "the time" "$(writer governor 1)" -le "$(uptime_us)"
	expect "another policy's" "$(cat $POLICY/soekris_writers/governor_writer)" ""
}

test_the_taking_stands_until_soekris_is_selected_again() {
	driver
	take_over
	write_as first scaling_governor powersave
	write_as second scaling_governor userspace
	expect "the writer" "$(writer governor)" "powersave first"
	take_over
	expect "the writer afterwards" "$(writer governor)" ""
}

test_hotplug_and_suspend_take_nothing_away() {
	driver
	take_over
	write_as capper scaling_max_freq 1200000
	echo 0 >/sys/devices/system/cpu/cpu1/online
	expect "the writer while offline" "$(writer governor)" ""
	echo 1 >/sys/devices/system/cpu/cpu1/online
	suspend_to devices
	expect "the writer" "$(writer governor)" ""
	expect "the cap's" "$(writer max)" "1200000 capper"
}

test_each_limit_has_its_last_writer_under_any_governor() {
	driver
	expect "the writers at first" "$(writer min)$(writer max)" ""
	write_as floor scaling_min_freq 800000
	write_as cap scaling_max_freq 1600000
	expect "the writers" "$(writer min), $(writer max)" "800000 floor, 1600000 cap"
	take_over
	write_as soekrisctl scaling_max_freq 1300000
	expect "the writers" "$(writer min), $(writer max)" "800000 floor, 1300000 soekrisctl"
	expect "the requests" "$(cat $WRITERS/min_request $WRITERS/max_request | xargs)" "800000 1300000"
}

test_another_drivers_cap_is_not_the_request_and_has_no_writer() {
	driver
	fault thermal="1 800000"
	usleep 50000
	expect "the cap" "$(cat $VICTIM/scaling_max_freq)" 800000
	expect "the request" "$(cat $WRITERS/max_request)" -ge $TOP
	expect "the writer" "$(writer max)" ""
}

test_another_drivers_cap_leaves_the_programs_record() {
	driver
	write_as cap scaling_max_freq 1600000
	fault thermal="1 800000"
	expect "the writer" "$(writer max)" "1600000 cap"
}

test_a_write_that_another_cap_hides_ends_the_earlier_record() {
	driver
	write_as cap scaling_max_freq 1600000
	fault thermal="1 800000"
	write_as hidden scaling_max_freq $UNLIMITED
	expect "the request" "$(cat $WRITERS/max_request)" $UNLIMITED
	expect "the writer" "$(writer max)" ""
}

test_names_stay_text_and_are_for_root() {
	driver
	write_as 'a b\n"\\\033\0377%s' scaling_min_freq 800000
	expect "the name" "$(writer min 3)" 'a\x20b\x0a"\x5c\x1b\xff%s'
	write_as '\0' scaling_min_freq 1200000
	expect "an empty name" "$(writer min 3)" '\x00'
	expect "the modes" "$(stat -c %a $WRITERS/*_writer $WRITERS/*_request | xargs)" "400 400 400 444 444"
}

test_the_files_come_and_go_with_the_driver_and_the_module() {
	driver
	take_over
	write_as cap scaling_max_freq 1600000
	unload_while_read faulty
	driver
	expect "a new policy's writers" "$(writer governor)$(writer max)" ""
	unload_while_read cpufreq_soekris
	[ ! -e $WRITERS ] || fail "the directory was left behind"
	write_as earlier scaling_max_freq 1200000
	load_module cpufreq_soekris
	expect "an earlier write" "$(cat $WRITERS/max_request),$(writer max)" 1200000,
}

test_a_policy_that_was_offline_at_the_load_is_watched_once_governed() {
	driver
	rmmod cpufreq_soekris
	echo 0 >/sys/devices/system/cpu/cpu1/online
	load_module cpufreq_soekris
	echo 1 >/sys/devices/system/cpu/cpu1/online
	take_over
	write_as rival scaling_governor powersave
	expect "the writer" "$(writer governor)" "powersave rival"
}
