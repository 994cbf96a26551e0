# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What soekrisctl says of the floor, on an RK3568: 408 to 1416 MHz have one voltage.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

test_status_names_the_fastest_entry_of_the_lowest_voltage() {
	ctl 0 status --json
	json_has another_governor_has_no_floor '.policies[0] | has("floor") and .floor == null'
	ctl 0 enable
	says "408 to [0-9]+ MHz, idling at 1416 MHz"
	AS=nobody ctl 0 status
	says "floor +1416 MHz, the fastest usable at the lowest voltage \([0-9]{3} mV\)"
	omits "nothing to save"
	ctl 0 status --prometheus
	says '^soekris_floor_frequency_hertz\{policy="0"\} 1416000000$'
	ctl 0 status --json
	json_has status_json_has_the_floor '.policies[0].floor | .khz == 1416000 and
		.reason == "lowest_voltage" and .microvolts > 500000 and .one_voltage == false'
}

test_status_names_max_slowdown_as_the_reason_from_20_up() {
	ctl 0 enable --max-slowdown 19
	says "idling at 1416"
	ctl 0 enable --max-slowdown 20
	omits idling
	ctl 0 status
	says "floor +408 MHz, the lowest usable, as max_slowdown is 20 or more"
}

test_one_voltage_leaves_nothing_to_save_and_no_load_to_blame() {
	ctl 0 enable --max 1416MHz
	ctl 0 status
	says "one voltage: there is nothing to save"
	ctl 0 why
	says "policy0: stays at the top even while idle"
	ctl 0 enable --max 408MHz
	ctl 0 status
	omits "nothing to save"
}

test_status_says_when_the_kernel_knows_no_voltages() {
	ctl 0 enable --max-slowdown 20
	sed 's/[0-9][0-9]*/0/g' $POLICY/soekris/usable_microvolts >/tmp/voltages
	mount -o bind /tmp/voltages $POLICY/soekris/usable_microvolts
	echo $POLICY/soekris/usable_microvolts >>/tmp/mounts
	ctl 0 status
	says "floor +408 MHz, the lowest usable, as the kernel knows no voltages"
	omits "nothing to save"
}

test_compare_sees_no_saving_in_a_clock_below_the_floor() {
	govern ondemand
	put /etc/soekris.conf max_slowdown=10
	unchanged_by ctl 0 compare --live 30s
	says "soekris ran with max_slowdown=10"
	says "soekris idles policy0 at 1416 MHz"
	omits "your old setup is the better"
}
