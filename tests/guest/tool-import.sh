# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Moving to soekris: the running setup, and the distributions' own writers. Four CPUs in two policies.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

BIG=$CPUFREQ/policy2

driver() {
	modprobe board
	load_module faulty cluster=2 "$@"
	govern performance
}

teardown() {
	forget_files
	echo 1 | tee /sys/devices/system/cpu/cpu[23]/online >/dev/null
	govern performance
	rmmod faulty 2>/dev/null || true
}

# imports SETTING...: in the order of sort.
imports() {
	ctl 0 import
	expect "the settings" "$(grep -v '^#' /tmp/out | sort | xargs)" "$*"
}

test_without_a_driver_there_is_no_setup_to_read() {
	ctl 4 import
	one_sentence "no cpufreq driver"
}

test_the_running_limits_and_shared_tunables_carry_over_and_nothing_else() {
	driver
	imports
	govern ondemand
	echo 1 >$CPUFREQ/ondemand/io_is_busy
	echo 25 >$CPUFREQ/ondemand/up_threshold
	limit min 800000
	limit min 800000 $BIG
	limit max 1600000 $BIG
	load_module cpufreq_soekris
	AS=nobody unchanged_by imports io_is_busy=1 min_freq=800000 policy2.max_freq=1600000
	complains "left behind: ondemand, with.* up_threshold=25"

	cp /tmp/out /etc/soekris.conf
	govern performance
	limit min 0
	limit max 2000000 $BIG
	ctl 0 enable
	expect "the limits" "$(every scaling_min_freq) $(every scaling_max_freq)" \
		"800000 800000 2000000 1600000"
	expect io_is_busy "$(cat $TUNABLES/io_is_busy)" 1
}

test_on_openwrt_it_gives_the_commands_for_uci() {
	driver
	put /etc/openwrt_release ""
	limit max 1600000 $BIG
	imports policy2.max_freq=1600000
	complains "^uci set 'soekris.policy2.max_freq=1600"
	expect "the commits" "$(grep -c '^uci commit soekris$' /tmp/err)" 1
}

test_a_cap_does_not_become_a_limit() {
	driver
	limit min 1600000 $BIG
	echo "2 800000" >/sys/module/faulty/parameters/thermal
	heat 92000 2 3
	limit max 1200000
	AS=nobody ctl 0 import
	complains "left behind: policy2's scaling_max_freq=800000 .*cap"
	omits "policy2.m"
	imports policy0.max_freq=1200000 policy2.min_freq=1600000
}

test_boost_that_is_off_is_no_limit() {
	driver boost_khz=2000000
	ctl 0 import
	omits "max_freq|warning"
	imports
}

test_a_limit_is_not_spread_to_a_policy_that_is_offline() {
	driver
	limit max 1200000
	echo 0 | tee /sys/devices/system/cpu/cpu[23]/online
	imports policy0.max_freq=1200000
	complains offline
}

test_a_tunable_on_which_policies_differ_is_left_behind() {
	driver per_policy=1
	govern ondemand
	echo 1 | tee $CPUFREQ/policy*/ondemand/ignore_nice_load $BIG/ondemand/io_is_busy
	imports ignore_nice_load=1
	complains "io_is_busy .*policies differ"
}

test_soekris_keeps_what_was_set_by_hand() {
	driver
	start sampling_down_factor=7
	imports sampling_down_factor=7
	echo 400000 >$TUNABLES/skip_freqs
	echo 60 >$TUNABLES/up_threshold
	imports sampling_down_factor=7 skip_freqs=400000 up_threshold=60
}

test_the_limits_that_doctor_has_pinned_are_not_imported() {
	driver
	soekrisctl doctor >/dev/null 2>&1 &
	until [ -e /run/soekrisctl.undo ]; do usleep 20000; done
	ctl 7 import
	one_sentence "another soekrisctl"
	kill $!
	wait $! || true
}

test_a_cpus_limit_goes_to_its_policy() {
	driver
	put /tmp/script "cpufreq-set -c 3 -u 1.2GHz"
	ctl 0 import /tmp/script
	says "^policy2.max_freq=1200000$"
}

test_enable_says_what_to_turn_off_on_raspberry_pi_os() {
	local rule=udev/rules.d/60-ondemand-governor.rules

	driver
	mkdir -p /usr/lib /etc/systemd/system /etc/udev/rules.d
	cover /usr/lib
	put /usr/lib/$rule 'SUBSYSTEM=="cpu", ATTR{cpufreq/scaling_governor}="ondemand"'
	put /etc/rc2.d/S01raspi-config ""
	ctl 0 enable
	complains "/usr/lib/$rule \(line 1\) sets .*'ln -s /dev/null /etc/$rule'"
	complains "the raspi-config service sets .*'systemctl disable --now raspi-config'"
	ln -s /dev/null /etc/$rule
	put /etc/default/cpu_governor 'CPU_DEFAULT_GOVERNOR="soekris"' CPU_ONDEMAND_UP_THRESHOLD=50
	ctl 0 enable
	omits warning
}

test_enable_says_what_to_remove_on_each_kind_of_armbian() {
	local script=/usr/lib/armbian/armbian-hardware-optimization

	driver
	mkdir -p /usr/lib
	cover /usr/lib
	put /etc/systemd/system/basic.target.wants/armbian-hardware-optimize.service "ExecStart=$script"
	# shellcheck disable=SC2016 # the script's variables
	put $script '. /etc/default/cpufrequtils' 'cpupower frequency-set -g $GOVERNOR -d $MIN_SPEED'
	put /etc/default/cpufrequtils ENABLE=false "# Was ondemand." GOVERNOR=schedutil
	ctl 0 enable
	complains "Armbian's .* Remove GOVERNOR in /etc/default/cpufrequtils \(line 3\)"
	expect "the warnings" "$(grep -c warning /tmp/err)" 1
	sed -i /GOVERNOR/d /etc/default/cpufrequtils
	ctl 0 enable
	omits warning
	put $script "! grep -q ondemand /etc/default/cpufrequtils || cpufreq-set -g ondemand"
	ctl 0 enable
	complains "Armbian's .* Remove the word ondemand"
}

test_enable_reads_the_owners_files_whatever_they_are_called() {
	driver
	put /etc/systemd/system/multi-user.target.wants/cpupower.service "[Service]" \
		"ExecStart=/usr/bin/cpupower -c all frequency-set -g performance"
	put /etc/rc.d/S15cpufreq "cpufreq-set -g ondemand"
	ctl 0 enable
	complains "cpupower.service \(line 2\) sets"
	complains "S15cpufreq \(line 1\) sets"
}
