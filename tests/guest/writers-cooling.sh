# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The writer of a limit, beside ACPI's cooling device. For the board n270.

# throttle STEPS: each takes 20% off the top.
throttle() {
	echo "$1" >/sys/devices/virtual/thermal/cooling_device0/cur_state
	usleep 50000
}

teardown() {
	throttle 0
}

test_a_hidden_write_is_not_blamed_on_who_lifts_the_cap() {
	start
	throttle 2
	limit max 1333000
	expect "the cap" "$(cat "$POLICY/scaling_max_freq")" 800000
	throttle 0
	expect "the cap afterwards" "$(cat "$POLICY/scaling_max_freq")" 1333000
	expect "the writer" "$(cat "$POLICY/soekris_writers/max_writer")" ""
}
