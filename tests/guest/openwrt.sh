# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# OpenWrt's service script under BusyBox ash, on an R7800. openwrt-rc.sh stands in for the rest
# of OpenWrt.

SERVICE=/etc/init.d/soekris
UCI=/etc/config/soekris
COMPATIBLE=/sys/firmware/devicetree/base/compatible

# A router with the packages just installed.
router() {
	mkdir -p /etc/config /etc/init.d /var
	cp /openwrt/soekris.init $SERVICE
	cp /openwrt/soekris.config $UCI
	: >/etc/openwrt_release
	printf 'netgear,r7800\0qcom,ipq8065\0qcom,ipq8064\0' >/tmp/compatible
	mount --bind /tmp/compatible $COMPATIBLE
}

teardown() {
	soekrisctl disable
	umount $COMPATIBLE
	[ ! -d /lib/dropped ] || mv /lib/dropped /lib/modules
	rm -f /tmp/log /tmp/triggers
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
	expect "the reload trigger" "$(cat /tmp/triggers)" soekris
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
	sed -i "s/enabled '0'/enabled '1'/" $UCI
	$SERVICE boot
	expect "the idle clock" "$(idle_clock)" 600000
	spin 0
	expect "the clock under load" "$(idle_clock)" 1725000
	grep 'daemon.info: .*384' /tmp/log
}

test_every_commented_example_is_valid() {
	router
	sed -i -E "s/enabled '0'/enabled '1'/; s/#(config|option|list) /\1 /" $UCI
	$SERVICE start
	expect floors "$(of_policies scaling_min_freq)" "600000 800000"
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

test_a_misspelt_option_is_reported_and_nothing_is_applied() {
	router
	configure "option skip_freq 384MHz"
	! $SERVICE start || fail "it started"
	expect_governor performance
	grep 'daemon.err: .*skip_freqs' /tmp/log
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
	$SERVICE restart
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

test_it_fails_harmlessly_when_sysupgrade_has_dropped_the_module() {
	router
	limit min 600000
	configure "option min_freq 800MHz"
	mv /lib/modules /lib/dropped
	! $SERVICE boot || fail "it started"
	expect_governor performance
	expect floors "$(of_policies scaling_min_freq)" "600000 384000"
	expect "log lines" "$(wc -l </tmp/log)" 1
	grep 'daemon.err: .*kmod-cpufreq-soekris' /tmp/log
	$SERVICE stop
}
