# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Everything at once, under load: $OPERATIONS that succeed, drawn from $SEED by several
# workers. For two CPUs or more, and best on the debug kernel.

# shellcheck source=tests/guest/faulty.sh
. /tests/faulty.sh

WORKERS=4
CPUS=/sys/devices/system/cpu
COUNT=$(nproc)

# Each kind of operation, and how many of a thousand are of it.
KINDS='tunable:320 limit:280 device:30 namespace:10 read:170 governor:80 boost:50 fault:47 hotplug:8 module:2 suspend:2 unbind:1'

# roll N: set $rolled to a number below N. Nothing here forks, as that is slow.
roll() {
	state=$(((state * 1103515245 + 12345) % 2147483648))
	rolled=$((state / 65536 % $1))
}

# pick WORD...: set $picked to one.
pick() {
	roll $#
	shift "$rolled"
	picked=$1
}

pick_policy() {
	roll "$COUNT"
	policy=$CPUS/cpu$rolled/cpufreq
}

do_governor() {
	pick_policy
	# Not ondemand, which itself warns under DEBUG_KOBJECT_RELEASE.
	pick soekris soekris soekris soekris soekris performance powersave userspace
	echo "$picked" >"$policy/scaling_governor"
}

do_limit() {
	pick_policy
	pick min:0 min:0 min:800000 min:2000000 max:400000 max:1300000 max:1600000 max:9000000 max:9000000
	echo "${picked#*:}" >"$policy/scaling_${picked%:*}_freq"
}

do_tunable() {
	local dir

	pick $TUNABLES /sys/module/cpufreq_soekris/parameters
	dir=$picked
	pick sampling_rate=0 sampling_rate=2000 sampling_rate=20000 up_threshold=5 up_threshold=80 \
		sampling_down_factor=0 sampling_down_factor=1 sampling_down_factor=30 io_is_busy=0 \
		io_is_busy=1 ignore_nice_load=0 ignore_nice_load=1 resync_interval_ms=0 \
		resync_interval_ms=1 resync_interval_ms=50 skip_freqs= skip_freqs=400000 \
		skip_freqs=1600000,2000000 skip_freqs=400000,800000,1200000,2000000
	echo "${picked#*=}" >"$dir/${picked%%=*}"
}

do_read() {
	pick_policy
	pick "$policy"/soekris/usable_freqs "$policy"/soekris/jumps "$policy"/cpuinfo_cur_freq \
		"$policy"/soekris/sampling_period_us /sys/kernel/debug/soekris/switches \
		/sys/kernel/debug/soekris/samples
	read -r _ <"$picked"
}

# A pair of devices comes and goes.
do_device() {
	ip link add "pair$worker" type veth && ip link delete "pair$worker"
}

# The NIC leaves with its traffic, and comes back when the namespace ends, as a pair dies there.
do_namespace() {
	# shellcheck disable=SC2016 # the inner shell expands it
	unshare -n sh -c 'ip link add inner type veth && nsenter -t 1 -n ip link set nic0 netns $$'
}

do_boost() {
	roll 2
	fault boost="$rolled"
}

do_fault() {
	pick fail=2 ignore=2 block_ms=0 block_ms=0 block_ms=20 get_ms=0 get_ms=0 get_ms=10 lie=0 lie=1 \
		"move=0 800000" "move=1 400000"
	fault "$picked"
}

do_hotplug() {
	local online

	roll $((COUNT - 1))
	read -r online <$CPUS/cpu$((rolled + 1))/online
	echo $((!online)) >$CPUS/cpu$((rolled + 1))/online
}

do_module() {
	local policy

	for policy in "$CPUFREQ"/policy*; do
		echo performance >"$policy/scaling_governor"
	done
	rmmod cpufreq_soekris && modprobe cpufreq_soekris && { govern soekris || true; }
}

do_suspend() {
	# Only with ACPI is there a sleep state that takes CPUs offline.
	pick platform "$(grep -q deep /sys/power/mem_sleep && echo processors || echo devices)"
	suspend_to "$picked"
}

do_unbind() {
	local shape

	pick cluster=1 cluster=2 cluster=2 cluster=4
	shape=$picked
	pick fast=0 fast=1
	rmmod faulty && modprobe faulty boost_khz=$TOP "$shape" "$picked" && { govern soekris || true; }
}

# pick_kind DONE. Each worker owes two rare kinds, so that even a short run has them all.
pick_kind() {
	local kind

	if [ "$1" = $((10 * worker)) ] || [ "$1" = $((10 * worker + 1)) ]; then
		case $1 in
		*0) set -- hotplug module suspend unbind ;;
		*) set -- device namespace ;;
		esac
		shift $((worker % $#))
		picked=$1
		return
	fi
	roll 1000
	for kind in $KINDS; do
		picked=${kind%:*} rolled=$((rolled - ${kind#*:}))
		[ "$rolled" -ge 0 ] || return 0
	done
}

# work NUMBER: print the kind of each operation that succeeds. Others fail by design,
# as when the driver is gone, and do not count.
work() {
	local worker=$1 state=$((SEED * WORKERS + $1)) done=0 kind

	while [ $((done * WORKERS)) -lt "$OPERATIONS" ]; do
		pick_kind $done
		kind=$picked
		if "do_$kind"; then
			echo "$kind"
			done=$((done + 1))
			[ "$worker" != 1 ] || [ $((done % 50)) != 0 ] ||
				echo "== about $((done * WORKERS)) operations done" >/dev/console
		else
			# shellcheck disable=SC3045 # BusyBox has it
			read -r -t 0.3 _ <>/tmp/never || true
		fi
	done
}

# reaches CPU KHZ: its policy's clock does, however slow the host.
reaches() {
	local first

	read -r first _ <"$CPUS/cpu$1/cpufreq/related_cpus"
	for _ in $(seq 100); do
		watch usleep 300000
		# At any time: on a slow host, much of what was watched is the shell's own waking.
		case " $(clock_at "$FROM" "$first") $(writes "$first") " in
		*" $2 "*) return 0 ;;
		esac
	done
	fail "CPU $1 does not reach $2"
}

calm_down() {
	local cpu setting

	stop_background
	fault fail=0 ignore=0 block_ms=0 get_ms=0 lie=0
	for cpu in $(seq $((COUNT - 1))); do
		echo 1 >"$CPUS/cpu$cpu/online"
	done
	fault boost=1
	govern soekris
	for setting in sampling_rate=5000 up_threshold=80 sampling_down_factor=10 skip_freqs= \
		resync_interval_ms=20 io_is_busy=0; do
		echo "${setting#*=}" >"$TUNABLES/${setting%%=*}"
	done
	for cpu in $(seq 0 $((COUNT - 1))); do
		limit min 0 "$CPUS/cpu$cpu/cpufreq"
		limit max $TOP "$CPUS/cpu$cpu/cpufreq"
	done
}

test_everything_at_once_leaves_no_warning_or_hang() {
	local number kind cpu pids=''

	# A busy host must not look like a hang.
	echo 300 >/sys/module/rcupdate/parameters/rcu_cpu_stall_timeout
	echo 300 >/proc/sys/kernel/hung_task_timeout_secs
	# The freezer has to wait for an unbind, which DEBUG_KOBJECT_RELEASE makes long.
	echo 600000 >/sys/power/pm_freeze_timeout
	mkfifo /tmp/never
	modprobe board
	modprobe faulty boost_khz=$TOP cluster=2
	modprobe nic
	start
	for number in 1 2; do
		background bursts -s $((SEED + number)) 10000 1000000 20000 600000
	done
	background sh -c "while :; do echo '-1 $SEED 20 0:200 1:100 8p:20' >$NIC/run; done"

	for number in $(seq $WORKERS); do
		work "$number" >"/tmp/done.$number" 2>/dev/null &
		pids="$pids $!"
	done
	# shellcheck disable=SC2086 # a list
	wait $pids
	echo "# seed $SEED: $(sort /tmp/done.* | uniq -c | xargs)" >/dev/console
	expect "operations" "$(cat /tmp/done.* | wc -l)" -ge "$OPERATIONS"
	for kind in $KINDS; do
		grep -qx "${kind%:*}" /tmp/done.* || fail "no ${kind%:*} operation succeeded"
	done

	calm_down
	for cpu in $(seq 0 $((COUNT - 1))); do
		background taskset -c "$cpu" bursts 1000000 1000 1000000 1
		reaches "$cpu" $TOP
		stop_background
		reaches "$cpu" $FLOOR
	done
	govern performance
	rmmod cpufreq_soekris
	[ "$KERNEL" != debug ] ||
		expect "lockdep" "$(grep debug_locks /proc/lockdep_stats | xargs)" "debug_locks: 1"
	# The log may have wrapped, but a warning (512) or a bad access (32) leaves a taint.
	expect "taints" $(($(cat /proc/sys/kernel/tainted) & 544)) 0
}
