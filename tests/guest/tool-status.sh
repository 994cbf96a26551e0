# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The figures of "status", on the R7800's two policies. Run it through tests/tool/metrics.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

# metrics_pass NAME: the host gives the last output to promtool, as a test of its own.
metrics_pass() {
	says '^soekris_info'
	printf 'metrics\t%s\t%s\n' "$1" "$(tr '\n' '\t' </tmp/out)" >/dev/console
}

# metric NAME: policy0's, in the last output, without its fraction.
metric() {
	sed -n "s/^soekris_$1{policy=\"0\"${2:+,$2}} \([0-9]*\).*/\1/p" /tmp/out
}

test_status_leads_with_the_mean_clock_since_enable() {
	sleep 60
	ctl 0 enable --skip 384MHz
	sleep 20
	AS=nobody ctl 0 status
	expect "the second line" "$(sed -n '2s/ 6[0-4][0-9] / 6xx /p' /tmp/out)" \
		"  mean clock   6xx MHz in the 20 s since soekris was enabled"
	says " 600 MHz \|#{29}"
	# Neither restarts soekris, so the count goes on.
	ctl 0 enable --skip 384MHz
	ctl 0 status --json
	json_has status_json_counts_both_from_enable_and_from_boot '.policies[0] |
		.counted_since == "enable" and (.counted_seconds | . > 20 and . < 23) and
		(.mean_clock_khz | . >= 600000 and . < 700000) and .residency[0].seconds == 0 and
		.residency[1].percent > 90 and .time_in_state[5].seconds > 60'
}

test_the_count_starts_again_with_soekris() {
	ctl 0 enable
	govern performance
	sleep 20
	ctl 0 status
	says "mean clock .* since boot"
	ctl 0 enable
	sleep 3
	ctl 0 status
	says "mean clock .* in the 3\.. s since soekris was enabled"
	ctl 0 disable
	expect "the files in /run" "$(ls /run)" ""
	govern soekris
	ctl 0 status
	says "mean clock .* since boot"
}

test_an_interrupted_compare_leaves_no_other_governors_time_in_the_count() {
	ctl 0 enable
	soekrisctl compare --live 1m 2>/dev/null &
	sleep 8
	kill $!
	wait $! || true
	ctl 0 status
	says "mean clock .* in the 0\.. s since soekris was enabled|no time has been counted"
}

test_the_count_is_since_boot_once_the_kernels_was_reset() {
	ctl 0 enable
	echo 1 >$POLICY/stats/reset
	sleep 1
	ctl 0 status --json
	json_has a_reset_gives_no_negative_time '.policies | map(.counted_since) == ["boot", "enable"] and
		all(.[].residency[]; .seconds >= 0)'
}

test_status_shows_only_the_tunables_that_differ_from_the_modules_defaults() {
	start
	ctl 0 status
	says "Every tunable has its default"
	echo 60 >$TUNABLES/up_threshold
	echo 600000 >$TUNABLES/skip_freqs
	ctl 0 status
	says "defaults: skip_freqs=600 MHz, up_threshold=60\.$"
	ctl 0 status --json
	json_has status_json_has_every_tunable_and_the_modules_version "
		.module_version == .version and .changed_tunables == [\"skip_freqs\", \"up_threshold\"] and
		(.tunables | keys | join(\" \")) == \"$(cd $TUNABLES && echo *)\" and
		.tunables.skip_freqs == [600000] and .tunables.up_threshold == 60 and .board == null"
}

test_max_slowdown_is_set_saved_shown_and_taken_back() {
	ctl 0 enable --max-slowdown 30%
	says "up to 30% later"
	ctl 0 status
	says "up to 30% later than under performance"
	ctl 0 status --prometheus
	says '^soekris_max_slowdown_ratio 0.3$'
	ctl 0 import
	says '^max_slowdown=30$'
	unchanged_by ctl 2 enable --max-slowdown 0 --save
	ctl 0 enable
	ctl 0 status
	says "up to 5% later"
	put /etc/soekris.conf "max_slowdown=15 # cooler"
	ctl 0 enable --max-slowdown 50 % --save
	expect "the file" "$(cat /etc/soekris.conf)" "max_slowdown=50 # cooler"
	put /etc/uci "config soekris" "option max_slowdown '15%'"
	ctl 0 enable --config /etc/uci
	expect "the tunable" "$(cat $TUNABLES/max_slowdown)" 15
	ctl 0 enable --config /etc/uci --max-slowdown=20 --save
	grep -x "option max_slowdown '20'" /etc/uci
	ctl 0 disable
	expect "the tunable" "$(cat $TUNABLES/max_slowdown)" 5
}

test_a_module_without_max_slowdown_keeps_running_and_is_to_be_reloaded() {
	ctl 0 enable
	cp -r $TUNABLES /tmp/tunables
	cover $TUNABLES
	mv /tmp/tunables/* $TUNABLES
	rm $TUNABLES/max_slowdown
	unchanged_by ctl 5 enable --max 1GHz --max-slowdown 30
	one_sentence "too old for max_slowdown, and needs reloading"
	ctl 0 enable
	ctl 0 status
	says "Every tunable has its default"
	omits later
}

test_a_known_boards_skips_are_the_default() {
	board_is qcom,ipq8064
	ctl 0 status --json
	json_has status_json_knows_the_board_without_the_module '
		.board.name == "ipq806x" and .board.skip_khz == [384000] and .board.fragile and
		.module_installed and [.module_loaded, .module_version, .tunables] == [false, null, null]'
	ctl 0 enable
	ctl 0 status
	says "Known board: ipq806x"
	says "Every tunable has its default"
	ctl 0 enable --skip none
	ctl 0 status
	says "defaults: skip_freqs=none\.$"
}

test_status_knows_a_module_that_is_not_installed() {
	cover /lib/modules
	ctl 0 status --json
	says '"module_installed": false'
	put "/lib/modules/$(uname -r)/updates/dkms/cpufreq_soekris.ko.xz" ""
	ctl 0 status --json
	says '"module_installed": true'
}

test_status_says_what_an_earlier_run_still_owes() {
	echo 0 >/sys/devices/system/cpu/cpu1/online
	put /run/soekrisctl.undo "$(printf '1\tscaling_max_freq\t1725000\t')"
	AS=nobody ctl 0 status
	complains "policy1 is offline, and is still owed"
}

test_the_rate_of_the_cycles_metric_is_the_mean_clock() {
	local cycles seconds

	ctl 0 enable --skip 384MHz
	heat 71500 0 1
	AS=nobody ctl 0 status --prometheus
	cycles=$(metric cycles_total) seconds=$(metric frequency_seconds_total 'khz="600000"')
	sleep 30
	AS=nobody ctl 0 status --prometheus
	expect "hundreds of MHz" $((($(metric cycles_total) - cycles) / 30 / 100000000)) 6
	seconds=$(($(metric frequency_seconds_total 'khz="600000"') - seconds))
	expect "tens of seconds at 600 MHz" $(((seconds + 2) / 10)) 3
	expect "the jumps" "$(metric jumps_total)" -ge 1
	expect "the cap" "$(metric thermal_cap_hertz)" 1400000000
	says '^soekris_temperature_celsius\{policy="1"\} 71.5$'
	says '^soekris_slowest_switch_seconds\{policy="0"\} 0\.0'
	metrics_pass promtool_accepts_the_metrics
}

test_text_from_sysfs_stays_inside_its_label() {
	printf 'a"} 1\nb\\\377\n' >/tmp/driver
	mount -o bind /tmp/driver $POLICY/scaling_driver
	echo $POLICY/scaling_driver >>/tmp/mounts
	ctl 0 status --prometheus
	says 'driver="a\\"\} 1\?b\\\\\?",governor="performance"\} 1$'
	expect "the metric of the governor" "$(metric enabled)" 0
	omits "jumps|temperature"
	metrics_pass promtool_accepts_odd_text_and_no_module
}
