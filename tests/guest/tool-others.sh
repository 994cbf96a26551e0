# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# soekrisctl beside other writers and other drivers, on one CPU whose clock really slows it.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

# hold floor_khz=KHZ | cap_khz=KHZ...: as another driver, until let_go.
hold() {
	load_module holder "$@"
}

let_go() {
	[ ! -d /sys/module/holder ] || rmmod holder
	usleep 20000
}

teardown() {
	let_go
	forget_files
}

limits_are() {
	expect "the limits" "$(every scaling_min_freq) $(every scaling_max_freq)" "$*"
}

# imports SETTING...: those that are not commented out.
imports() {
	ctl 0 import
	expect "the settings" "$(grep -v '^#' /tmp/out | xargs)" "$*"
}

# script FILE LINE...
script() {
	local file=$1

	shift
	put "$file" '#!/bin/sh' "$@"
	chmod +x "$file"
}

# unit NAME LINE...: an enabled one.
unit() {
	local name=$1.service

	shift
	put "/etc/systemd/system/$name" '[Service]' "$@"
	mkdir -p /etc/systemd/system/multi-user.target.wants
	ln -s "../$name" /etc/systemd/system/multi-user.target.wants/
}

# As on DietPi: a unit runs a script outside /etc, and that runs a second.
test_a_script_that_another_calls_is_named_by_doctor_and_status() {
	local told="performance was selected [0-9.]+ (s|min) after boot by tee, run by clock, run by early"

	unit early ExecStart=/tmp/vendor/early
	script /tmp/vendor/early /tmp/vendor/clock true
	script /tmp/vendor/clock "echo performance | tee $POLICY/scaling_governor"
	ctl 0 enable
	omits warning
	/tmp/vendor/early
	ctl 1 doctor
	says "Governor overwritten: policy0 .*; $told"
	ctl 0 status
	says "$told"
	ctl 0 status --json
	json_has status_json_names_the_governors_writer '.policies[0] | .min_writer == null and
		(.governor_writer | .governor == "performance" and .seconds_after_boot > 0 and
		 .names[:3] == ["tee", "clock", "early"] and (.summary | contains("by tee, run")))'
	AS=nobody ctl 0 status
	omits "after boot|soekrisctl:"
	AS=nobody ctl 0 status --json
	json_has status_json_has_no_names_without_root '.policies[0].governor_writer == null'
}

test_a_limits_writer_is_named_under_any_governor_and_stays_text() {
	local name

	name=$(printf '/tmp/a "\033[2J\n\377,')
	load_module cpufreq_soekris
	script "$name" "echo 600000 >$POLICY/scaling_max_freq"
	"$name"
	ctl 0 status
	says 'scaling_max_freq was set to 600 MHz .* by a\\x20"\\x1b\[2J\\x0a\\xff,, run by'
	ctl 0 status --json
	json_has status_json_names_a_limits_writer \
		'.policies[0].max_writer | .khz == 600000 and .names[0] == "a\\x20\"\\x1b[2J\\x0a\\xff,"'
	ctl 0 doctor
	says 'Note: +On policy0, scaling_max_freq was set to 600 MHz .* by a\\x20'
}

test_the_tools_own_writes_are_not_reported() {
	ctl 0 enable --min 600MHz --max 1GHz
	ctl 0 status
	omits "after boot"
	ctl 0 disable
	ctl 0 doctor
	omits "after boot"
}

test_a_known_service_that_is_seen_writing_gets_its_cure() {
	unit power-profiles-daemon
	script /tmp/power-profiles-daemon "echo performance >$POLICY/scaling_governor"
	ctl 0 enable --max 600MHz
	omits warning
	/tmp/power-profiles-daemon
	ctl 1 doctor
	says "systemctl disable --now power-profiles-daemon"
}

test_a_unit_is_blamed_only_if_it_runs_a_shell() {
	unit clock "ExecStart=echo powersave | tee $CPUFREQ/policy*/scaling_governor"
	ctl 0 enable
	omits warning
	unit shell "ExecStart=/bin/sh -c 'echo powersave | tee $CPUFREQ/policy*/scaling_governor'"
	ctl 0 enable
	one_warning "shell.service \(line 2\) sets the governor too"
}

one_warning() {
	expect "the warnings" "$(grep -c warning /tmp/err)" 1
	complains "$1"
}

test_each_line_is_told_once_however_many_links_lead_to_it() {
	put /etc/rc.d/rc.local "cpufreq-set -g ondemand" true "cpufreq-set -c 1 -g ondemand"
	ln -s rc.d/rc.local /etc/rc.local
	ctl 0 enable
	expect "the lines" "$(grep -o '(line .)' /tmp/err | xargs)" "(line 1) (line 3)"
	echo "soekrisctl enable" >>/etc/rc.local
	ctl 0 enable
	omits warning
}

test_another_drivers_limits_are_not_imported_and_the_owners_beneath_them_are() {
	load_module cpufreq_soekris
	hold floor_khz=800000 cap_khz=1000000
	AS=nobody imports
	complains "left behind: policy0's scaling_min_freq=800000 \(another driver's floor"
	complains "left behind: policy0's scaling_max_freq=1000000 \(another driver's cap"
	limit min 600000
	limit max 1400000
	imports min_freq=600000 max_freq=1400000
	ctl 0 status
	says "the lower limit is another driver's; yours is 600 MHz"
	says "the upper limit is another driver's; yours is 1400 MHz"
	ctl 0 status --json
	json_has status_json_has_the_owners_limits '.policies[0] |
		[.min_khz, .max_khz, .own_min_khz, .own_max_khz] == [800000, 1000000, 600000, 1400000]'
}

test_import_loads_the_module_for_its_run_to_find_the_owners_limits() {
	limit min 600000
	hold floor_khz=1400000
	unchanged_by imports min_freq=600000
	complains "left behind: policy0's scaling_min_freq=1400000 \(another driver's floor"
	omits warning
	[ ! -d /sys/module/cpufreq_soekris ]
}

test_import_needs_no_module_while_no_limit_is_in_force() {
	cover /lib/modules
	unchanged_by imports
	omits "warning|another driver"
}

test_without_the_module_import_and_status_say_that_they_cannot_tell() {
	hold floor_khz=1400000
	AS=nobody unchanged_by imports
	says "^#min_freq=1400000$"
	complains "cannot tell your limits from another driver's.*as root"
	cover /lib/modules
	unchanged_by imports
	says "^#min_freq=1400000$"
	complains "cannot tell your limits from another driver's.*modprobe cpufreq_soekris"
	unchanged_by ctl 0 status
	says "only the module can tell"
	ctl 0 status --json
	json_has status_json_does_not_guess_the_owners_limits '.policies[0].own_min_khz == null'
}

test_doctor_leaves_another_drivers_floor_to_pass() {
	limit min 600000
	hold floor_khz=1400000
	unchanged_by ctl 0 doctor
	says "Another driver holds policy0 at or above 1400 MHz"
	says Healthy
	let_go
	limits_are 600000 1725000
}

test_doctor_writes_no_limit_that_it_cannot_tell_from_anothers() {
	hold floor_khz=1400000
	cover /lib/modules
	unchanged_by ctl 0 doctor
	says "limits that may not be yours are left alone"
	let_go
	limits_are 384000 1725000
	ctl 0 doctor
	says Healthy
}

test_enable_and_disable_restore_the_owners_limits_and_not_another_drivers() {
	limit min 600000
	limit max 1400000
	hold floor_khz=800000 cap_khz=1000000
	ctl 0 enable --min 384MHz --max 1725MHz
	ctl 1 doctor
	says "capped at 1000 of 1725 MHz, and not by you"
	omits "overwritten|owed"
	ctl 0 disable
	omits owed
	let_go
	limits_are 600000 1400000
}

test_a_floor_that_comes_after_the_module_has_gone_is_no_debt() {
	ctl 0 enable --min 600MHz
	govern performance
	rmmod cpufreq_soekris
	hold floor_khz=1400000
	ctl 0 disable
	let_go
	limits_are 384000 1725000
}

test_a_module_that_does_not_show_the_requests_needs_reloading() {
	start
	cover $POLICY/soekris_writers
	ctl 0 enable --min 600MHz --max 1400MHz
	ctl 0 disable
	govern soekris
	hold floor_khz=1400000
	ctl 0 enable
	unchanged_by ctl 5 enable --min 600MHz
	one_sentence "too old .* needs reloading"
}

test_larger_savings_are_hints() {
	local devfreq=/sys/class/devfreq aspm=/sys/module/pcie_aspm/parameters/policy

	put /etc/soekris.conf max_freq=600MHz
	cover /sys/class
	cover /sys/module
	put $devfreq/fb000000.gpu/governor performance
	put $devfreq/dmc/governor dmc_ondemand
	put $devfreq/dmc/available_governors "dmc_ondemand performance simple_ondemand"
	put $aspm "[default] performance powersave"
	ctl 0 doctor
	omits "devfreq|ASPM"
	put $devfreq/dmc/governor performance
	put $aspm "default [performance] powersave"
	ctl 0 doctor
	says "Note: .*memory controller.* 0.4 to 0.6 W.*echo dmc_ondemand >$devfreq/dmc/governor"
	says "Note: .*PCIe ASPM"
	says Healthy
	expect "the settings" "$(cat $devfreq/dmc/governor $aspm | xargs)" \
		"performance default [performance] powersave"
}
