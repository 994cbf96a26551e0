# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# doctor gives the right cause, on one CPU whose clock really slows it.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

THERMAL=/sys/class/thermal

# Two frequencies are enough to time.
quick() {
	put /etc/soekris.conf skip_freqs=600MHz,800MHz,1000MHz,1400MHz
}

# trip NUMBER MILLIDEGREES [ZONE]: a passive one.
trip() {
	put "$THERMAL/thermal_zone${3:-0}/trip_point_$1_type" passive
	put "$THERMAL/thermal_zone${3:-0}/trip_point_$1_temp" "$2"
}

# tie TRIP [ZONE]: to the cooling device, as a cooling map does.
tie() {
	ln -s ../cooling_device0 "$THERMAL/thermal_zone${2:-0}/cdev0"
	put "$THERMAL/thermal_zone${2:-0}/cdev0_trip_point" "$1"
}

test_a_cap_on_a_cool_chip_was_not_released() {
	limit max 1000000
	heat 35000 0 2
	trip 0 70000
	ctl 1 doctor
	says "Thermal cap not released: cooling_device0 still holds policy0 to 1000 of 1725 MHz, at 35 C"
	says "echo 0 >$THERMAL/cooling_device0/cur_state"
	omits "throttling|Improve the cooling"
	# Just below the trip point, a cap is on its way out.
	heat 67000 0 2
	ctl 1 doctor
	says "Thermal throttling: the kernel caps"
}

test_a_cap_for_another_zones_heat_is_throttling() {
	limit max 1000000
	heat 50000 0 2
	tie 0
	trip 0 70000
	put $THERMAL/thermal_zone1/type skin
	put $THERMAL/thermal_zone1/temp 46000
	trip 0 45000 1
	tie 0 1
	ctl 1 doctor
	says "Thermal throttling: the kernel caps"
}

# The RK3328 has a passive trip point at 70 C, and its cooling map at the next.
test_only_a_trip_point_with_a_cooling_map_throttles() {
	quick
	heat 75000 0 0
	trip 0 70000
	trip 1 85000
	tie 1
	ctl 0 doctor
	says Healthy
	heat 86000 0 0
	ctl 1 doctor
	says "Thermal throttling: policy0 is past its passive trip point, at 86 C"
}

test_great_heat_is_a_finding_unless_the_kernel_is_set_to_handle_it() {
	quick
	heat 95000 0 0
	ctl 1 doctor
	says "Overheating: policy0 runs at 95 C, and no trip point"
	trip 0 100000
	tie 0
	ctl 0 doctor
	says "Note: .*will slow it at 100 C"
}

test_a_pis_under_voltage_alarm_is_seen_even_if_it_passes() {
	local alarm=/sys/class/hwmon/hwmon1/in0_lcrit_alarm

	quick
	cover /sys/class
	put /sys/class/hwmon/hwmon0/name nct6775
	put /sys/class/hwmon/hwmon0/in0_lcrit_alarm 1
	put /sys/class/hwmon/hwmon1/name rpi_volt
	put $alarm 0
	ctl 0 doctor
	put $alarm 1
	put /tmp/recover "until [ -e /run/soekrisctl.undo ]; do usleep 10000; done" "echo 0 >$alarm"
	background sh /tmp/recover
	ctl 1 doctor
	says "Under-voltage throttling"
	expect "the alarm" "$(cat $alarm)" 0
}

test_a_hold_that_never_ends_is_a_finding() {
	quick
	start sampling_down_factor=100000
	ctl 1 doctor
	says "Long hold: at sampling_down_factor=100000, soekris keeps policy0 up for [0-9]+ s"
	echo 1000 >$TUNABLES/sampling_down_factor
	ctl 0 doctor
}

test_a_known_board_that_can_run_at_a_bad_frequency_is_a_finding() {
	board_is qcom,ipq8065
	limit max 800000
	ctl 0 doctor
	govern ondemand
	ctl 1 doctor
	says "Bad frequency: ondemand can run policy0 at 384 MHz, which ipq806x should skip"
	ctl 0 enable --skip 1400MHz
	ctl 1 doctor
	says "Your skip_freqs replaces the board's list"
	ctl 0 enable --skip 1400MHz --min 600MHz
	ctl 0 doctor
}

test_a_script_that_overrides_a_configured_limit_is_named() {
	quick
	echo max_freq=1725MHz >>/etc/soekris.conf
	put /etc/rc.local "#!/bin/sh" "echo 1000000 >$POLICY/scaling_max_freq"
	ctl 0 enable --skip 600MHz,800MHz
	ctl 1 doctor
	says "Another scaling_max_freq is set by /etc/rc.local \(line 2\)"
	sh /etc/rc.local
	usleep 20000
	ctl 1 doctor
	says "scaling_max_freq is configured as 1725 MHz, and is 1000; .* set to 1000 MHz .* by sh"
	says "It is set by /etc/rc.local \(line 2\)"
}

test_armbians_limits_are_named_although_the_file_is_off() {
	quick
	put /etc/armbian-release ""
	put /etc/default/cpufrequtils ENABLE=false MIN_SPEED=384000 MAX_SPEED=1725000
	ctl 0 enable --min 1725MHz
	limit min 384000
	ctl 1 doctor
	says "scaling_min_freq is configured as 1725 MHz, and is 384"
	says "It is set by Armbian's"
	says "Remove MIN_SPEED in /etc/default/cpufrequtils \(line 2\)"
	says "^1 finding"
}
