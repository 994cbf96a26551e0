# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Each command frees what it allocates. Run it through tests/tool/sanitized.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

rivals() {
	put /etc/rc.local "echo ondemand >$POLICY/scaling_governor"
	put /etc/default/cpufrequtils GOVERNOR=ondemand MAX_SPEED=1GHz
}

test_enable_and_disable_leak_nothing() {
	rivals
	govern ondemand
	limit max 1400000
	put /etc/soekris.conf up_threshold=70 policy1.min_freq=800MHz
	ctl 2 enable --min 3GHz
	ctl 0 enable --skip 384MHz --max 1GHz --max-slowdown 30% --save
	ctl 0 enable --config /etc/none --save
	put /etc/uci "config soekris" "list skip_freqs 384MHz"
	ctl 0 enable --config /etc/uci --skip 600MHz --save
	freeze $POLICY/scaling_min_freq
	ctl 7 enable --min 1GHz
	uncover
	ctl 0 disable
}

test_the_commands_that_only_look_leak_nothing() {
	heat 71500 0 1
	ctl 0 enable --max-slowdown 30
	ctl 0 status
	ctl 0 status --json
	ctl 0 status --prometheus
	ctl 0 why
	ctl 0 why --json
	ctl 0 record --duration 1s /etc/recording
	ctl 0 import
	# It ends by itself once its output is closed.
	trap '' PIPE
	{ soekrisctl status --watch --json || echo $? >/etc/code; } | head -n 3 >/dev/null
	expect "the exit code of the watch" "$(cat /etc/code)" 7
}

test_doctor_and_compare_leak_nothing() {
	rivals
	govern ondemand
	ctl 0 enable --min 1400MHz
	# This board's clock does not slow its CPUs, which is a finding.
	ctl 1 doctor
	ifconfig lo up
	ctl 0 compare --live 5s --ping 127.0.0.1
	ctl 0 compare --json -- true
	ctl 0 compare
}

test_a_comparison_that_is_cut_short_leaks_nothing() {
	put /etc/uci "config soekris" "option enabled 0"
	ctl 7 compare --live 20s &
	sleep 8
	soekrisctl enable --service --config /etc/uci
	soekrisctl enable
	wait $!
	ctl 7 compare --json &
	sleep 8
	limit max 800000
	wait $!
}
