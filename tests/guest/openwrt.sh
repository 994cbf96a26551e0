# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# OpenWrt's service script and soekrisctl under BusyBox ash, on an R7800. tests/openwrt/root
# stands in for the rest of OpenWrt.

SERVICE=/etc/init.d/soekris
UCI=/etc/config/soekris

# A router with the packages just installed.
router() {
	mkdir -p /etc/config /etc/init.d /etc/rc.d /tmp/run /tmp/.uci
	[ -e /var ] || ln -s /tmp /var
	: >/etc/config/system
	reload_config
	cp /openwrt/soekris.init $SERVICE
	cp /openwrt/soekris.config $UCI
	: >/etc/openwrt_release
}

teardown() {
	[ ! -d /lib/dropped ] || mv /lib/dropped /lib/modules
	$SERVICE stop
	rm -f $UCI /etc/soekris.conf /etc/rc.d/* /tmp/.uci/* /tmp/run/soekris.*
	: >/tmp/log
}

# configure LINE...: enabled, with these lines.
configure() {
	printf '%s\n' "config soekris 'main'" "option enabled '1'" "$@" >$UCI
}

# of_policies FILE
of_policies() {
	cat "$CPUFREQ"/policy*/"$1" | xargs
}

expect_governor() {
	expect governors "$(of_policies scaling_governor)" "$1 $1"
}

skips() {
	xargs <"$TUNABLES/skip_freqs"
}

test_installing_does_not_switch_the_governor() {
	router
	$SERVICE start
	expect_governor performance
}

# turn 0|1: as "uci set" and "uci commit" would.
turn() {
	sed -i "s/enabled '.'/enabled '$1'/" $UCI
}

reload_all() {
	reload_config
	sleep 4
}

test_the_first_reload_config_after_installing_works() {
	router
	$SERVICE start
	turn 1
	reload_all
	expect_governor soekris
	turn 0
	reload_all
	expect_governor performance
}

test_reload_config_works_again_after_a_stop_and_a_reload() {
	router
	$SERVICE stop
	$SERVICE reload
	turn 1
	reload_all
	expect_governor soekris
}

test_uncommitted_changes_are_mentioned_and_count_once_committed() {
	router
	$SERVICE start
	echo "soekris.main.enabled='1'" >/tmp/.uci/soekris
	reload_all
	expect_governor performance
	grep 'uci commit soekris' /tmp/log
	rm /tmp/.uci/soekris
	turn 1
	reload_all
	expect_governor soekris
}

# expect_status CODE TEXT
expect_status() {
	local code=0 text

	text=$($SERVICE status) || code=$?
	expect status "$code $text" "$1 $2"
	$SERVICE running && code=0 || code=3
	expect running $code "$1"
}

test_status_and_running_say_what_the_kernel_runs() {
	router
	$SERVICE start
	expect_status 3 "inactive (governor: performance)"
	configure
	$SERVICE reload
	expect_status 0 running
	echo performance >"$CPUFREQ/policy1/scaling_governor"
	expect_status 3 "not running on every CPU (governor: performance)"
	govern performance
	expect_status 3 "inactive (governor: performance)"
}

# The governor's directory goes when a policy leaves it, and comes back as another.
test_a_restart_or_an_upgrade_never_passes_through_the_old_governor() {
	local directory

	router
	configure
	$SERVICE start
	directory=$(stat -c %i "$POLICY/soekris")
	$SERVICE restart
	expect "after a restart" "$(stat -c %i "$POLICY/soekris")" "$directory"
	PKG_UPGRADE=1 $SERVICE stop
	PKG_UPGRADE=1 $SERVICE start
	expect "after an upgrade" "$(stat -c %i "$POLICY/soekris")" "$directory"
	PKG_UPGRADE=0 $SERVICE stop
	expect_governor performance
}

test_a_reload_ends_a_comparison_only_if_it_changes_something() {
	router
	configure
	$SERVICE start
	soekrisctl compare --live 1m >/tmp/report 2>&1 &
	sleep 2
	$SERVICE reload
	expect "comparisons that have ended" "$(grep -c Verdict /tmp/report)" 0
	configure "option max_freq '1GHz'"
	$SERVICE reload
	wait $! || true
	grep "cut short: ended by enable" /tmp/report
	expect ceilings "$(of_policies scaling_max_freq)" "1000000 1000000"
}

test_an_upgrade_ends_well_though_the_loaded_module_is_too_old() {
	router
	configure
	$SERVICE start
	: >/tmp/no-board
	mount -o bind /tmp/no-board /sys/module/cpufreq_soekris/parameters/board
	PKG_UPGRADE=1 $SERVICE stop
	PKG_UPGRADE=1 $SERVICE start
	expect_governor soekris
	$SERVICE status | grep "needs reloading"
	! $SERVICE reload || fail "a reload that applied nothing succeeded"
	umount /sys/module/cpufreq_soekris/parameters/board
}

test_it_starts_after_the_ipq806x_script_and_keeps_that_floor() {
	router
	expect START "$(sed -n 's/^START=//p' $SERVICE)" -gt 15
	limit min 600000
	configure
	$SERVICE boot
	expect_governor soekris
	expect floors "$(of_policies scaling_min_freq)" "600000 384000"
}

test_ipq806x_skips_384_mhz_with_no_floor_and_no_setting() {
	router
	turn 1
	$SERVICE boot
	expect "the idle clock" "$(idle_clock)" 600000
	spin 0
	expect "the clock under load" "$(idle_clock)" 1725000
	grep 'daemon.info.*384' /tmp/log
}

test_options_lists_and_policies_reach_the_module() {
	router
	configure "list skip_freqs '384 MHz'" "list skip_freqs 1GHz" "option up_threshold 65" \
		"config policy policy1" "option max_freq '1,4 GHz'"
	$SERVICE start
	expect skips "$(skips)" "384000 1000000"
	expect up_threshold "$(cat "$TUNABLES/up_threshold")" 65
	expect ceilings "$(of_policies scaling_max_freq)" "1725000 1400000"
}

test_a_reload_applies_a_change_and_forgets_a_removed_option() {
	router
	configure "option up_threshold 65"
	$SERVICE start
	configure "option skip_freqs none"
	$SERVICE reload
	expect skips "$(skips)" ""
	expect up_threshold "$(cat "$TUNABLES/up_threshold")" 80
	expect "the idle clock" "$(idle_clock)" 384000
}

test_a_bad_line_is_reported_and_nothing_changes() {
	local line

	router
	configure "list skip_freqs 600MHz"
	$SERVICE start
	for line in "list skip_freqs '800MHz" "option skip-freqs 800MHz" "option enabled '1"; do
		configure "$line"
		! $SERVICE reload || fail "it took $line"
		expect_governor soekris
		expect skips "$(skips)" 600000
		$SERVICE status | grep "last attempt: .*$UCI:3: "
	done
	grep "daemon.err.*$UCI:3: a quote is not closed" /tmp/log
	configure
	$SERVICE reload
	expect_status 0 running
}

test_status_fails_while_the_last_reload_stands_refused() {
	local code=0

	router
	configure
	$SERVICE start
	configure "option max_frq 1GHz"
	! $SERVICE reload || fail "it took the typo"
	$SERVICE status || code=$?
	expect "status, with soekris running" $code 1
	$SERVICE running
	configure "option max_freq 1GHz"
	$SERVICE reload
	expect_status 0 running
}

test_off_works_whatever_else_is_wrong_with_the_file() {
	local lines

	router
	for lines in "option max_frq 1GHz" "option max_freq 1400" "list skip_freqs '800MHz" \
		"option min_freq '1.4GHz'; option max_freq 800MHz" "config polciy 'big'; option a b"; do
		configure "option max_freq 1GHz"
		$SERVICE reload
		expect_governor soekris
		configure "$lines"
		turn 0
		: >/tmp/log
		$SERVICE reload
		expect_status 3 "inactive (governor: performance)"
		expect ceilings "$(of_policies scaling_max_freq)" "1725000 1725000"
		grep "^daemon.err.*$UCI:3: " /tmp/log
	done
}

test_a_switch_that_is_itself_at_fault_turns_nothing_off() {
	local lines

	router
	configure
	$SERVICE start
	for lines in "option enabeld 1" "option enabled of" "option enabled 0 1" \
		"option enabled '0'; option enabled '1" "config policy 'policy1'; option enabled 0"; do
		printf '%s\n' "config soekris" "$lines" >$UCI
		! $SERVICE reload || fail "it took $lines"
		expect_governor soekris
	done
}

test_each_line_is_logged_at_its_own_priority() {
	router
	configure "option skip_freqs 700MHz"
	$SERVICE start
	grep "^daemon.warn.*$UCI:3: warning: 700 MHz matches no frequency" /tmp/log
	grep "^daemon.warn.*warning: your settings replace this board's skips" /tmp/log
	grep "^daemon.info.*policy0: soekris" /tmp/log
	configure "option up_threshold 60" "option up_threshold 70" "option max_frq 1GHz"
	! $SERVICE reload || fail "it took the typo"
	grep "^daemon.warn.*$UCI:4: warning: up_threshold replaces" /tmp/log
	grep "^daemon.err.*$UCI:5: unknown option" /tmp/log
}

test_the_boards_notice_is_logged_once_a_boot() {
	router
	configure
	$SERVICE boot
	grep "Known board" /tmp/log
	grep "Switching has crashed" /tmp/log
	: >/tmp/log
	$SERVICE reload
	$SERVICE stop
	$SERVICE start
	expect "lines about a policy" "$(grep -c 'soekris: policy.: ' /tmp/log)" 6
	expect "other lines" "$(grep -v 'soekris: policy.: ' /tmp/log)" ""
}

test_prepare_applies_nothing_but_makes_the_next_commit_count() {
	router
	configure
	$SERVICE start
	$SERVICE stop
	cp $UCI /tmp/before
	$SERVICE prepare
	expect_governor performance
	cmp /tmp/before $UCI
	configure "option max_freq 1GHz"
	reload_all
	expect_governor soekris
}

test_a_missing_file_is_mentioned_and_prepare_makes_one() {
	router
	configure
	$SERVICE start
	rm $UCI
	$SERVICE reload 2>&1 | grep "$UCI is missing, so soekris is off"
	expect_governor performance
	$SERVICE prepare
	expect "its size and mode" "$(stat -c '%s %a' $UCI)" "0 600"
}

test_a_bare_enable_applies_the_uci_file_even_if_the_service_is_off() {
	router
	printf '%s\n' "config soekris" "list skip_freqs 600MHz" "option up_threshold 65" >$UCI
	soekrisctl enable | grep 'service is off'
	expect skips "$(skips)" 600000
	expect up_threshold "$(cat "$TUNABLES/up_threshold")" 65
}

test_doctor_keeps_away_from_what_the_uci_file_skips() {
	router
	configure "option skip_freqs '384MHz 800MHz'"
	watch sh -c 'soekrisctl doctor; sleep 1'
	writes | grep 1000000
	expect "visits to 800 MHz" "$({ writes 0 && writes 1; } | grep -c 800000)" 0
}

test_doctor_keeps_inside_the_uci_files_limits_while_the_service_is_off() {
	router
	configure "option min_freq 800MHz" "config policy policy1" "option max_freq 1GHz"
	watch sh -c 'soekrisctl doctor; sleep 1'
	expect policy0 "$(writes 0 | sort -nu | xargs)" "800000 1000000 1400000 1725000"
	expect "policy1, with its way back" "$(writes 1 | sort -nu | xargs)" "800000 1000000 1725000"
}

test_saving_edits_the_uci_file_and_turns_the_service_on() {
	router
	chmod 600 $UCI
	soekrisctl enable --skip 384MHz,600MHz --max 1.4GHz --save
	expect comments "$(grep '#' $UCI)" "$(grep '#' /openwrt/soekris.config)"
	expect mode "$(stat -c %a $UCI)" 600
	[ ! -e /etc/soekris.conf ] || fail "it wrote soekris.conf"
	$SERVICE enabled
	soekrisctl disable
	$SERVICE boot
	expect skips "$(skips)" "384000 600000"
	expect ceilings "$(of_policies scaling_max_freq)" "1400000 1400000"
}

test_reload_config_sees_a_saved_setting_taken_back() {
	router
	$SERVICE start
	soekrisctl enable --save
	turn 0
	reload_all
	expect_governor performance
}

test_saving_sets_the_trigger_of_a_stopped_service() {
	router
	$SERVICE stop
	soekrisctl enable --save
	echo "option max_freq 1GHz" >>$UCI
	reload_all
	expect ceilings "$(of_policies scaling_max_freq)" "1000000 1000000"
}

test_an_error_does_not_outlive_its_cure() {
	router
	configure "option max_freq 1400"
	! $SERVICE start || fail "it started"
	configure "option max_freq 1400MHz"
	soekrisctl enable
	expect_status 0 running
}

test_config_takes_either_format() {
	router
	echo skip_freqs=600MHz >/tmp/one
	printf '%s\n' "config soekris" "list skip_freqs 800MHz" >/tmp/other
	soekrisctl enable --config /tmp/one
	expect skips "$(skips)" 600000
	soekrisctl enable --config /tmp/other
	expect skips "$(skips)" 800000
	soekrisctl enable --config /tmp/other --min 1GHz --save 2>&1 | grep "service reads $UCI"
	grep "option min_freq '1000MHz'" /tmp/other
	cmp $UCI /openwrt/soekris.config
}

test_the_owner_of_a_soekris_conf_is_told_which_file_counts_and_how_to_move() {
	router
	configure "option up_threshold 65"
	printf '%s\n' 'skip_freqs="384MHz 600MHz"' up_threshold=65 policy1.max_freq=1GHz |
		tee /tmp/before >/etc/soekris.conf
	soekrisctl enable --save 2>/tmp/said
	expect skips "$(skips)" 384000
	cmp /tmp/before /etc/soekris.conf
	grep "$UCI counts, and /etc/soekris.conf does not" /tmp/said
	expect commands "$(sed -n 's/^    //p' /tmp/said)" "$(printf '%s\n' \
		"uci set 'soekris.@soekris[-1].skip_freqs=384MHz 600MHz'" \
		"uci set soekris.policy1=policy" "uci set 'soekris.policy1.max_freq=1000MHz'" \
		"uci commit soekris")"
}

test_a_value_is_never_run() {
	router
	# shellcheck disable=SC2016 # that is the point
	configure 'option max_freq '\''$(touch /tmp/ran) `touch /tmp/ran`'\'
	! $SERVICE start || fail "it started"
	[ ! -e /tmp/ran ] || fail "the value was run"
}

test_stopping_or_disabling_restores_the_old_governor() {
	router
	configure
	$SERVICE start
	expect_governor soekris
	$SERVICE stop
	expect_governor performance
	$SERVICE start
	cp /openwrt/soekris.config $UCI
	$SERVICE reload
	expect_governor performance
}

test_the_skip_holds_through_shutdown() {
	router
	configure
	$SERVICE boot
	$SERVICE shutdown
	expect_governor soekris
	expect "the idle clock" "$(idle_clock)" 600000
}

test_it_fails_harmlessly_without_the_module() {
	router
	limit min 600000
	configure "option min_freq 800MHz"
	mv /lib/modules /lib/dropped
	! $SERVICE boot || fail "it started"
	expect_governor performance
	expect floors "$(of_policies scaling_min_freq)" "600000 384000"
	expect "log lines" "$(wc -l </tmp/log)" 1
	grep 'daemon.err.*kmod-cpufreq-soekris' /tmp/log
	$SERVICE stop
}
