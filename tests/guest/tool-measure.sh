# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# doctor and compare, on one CPU whose clock really slows it.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

tuned_ondemand() {
	govern ondemand
	echo 50 >$CPUFREQ/ondemand/up_threshold
	echo 20 >$CPUFREQ/ondemand/sampling_down_factor
	limit min 600000
	limit max 1400000
}

test_doctor_passes_a_healthy_board_under_every_governor() {
	local governor

	modprobe cpufreq_soekris
	for governor in performance soekris ondemand schedutil conservative userspace; do
		govern $governor
		unchanged_by ctl 0 doctor
		says Healthy
		says "1000 MHz +[0-9.]+ +(99.|100.) MHz"
		complains "Timing each frequency: 6 of 6"
	done
}

test_doctor_is_not_misled_by_other_work() {
	spin 0
	spin 0
	ctl 0 doctor
	omits "not known"
	stop_background
	background packets 0 1 30:5000
	usleep 500000
	ctl 0 doctor
	says "interrupts took too much time"
}

test_doctor_finds_a_clock_that_firmware_keeps_moving_down() {
	put /tmp/firmware "while usleep 5000; do read -r khz <$POLICY/scaling_cur_freq" \
		"[ \$khz -le 1000000 ] || echo 0 1000000 >$HARDWARE/move; done"
	background sh /tmp/firmware
	usleep 100000
	ctl 1 doctor
	says "Slow clock: asked for 1725 MHz, policy0 ran at about (9[5-9]|10[0-4]). MHz"
	says "soekrisctl enable --max 1000MHz"
	says "^1 finding"
	heat 85000 0 0
	ctl 1 doctor
	says "Thermal throttling, most likely"
}

test_doctor_finds_the_k8s_slow_sampling() {
	govern ondemand
	echo 109000 >$CPUFREQ/ondemand/sampling_rate
	unchanged_by ctl 1 doctor
	says "Slow sampling: ondemand .* 109 ms"
	says "To do: .*soekrisctl enable"
	echo 50000 >$CPUFREQ/ondemand/sampling_rate
	ctl 0 doctor
}

test_doctor_names_thermal_throttling_as_such() {
	limit max 1000000
	heat 92000 0 2
	unchanged_by ctl 1 doctor
	says "Thermal throttling: the kernel caps policy0 at 1000 of 1725 MHz, at 92 C"
	omits Stuck
}

test_doctor_reads_the_raspberry_pis_firmware() {
	cover /sys/devices/platform
	put /sys/devices/platform/soc/soc:firmware/get_throttled 50005
	ctl 1 doctor
	says "Under-voltage throttling"
	put /sys/devices/platform/soc/soc:firmware/get_throttled 50000
	ctl 0 doctor
}

test_doctor_names_the_service_that_overwrote_the_governor() {
	ctl 0 enable
	govern ondemand
	ctl 1 doctor
	says "given soekris, and now runs ondemand; ondemand was selected .* by init"
	put /etc/systemd/system/multi-user.target.wants/ondemand.service "[Service]"
	ctl 1 doctor
	says "It is set by the ondemand service"
	says "systemctl disable --now ondemand"
}

test_enable_warns_of_services_and_scripts_that_set_a_governor() {
	put /usr/bin/tuned "#!/bin/sh" "while sleep 1; do :; done"
	chmod +x /usr/bin/tuned
	background tuned
	put /etc/rc2.d/S05cpufrequtils ""
	put /etc/default/cpufrequtils "GOVERNOR=soekris # was ondemand"
	put /etc/armbian-release ""
	put /etc/rc2.d/S05tlp ""
	put /etc/systemd/system/multi-user.target.wants/mine.service "[Service]" \
		"ExecStart=cpufreq-set -g performance"
	ctl 0 enable
	complains "the tuned service"
	complains "Armbian.*comments included"
	complains "mine.service \(line 2\)"
	omits "the (cpufrequtils|tlp) service"
	put /etc/tlp.d/10-mine.conf CPU_SCALING_GOVERNOR_ON_AC=powersave
	ctl 1 doctor
	says "set by the tlp service"
}

test_doctor_never_visits_a_skipped_frequency_or_passes_the_owners_limit() {
	limit max 1400000
	start skip_freqs=384000,800000
	forget_clocks
	unchanged_by ctl 0 doctor
	never_at 384000 800000 1725000
	omits "^ +(pinned +)?(384|800|1725) MHz"
}

test_compare_ranks_the_governors_and_restores_a_tuned_ondemand() {
	tuned_ondemand
	unchanged_by ctl 0 compare --json
	complains "Governor 2 of 6: soekris"
	# shellcheck disable=SC2016 # jq's variables
	json_has compare_json_is_a_whole_report '
		(.results | map(select(.burst_ms == 40) | {(.governor): .}) | add) as $r |
		$r.performance.speed_percent > 97 and $r.performance.mean_clock_khz == 1400000 and
		($r.performance.latency_ms | . > 39 and . < 43) and
		$r.conservative.speed_percent < 60 and $r.conservative.latency_ms > 65 and
		$r.soekris.mean_clock_khz < 1000000 and $r.soekris.energy_j == null and
		(.governors[] | select(.name == "ondemand") | .settings.up_threshold) == "50" and
		.machine.architecture == "armv7l" and (.policies[0].table_khz | length) == 6'
}

test_compare_fences_other_governors_off_skipped_ends() {
	tuned_ondemand
	ctl 0 enable --skip 384MHz,1725MHz --min none --max none
	forget_clocks
	unchanged_by ctl 0 compare
	never_at 384000 1725000
	says "^  schedutil +[0-9]+% +[0-9.]+ ms +[0-9.]+ ms +[0-9]+ MHz$"
	says "Energy is not shown"
	says "^Your old setup ran as: ondemand, 600 to 1400 MHz, with .*up_threshold=50"
	says "have their default tunables"
}

test_compare_leaves_out_what_it_cannot_fence_and_samples_a_power_sensor() {
	put /etc/soekris.conf skip_freqs=800MHz
	cover /sys/class
	put /sys/class/hwmon/hwmon0/name amdgpu
	put /sys/class/hwmon/hwmon0/power1_input 90000000
	put /sys/class/hwmon/hwmon1/name ina226
	put /sys/class/hwmon/hwmon1/power1_input 3000000
	forget_clocks
	unchanged_by ctl 0 compare --json
	never_at 800000
	json_has compare_says_why_it_left_a_governor_out '
		(.governors[] | select(.name == "ondemand") | .left_out | test("fence off 800 MHz")) and
		([.results[].governor] | unique) == ["performance", "soekris"] and
		.energy_source == "hwmon ina226 power1_input" and
		all(.results[]; .energy_j / .seconds | . > 2.97 and . < 3.03)'
}

test_compare_counts_powercap_energy_across_a_wrap() {
	local zone=/sys/class/powercap/intel-rapl:0

	cover /sys/class
	put $zone/name package-0
	put $zone/max_energy_range_uj 10000000
	put $zone/energy_uj 0
	put $zone:0/name core
	put $zone:0/energy_uj 5
	# Two watts.
	put /tmp/meter "while usleep 100000; do read -r us <$HARDWARE/now" \
		"echo \$((us * 2 % 10000000)) >$zone/new; mv $zone/new $zone/energy_uj; done"
	background sh /tmp/meter
	put /etc/soekris.conf skip_freqs=800MHz
	ctl 0 compare --json
	json_has compare_json_has_the_counted_energy '
		.energy_source == "powercap package-0" and
		all(.results[]; .energy_j / .seconds | . > 1.8 and . < 2.2)'
}

# interrupt SIGNAL EXIT_CODE COMMAND: once it has changed something.
interrupt() {
	local status=0

	settings >/tmp/started
	soekrisctl "$3" >/dev/null &
	until [ -e /run/soekrisctl.undo ]; do usleep 20000; done
	usleep 200000
	! settings | grep -v ^/run | cmp -s /tmp/started - || fail "nothing was changed yet"
	kill "-$1" $!
	wait $! || status=$?
	expect "the exit code after $1" $status "$2"
	[ "$1" != KILL ] || usleep 300000
}

test_a_signal_restores_everything_even_sigkill() {
	local command

	tuned_ondemand
	for command in doctor compare; do
		unchanged_by interrupt INT 130 $command
		unchanged_by interrupt TERM 143 $command
		unchanged_by interrupt HUP 129 $command
		unchanged_by interrupt KILL 137 $command
	done
}

close_the_pipe() {
	soekrisctl doctor 2>&1 | head -n 2
}

test_a_closed_pipe_restores_everything() {
	unchanged_by close_the_pipe
}

kill_the_guard_too() {
	soekrisctl doctor >/dev/null &
	until [ -e /run/soekrisctl.undo ]; do usleep 20000; done
	usleep 200000
	# shellcheck disable=SC2046 # two processes
	kill -STOP $(pidof soekrisctl) && kill -KILL $(pidof soekrisctl)
	wait
	expect "the floor that was left" "$(every scaling_min_freq)" != 384000
	ctl 0 disable
	complains "an earlier soekrisctl was killed"
}

test_the_next_run_undoes_what_nobody_was_left_to() {
	unchanged_by kill_the_guard_too
}

test_disable_gives_the_earlier_governor_its_settings_back() {
	modprobe cpufreq_soekris
	tuned_ondemand
	settings >/tmp/tuned
	ctl 0 enable --min none --max none
	expect "the limits" "$(every scaling_min_freq) $(every scaling_max_freq)" "384000 1725000"
	ctl 0 disable
	settings | diff /tmp/tuned -
	govern userspace
	echo 800000 >$POLICY/scaling_setspeed
	ctl 0 enable --min 1GHz
	ctl 0 disable
	expect "userspace's clock" "$(every scaling_cur_freq)" 800000
}
