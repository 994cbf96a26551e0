# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# enable, disable and status, on the R7800's two policies and a router's kernel.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

test_enable_loads_the_module_and_switches_every_policy() {
	expect "the governors on offer" "$(every scaling_available_governors)" "performance performance"
	ctl 0 enable
	expect "the governors" "$(every scaling_governor)" "soekris soekris"
	says "policy1: soekris \(was performance\), 384 to 1725 MHz"
}

test_skips_and_limits_hold_from_the_first_switch() {
	forget_clocks
	ctl 0 enable --skip 1.4GHz --skip 600 mhz --min 500MHz --max 1,4 GHz
	usleep 300000
	never_at 384000 600000 1400000 1725000
	expect "usable" "$(every soekris/usable_freqs)" "800000 1000000 800000 1000000"
}

test_trading_a_skip_for_a_floor_never_opens_a_gap() {
	ctl 0 enable --skip 384MHz
	# Were the tool's own work load, the clock would be at the top throughout.
	echo 1 >$TUNABLES/ignore_nice_load
	AS='sched nice 10'
	usleep 500000
	forget_clocks
	ctl 0 enable --min 600MHz
	expect "the skips" "$(cat $TUNABLES/skip_freqs)" ""
	ctl 0 enable --skip 384MHz
	expect "the floors" "$(every scaling_min_freq)" "384000 384000"
	never_at 384000
}

test_twice_is_the_same_as_once() {
	ctl 0 enable --skip 384MHz --max 1.4GHz
	cp /tmp/out /tmp/first
	unchanged_by ctl 0 enable --skip 384MHz --max 1.4GHz
	cmp /tmp/out /tmp/first
}

enable_twice_then_disable() {
	put /etc/soekris.conf skip_freqs=384MHz up_threshold=60 policy1.max_freq=1GHz min_freq=800MHz
	ctl 0 enable
	expect "the ceilings" "$(every scaling_max_freq)" "1400000 1000000"
	ctl 0 enable --max 1725MHz
	expect "the ceilings, as flags win" "$(every scaling_max_freq)" "1725000 1725000"
	ctl 0 disable
}

test_disable_restores_what_the_first_enable_found() {
	modprobe cpufreq_soekris up_threshold=70
	limit min 600000
	limit max 1400000
	unchanged_by enable_twice_then_disable
}

test_keys_that_are_removed_go_back_to_what_they_were() {
	limit max 1400000
	put /tmp/other.conf skip_freqs=384MHz up_threshold=60 max_freq=1GHz min_freq=800MHz
	ctl 0 enable --config /tmp/other.conf
	expect up_threshold "$(cat $TUNABLES/up_threshold)" 60
	put /tmp/other.conf io_is_busy=yes
	ctl 0 enable --config /tmp/other.conf
	expect "the tunables" "$(cd $TUNABLES && cat skip_freqs up_threshold io_is_busy | xargs)" "80 1"
	expect "the limits" "$(every scaling_min_freq) $(every scaling_max_freq)" \
		"384000 384000 1400000 1725000"
}

test_disable_leaves_alone_what_enable_did_not_set() {
	ctl 0 enable
	limit max 1000000
	echo performance >$CPUFREQ/policy1/scaling_governor
	ctl 0 disable
	expect "the governors" "$(every scaling_governor)" "performance performance"
	expect "the ceilings" "$(every scaling_max_freq)" "1000000 1725000"
}

test_disable_with_nothing_to_undo_succeeds() {
	unchanged_by ctl 0 disable
	says "nothing to undo"
}

test_disable_turns_off_a_soekris_that_was_chosen_by_hand() {
	start up_threshold=70
	ctl 0 disable
	expect "the governors" "$(every scaling_governor)" "performance performance"
}

test_a_failure_on_the_second_policy_restores_the_first() {
	freeze $CPUFREQ/policy1/scaling_governor
	unchanged_by ctl 7 enable --skip 384MHz --max 1GHz --min 800MHz --save
	complains "policy1 refused soekris"
	[ ! -e /etc/soekris.conf ]
}

test_a_file_that_cannot_be_saved_changes_nothing() {
	ctl 0 enable --skip 384MHz
	cover /etc
	mount -o remount,ro /etc
	unchanged_by ctl 7 enable --skip 600MHz --max 1GHz --save
	complains "cannot write /etc/soekris.conf"
}

test_a_write_that_does_not_hold_fails_naming_the_governor_and_the_writer() {
	put /tmp/meddle "#!/bin/sh" "while usleep 30000; do" "echo performance >$POLICY/scaling_governor" "done"
	chmod +x /tmp/meddle
	background /tmp/meddle
	unchanged_by ctl 7 enable
	complains "policy0 accepted soekris, but (now )?runs performance"
	complains "was selected .* by meddle"
}

test_bad_input_names_its_place_and_applies_nothing() {
	put /etc/soekris.conf max_freq=1GHz "# fine so far" skip_freqs=384
	unchanged_by ctl 2 enable
	complains "/etc/soekris.conf:3: .*did you mean 384MHz"
	put /etc/soekris.conf "" min_freq=2GHz
	unchanged_by ctl 2 enable
	complains "/etc/soekris.conf:2: .*above policy1's highest"
	rm /etc/soekris.conf
	unchanged_by ctl 2 enable --config /etc/missing.conf
	unchanged_by ctl 2 enable --max 100MHz
	unchanged_by ctl 2 enable --skip 384MHz --max 500MHz
	unchanged_by ctl 2 enable --skip 384000,600000,800000,1000000,1400000,1725000
	complains "leaves policy0 no frequency"
}

test_a_skip_that_matches_nothing_gets_a_warning() {
	ctl 0 enable --skip 437.5MHz
	complains "warning: 437.5 MHz matches no frequency.* 384 600 800"
	expect "the skips" "$(cat $TUNABLES/skip_freqs)" 437500
}

test_save_keeps_comments_mode_and_symlink_and_lasts() {
	put /etc/real.conf "# mine" "max_freq = 1GHz # too hot" policy1.max_freq=800MHz
	chmod 640 /etc/real.conf
	ln -s real.conf /etc/soekris.conf
	ctl 0 enable --max 1.4GHz --skip 384MHz --save
	put /tmp/wanted "# mine" "max_freq = 1400MHz # too hot" "#policy1.max_freq=800MHz" \
		skip_freqs=384MHz
	diff /tmp/wanted /etc/real.conf
	expect "/etc" "$(stat -c %A /etc/* | xargs)" "-rw-r----- lrwxrwxrwx"
	unchanged_by ctl 0 enable
}

test_a_known_board_gets_its_skips_and_is_told() {
	board_is netgear,r7800 qcom,ipq8065 qcom,ipq8064
	forget_clocks
	ctl 0 enable
	says "ipq806x.*skipping 384 MHz"
	says "https://github.com/openwrt/openwrt/pull/4033"
	unchanged_by ctl 0 enable
	says ipq806x
	usleep 200000
	never_at 384000
}

test_the_owners_setting_beats_the_board_table() {
	board_is qcom,ipq8064
	ctl 0 enable
	ctl 0 enable --skip none
	expect "with --skip none" "$(cat $TUNABLES/skip_freqs)" ""
	ctl 0 enable --max 384MHz
	expect "with a ceiling on the skip" "$(cat $TUNABLES/skip_freqs)" ""
	put /etc/soekris.conf skip_freqs=
	ctl 0 enable
	expect "with an empty list" "$(cat $TUNABLES/skip_freqs)" ""
	rm /etc/soekris.conf
	echo 600000 >$TUNABLES/skip_freqs
	ctl 0 enable
	expect "with the module's own list" "$(cat $TUNABLES/skip_freqs)" 600000
	omits ipq806x
}

test_state_is_under_var_run_where_there_is_no_run() {
	rmdir /run
	mkdir -p /var/run
	ctl 0 enable --max 1GHz
	expect "the files" "$(echo /var/run/*.state)" /var/run/soekrisctl.state
	ctl 0 disable
	expect "the ceilings" "$(every scaling_max_freq)" "1725000 1725000"
}

test_an_offline_policy_is_restored_once_it_is_back() {
	ctl 0 enable
	echo 0 >/sys/devices/system/cpu/cpu1/online
	ctl 0 status
	omits policy1
	ctl 0 enable
	ctl 0 disable
	complains "policy1 is offline"
	echo 1 >/sys/devices/system/cpu/cpu1/online
	ctl 0 disable
	expect "the governors" "$(every scaling_governor)" "performance performance"
}

test_runs_at_the_same_time_take_turns() {
	soekrisctl enable --max 1GHz --save &
	soekrisctl enable --min 600MHz --save &
	wait
	expect "the saved keys" "$(grep -c _freq= /etc/soekris.conf)" 2
	ctl 0 disable
	expect "the limits" "$(every scaling_min_freq) $(every scaling_max_freq)" \
		"384000 384000 1725000 1725000"
}

test_no_root_gets_one_sentence() {
	local command

	for command in enable disable doctor compare; do
		AS=nobody unchanged_by ctl 3 $command
		one_sentence "as root"
	done
}

test_no_module_gets_one_sentence() {
	cover /lib/modules
	unchanged_by ctl 5 enable
	one_sentence "module cannot be loaded.*install"
}

test_status_works_without_root_under_any_governor() {
	AS=nobody ctl 0 status
	says "governor +performance"
	says "usable +384 600 800 1000 1400 1725 MHz"
	says "1725 MHz \|#+ *\|"
	omits "$(printf '\033')"
	ctl 0 enable --skip 384MHz
	heat 71500 1 2
	AS=nobody ctl 0 status
	says "period +1 ms"
	says "skipped +384 MHz"
	says "counters +jumps [0-9]+, falls"
	says "71.5 C, thermal cap at 1000 MHz"
	AS=nobody ctl 0 status --json
	json_has status_json_has_every_policys_state '
		.module_loaded and (.policies | map(.thermal_cap_khz) == [null, 1000000]) and
		(.policies[1] | .cpus == [1] and .driver == "cpufreq-dt" and .governor == "soekris" and
		 .period_us == 1000 and .skipped_khz == [384000] and .usable_khz[0] == 600000 and
		 .temperature_c == 71.5 and .counters.failed_switches == 0 and
		 (.time_in_state | length == 6 and .[5].seconds > 0))'
}

test_watch_shows_the_last_second() {
	ctl 0 enable --skip 384MHz
	timeout 3 soekrisctl status --watch --json >/tmp/lines || true
	expect "the looks" "$(wc -l </tmp/lines)" -ge 3
	sed -n 3p /tmp/lines >/tmp/out
	json_has watch_json_is_a_document_a_line \
		'[.policies[0].time_in_state[].seconds] | add > 0.9 and add < 1.2 and .[0] == 0'
}

test_doctor_and_compare_need_no_userspace_governor_and_respect_each_policy() {
	limit max 1400000
	board_is qcom,ipq8064
	forget_clocks
	# This board's clock does not slow its CPUs.
	unchanged_by ctl 1 doctor
	says "Stuck clock: policy1 is no faster at 1725 MHz than at 600 MHz"
	expect "policy0's clocks" "$(writes 0)" "600000 800000 1000000 1400000"
	unchanged_by ctl 0 compare --json
	never_at 384000
	json_has compare_times_each_kind_of_policy \
		'[.results[] | [.policy, .governor]] | unique | length == 4'
}
