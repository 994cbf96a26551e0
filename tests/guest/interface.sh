# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Loading, the tunables and the per-policy files, on any board.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

PARAMETERS=/sys/module/cpufreq_soekris/parameters

settings() {
	(cd $TUNABLES && grep '' ./* | cut -c 3- | xargs)
}

# refused TUNABLE TEXT...
refused() {
	local name=$1 before text dir

	shift
	before=$(settings)
	for text; do
		for dir in $TUNABLES $PARAMETERS; do
			printf '%s\n' "$text" 2>&1 | dd of="$dir/$name" bs=4096 2>&1 |
				grep -q 'Invalid argument' || fail "$dir/$name took '$text'"
		done
	done
	expect "the settings after bad writes to $name" "$(settings)" "$before"
}

test_the_echo_alone_loads_the_module() {
	echo soekris >$POLICY/scaling_governor
	expect "the governor" "$(cat $POLICY/scaling_governor)" soekris
	expect "the idle clock" "$(idle_clock)" "$(lowest)"
}

test_the_echo_loads_it_with_the_options_of_modprobe_d() {
	mkdir -p /etc/modprobe.d
	echo "options cpufreq_soekris skip_freqs=$(lowest)" >/etc/modprobe.d/soekris.conf
	echo soekris >$POLICY/scaling_governor
	rm -r /etc/modprobe.d
	expect "the idle clock" "$(idle_clock)" "$(frequencies 0 | sed -n 2p)"
}

test_the_alias_loads_it_with_the_defaults() {
	modprobe gov_soekris
	expect "the defaults" "$(settings)" "ignore_nice_load:0 io_is_busy:0 max_slowdown:5 \
resync_interval_ms:1000 sampling_down_factor:0 sampling_rate:0 skip_freqs: up_threshold:80"
}

test_values_last_until_unload_and_can_be_written_back() {
	local file before

	start up_threshold=55 max_slowdown=30 skip_freqs=20000,10000
	echo 2500 >$TUNABLES/sampling_rate
	echo 7 >$PARAMETERS/sampling_down_factor
	before=$(settings)
	expect "the settings" "$before" "ignore_nice_load:0 io_is_busy:0 max_slowdown:30 \
resync_interval_ms:1000 sampling_down_factor:7 sampling_rate:2500 skip_freqs:10000 20000 \
up_threshold:55"
	for file in "$TUNABLES"/*; do
		cp "$PARAMETERS/${file##*/}" /tmp/value
		cat /tmp/value >"$file"
	done
	govern performance
	govern soekris
	expect "the settings" "$(settings)" "$before"
	expect "the period" "$(cat $POLICY/soekris/sampling_period_us)" -ge 2500
}

test_a_bad_write_changes_nothing() {
	local name

	start skip_freqs="$(lowest)"
	for name in "$TUNABLES"/*; do
		refused "${name##*/}" -1 4294967296 99999999999999999999 1x '1 x' 0x10 yes
	done
	refused max_slowdown 0 76 5%
	refused up_threshold 0 101 ''
	refused sampling_rate 199 1000001
	refused sampling_down_factor 100001
	refused io_is_busy 2
	refused ignore_nice_load 2
	refused resync_interval_ms 3600001
	refused skip_freqs 384 '600000 9999' 600000kHz "$(seq 10000 10064 | xargs)" \
		"$(frequencies 0 | xargs)"
}

test_a_bad_parameter_refuses_the_load() {
	local parameter

	for parameter in up_threshold=0 skip_freqs=384 "skip_freqs=$(frequencies 0 | xargs | tr ' ' ,)"; do
		! modprobe cpufreq_soekris "$parameter" || fail "it loaded with $parameter"
	done
	[ ! -e $TUNABLES ]
}

test_skips_apply_at_once_and_an_empty_line_clears_them() {
	start
	lowest >$TUNABLES/skip_freqs
	expect "usable" "$(cat $POLICY/soekris/usable_freqs)" "$(frequencies 0 | sed 1d | xargs)"
	expect "the idle clock" "$(idle_clock)" "$(frequencies 0 | sed -n 2p)"
	echo >$TUNABLES/skip_freqs
	expect "usable" "$(cat $POLICY/soekris/usable_freqs)" "$(frequencies 0 | xargs)"
	expect "the idle clock" "$(idle_clock)" "$(lowest)"
}

test_the_counters_count_and_are_read_only() {
	local file

	start
	idle_clock
	spin 0
	usleep 100000
	expect "jumps" "$(cat $POLICY/soekris/jumps)" -ge 1
	expect "falls" "$(cat $POLICY/soekris/falls)" -ge 1
	expect "resyncs and failures" \
		"$(cat $POLICY/soekris/resyncs $POLICY/soekris/failed_switches | xargs)" "0 0"
	[ ! -e $HARDWARE/switch_us ] ||
		expect "the slowest switch" "$(cat $POLICY/soekris/slowest_switch_us)" -ge 300
	for file in "$POLICY"/soekris/*; do
		expect "the mode of $file" "$(stat -c %a "$file")" 444
	done
}

test_a_worker_exists_only_where_the_driver_sleeps() {
	start
	expect "real-time workers" "$(workers | awk '$41 == 1 || $41 == 6' | wc -l)" "${WORKERS:?}"
}

test_ignore_nice_load_ignores_nice_tasks_only() {
	start
	background taskset -c 0 sched nice 10 md5sum /dev/zero
	expect "the clock under a nice task" "$(idle_clock)" "$(highest)"
	echo 1 >$TUNABLES/ignore_nice_load
	expect "the clock when that is ignored" "$(idle_clock)" "$(lowest)"
	spin 0
	expect "the clock with a normal task too" "$(idle_clock)" "$(highest)"
}

test_a_nice_job_that_has_ended_does_not_delay_the_next_burst() {
	local loops due

	loops=$(bursts calibrate)
	stay_on 0
	start ignore_nice_load=1
	bursts -p "$loops" 1 20000 1500000 >/tmp/burst &
	usleep 400000
	sched nice 10 bursts "$loops" 1 5000 0 >/dev/null
	wait $!
	due=$(cut -d' ' -f2 /tmp/burst)
	expect "the clock before the burst" "$(clock_at "$due")" "$(lowest)"
	expect "the clock three periods into it" "$(clock_at $((due + 3500)))" "$(highest)"
}

test_sampling_down_factor_is_the_hold() {
	start sampling_down_factor=800
	expect "the clock inside the hold" "$(idle_clock)" "$(highest)"
	watch sleep 3
	expect "the clock after it" "$(clock_at_end)" "$(lowest)"
}

test_up_threshold_is_the_load_that_saturates() {
	start
	watch packets 0 1 8:3000
	expect "% of the time at the floor under light traffic" "$(share_at "$(lowest)")" -ge 90
	echo 5 >$TUNABLES/up_threshold
	watch packets 0 1 8:3000
	expect "% of the time at the top when that saturates" "$(share_at "$(highest)")" -ge 40
}
