# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What soekrisctl changes is undone, now or by its next run. On the R7800's two policies.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

CPU1=/sys/devices/system/cpu/cpu1/online
POLICY1=$CPUFREQ/policy1
OLD=/tests/version-1

# meanwhile FILE VALUE ACTION EXIT_CODE ARGUMENT...: run it, and ACTION once FILE has that value.
meanwhile() {
	local file=$1 value=$2 action=$3 now='' tool

	shift 3
	ctl "$@" &
	tool=$!
	until [ "$now" = "$value" ]; do
		kill -0 $tool
		usleep 5000
		read -r now <"$file"
	done
	# Taking a CPU offline can last longer than the rest of the run.
	# shellcheck disable=SC2046 # the tool and its guard
	kill -STOP $(pidof soekrisctl) && $action && kill -CONT $(pidof soekrisctl)
	wait $tool
}

unplug() {
	echo 0 >$CPU1
}

plug() {
	echo 1 >$CPU1
	usleep 100000
}

limits() {
	echo "$(every scaling_min_freq) to $(every scaling_max_freq)"
}

unplug_during_doctor() {
	meanwhile $POLICY1/scaling_max_freq 384000 unplug 7 doctor
	complains "policy1 is offline, and is still owed scaling_max_freq=[0-9]+, scaling_min_freq=[0-9]+$"
	omits "back as it was|policy0 .*owed"
}

test_a_cpu_that_goes_offline_during_doctor_is_restored_by_the_next_run() {
	ctl 0 enable --skip none
	unplug_during_doctor
	plug
	expect "the ceilings that were left" "$(every scaling_max_freq)" != "1725000 1725000"
	ctl 0 disable
	complains "have now been undone"
	expect "the limits" "$(limits)" "384000 384000 to 1725000 1725000"
	[ ! -e /run/soekrisctl.undo ]
}

test_a_debt_outlasts_the_runs_that_cannot_pay_it() {
	unplug_during_doctor
	ctl 0 enable --max 1GHz
	complains "policy1 is offline, and is still owed"
	ctl 0 disable
	# This board's clock does not slow its CPUs, which is a finding.
	ctl 1 doctor
	complains "policy1 is offline, and is still owed"
	plug
	ctl 0 enable --min 600MHz
	expect "the limits" "$(limits)" "600000 600000 to 1725000 1725000"
	ctl 0 disable
	expect "the limits" "$(limits)" "384000 384000 to 1725000 1725000"
}

# lose_a_cpu_in ARGUMENT...: as soon as it runs soekris.
lose_a_cpu_in() {
	meanwhile $POLICY1/scaling_governor soekris unplug 7 "$@"
	complains "policy1 is offline, and is still owed scaling_governor=ondemand"
	omits "back as it was"
	plug
	ctl 0 disable
}

test_compare_and_enable_keep_their_rollback_for_a_cpu_that_goes_offline() {
	govern ondemand
	echo 50 >$CPUFREQ/ondemand/up_threshold
	unchanged_by lose_a_cpu_in compare
	unchanged_by lose_a_cpu_in enable --min 600MHz --max 1GHz
}

test_a_policy_that_was_offline_when_the_module_loaded_keeps_its_own_limit() {
	limit max 1400000 $POLICY1
	unplug
	load_module cpufreq_soekris
	plug
	ctl 0 enable --max 1GHz
	ctl 0 disable
	expect "the ceilings" "$(every scaling_max_freq)" "1725000 1400000"
}

# read_only FILE: it still shows its value as that changes, but takes no write.
read_only() {
	mount -o bind "$1" "$1"
	mount -o remount,bind,ro "$1"
	echo "$1" >>/tmp/mounts
}

stop_writes() {
	read_only $POLICY1/scaling_max_freq
}

refuse_a_restore() {
	meanwhile $POLICY1/scaling_max_freq 384000 stop_writes 7 doctor
	complains "policy1 would not go back, and is still owed scaling_max_freq=[0-9]+$"
	omits "back as it was"
	ctl 0 disable
	complains "still owed"
	uncover
	ctl 0 disable
}

test_a_restore_that_is_refused_stays_owed() {
	unchanged_by refuse_a_restore
}

test_a_refused_change_that_changed_nothing_is_not_owed() {
	stop_writes
	unchanged_by ctl 7 enable --max 1GHz
	complains "everything is back as it was"
}

test_disable_keeps_what_is_refused_or_does_not_read_back() {
	ctl 0 enable --min 800MHz --skip 1GHz
	mount -o bind /dev/null $POLICY1/scaling_min_freq
	echo $POLICY1/scaling_min_freq >>/tmp/mounts
	read_only $POLICY1/scaling_governor
	read_only $TUNABLES/skip_freqs
	ctl 7 disable
	complains "policy1 would not go back, and is still owed scaling_governor=performance, scaling_min_freq="
	complains "the module would not go back, and is still owed skip_freqs="
	uncover
	# What has been paid is not paid twice.
	limit min 600000
	ctl 0 disable
	expect "the policies" "$(every scaling_governor) $(every scaling_min_freq)" \
		"performance performance 600000 384000"
	expect "the skips" "$(cat $TUNABLES/skip_freqs)" ""
}

test_a_journal_that_cannot_be_read_stops_the_run() {
	mkdir /run/soekrisctl.undo
	unchanged_by ctl 7 enable
	rmdir /run/soekrisctl.undo
	one_sentence "cannot read /run/soekrisctl.undo"
}

test_a_full_run_is_named_and_changes_nothing() {
	local command

	mount -t tmpfs -o size=4k none /run
	echo /run >>/tmp/mounts
	head -c 4096 /dev/zero >/run/filler
	for command in enable doctor compare; do
		unchanged_by ctl 7 $command
		complains "cannot write /run/soekrisctl.undo: No space left"
		omits "module|owed"
	done
}

test_a_report_that_cannot_be_written_fails_neither_enable_nor_disable() {
	soekrisctl enable --max 1GHz >/dev/full 2>/tmp/err
	complains "report could not be written"
	expect "the governors" "$(every scaling_governor)" "soekris soekris"
	soekrisctl disable >/dev/full
	expect "the ceilings" "$(every scaling_max_freq)" "1725000 1725000"
	{ usleep 100000 && soekrisctl enable --skip 437.5MHz 2>&1 && echo 0 >/tmp/code; } | true
	expect "the exit code, with no reader" "$(cat /tmp/code)" 0
	soekrisctl enable --max 1.7GHz --skip 437.5MHz <&- >&- 2>&-
	expect "the ceilings, with every stream closed" "$(every scaling_max_freq)" "1400000 1400000"
}

# The journals of version 1 are from a box that was in this state.
expect_the_old_setup() {
	expect "the governors" "$(every scaling_governor)" "ondemand ondemand"
	expect "ondemand's settings" \
		"$(cd $CPUFREQ/ondemand && cat up_threshold sampling_down_factor | xargs)" "50 20"
	expect "the floors" "$(every scaling_min_freq)" "600000 384000"
}

tunables() {
	(cd $TUNABLES && cat skip_freqs sampling_rate up_threshold sampling_down_factor io_is_busy \
		ignore_nice_load resync_interval_ms | xargs)
}

# enable_as_in FILE
enable_as_in() {
	ctl 0 enable --config "$1"
	expect "the tunables" "$(tunables)" "384000 1000000 2000 60 30 1 1 500"
	expect "the limits" "$(limits)" "800000 800000 to 1725000 1400000"
	expect "the warnings" "$(cat /tmp/err)" ""
}

test_version_1s_configuration_and_state_open_whole() {
	enable_as_in $OLD/soekris.conf
	cp $OLD/state /run/soekrisctl.state
	ctl 0 disable
	expect_the_old_setup
	expect "the ceilings" "$(every scaling_max_freq)" "1725000 1400000"
	expect "the tunables" "$(tunables)" "0 80 30 0 0 1000"
}

test_version_1s_uci_file_opens_whole() {
	put /etc/openwrt_release ""
	mkdir /etc/config
	cp $OLD/soekris.uci /etc/config/soekris
	enable_as_in /etc/config/soekris
}

test_version_1s_undo_is_paid() {
	start skip_freqs=384000
	limit min 1000000 $POLICY1
	cp $OLD/undo /run/soekrisctl.undo
	ctl 0 disable
	expect_the_old_setup
	[ ! -e /sys/module/cpufreq_soekris ]
}
