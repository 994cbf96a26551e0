# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2034
# The vocabulary of guest tests. Each test_* function runs under "set -e", starting
# from the performance governor with the module unloaded. A suite may define
# teardown(), which runs after each test, before that state is restored.
#
# Looking at a CPU is load on it, so tests act first and read the board's log after.

CPUFREQ=/sys/devices/system/cpu/cpufreq
TUNABLES=$CPUFREQ/soekris
POLICY=$CPUFREQ/policy0
HARDWARE=/sys/kernel/debug/board
NIC=/sys/kernel/debug/nic
NIC_PARAMETERS=/sys/module/nic/parameters
SKIPPED=77

fail() {
	echo "$*"
	[ ! -e $HARDWARE/log ] || tail -n 12 $HARDWARE/log | sed "s/^/  µs, CPU, kHz: /"
	echo "  watched from ${FROM:-the start} to ${TO:-the end}"
	exit 1
}

skip() {
	echo "$*"
	exit $SKIPPED
}

# expect WHAT ACTUAL [OPERATOR] WANTED, with an operator of test(1).
expect() {
	[ $# = 4 ] || set -- "$1" "$2" = "$3"
	test "$2" "$3" "$4" || fail "$1: got '$2', wanted $3 '$4'"
}

# A policy's timers end with it. The watchdog's is left to a work item, which gets a second.
expect_no_timers() {
	expect "the policies' timers" "$(grep soekris /proc/timer_list | grep -v soekris_watch)" ""
	for _ in $(seq 100); do
		grep -q soekris /proc/timer_list || return 0
		usleep 10000
	done
	fail "the watchdog still runs"
}

# frequencies [CPU]: its table in kHz, ascending, without boost entries.
frequencies() {
	grep -E "^([0-9]+,)*${1:-0}[, ]" /tests/board | cut -d' ' -f3- | tr ' ' '\n' |
		grep -v + | cut -d: -f1 | sort -n
}

lowest() {
	frequencies "$@" | head -n 1
}

highest() {
	frequencies "$@" | tail -n 1
}

# floor_of [CPU]: the fastest entry with the lowest one's voltage, as far as the kernel is told.
floor_of() {
	grep -E "^([0-9]+,)*${1:-0}[, ]" /tests/board | cut -d' ' -f3- | tr ' ' '\n' | sort -n |
		awk -F: 'NR == 1 { mv = $2 } NR == 1 || (mv ~ /^[0-9]+$/ && $2 == mv) { khz = $1 } END { print khz }'
}

# The kernel tidies up after a load, which takes ages under QEMU once a CPU spins.
# A kworker's name has a "+" for as long as it is at work.
load_module() {
	modprobe "$@" || return
	usleep 100000
	while grep -qs '+events$' /proc/[0-9]*/comm; do
		usleep 20000
	done
}

# Debian's kernels stay busy after booting, which would upset a test or the NIC's calibration.
finish_booting() {
	if [ -d /sys/firmware/acpi ] || [ "$(uname -m)" = aarch64 ]; then sleep 5; fi
}

board_up() {
	[ "$BOARD" != none ] || return 0
	finish_booting
	if [ -d /sys/firmware/acpi ]; then
		modprobe board pstates="$(frequencies 0 | sort -rn | xargs | tr ' ' ,)" &&
			modprobe acpi-cpufreq
	else
		modprobe board && modprobe cpufreq-dt
	fi && load_module nic && govern performance || return
	# What the kernel's default governor wrote is no part of a test.
	echo >$HARDWARE/log
}

# govern GOVERNOR: on every policy that has a CPU online.
govern() {
	local policy

	for policy in "$CPUFREQ"/policy*; do
		! grep -qs . "$policy/affected_cpus" || echo "$1" >"$policy/scaling_governor" || return
	done
}

# start [PARAMETER]...: load the module, and select it everywhere.
start() {
	load_module cpufreq_soekris "$@"
	govern soekris
}

# limit min|max KHZ [POLICY]. The kernel applies it from a work item.
limit() {
	echo "$2" >"${3:-$POLICY}/scaling_$1_freq"
	usleep 20000
}

# background COMMAND...: until stop_background, or the end of the test.
background() {
	"$@" >/dev/null 2>&1 &
	echo $! >>/tmp/background
}

stop_background() {
	[ -e /tmp/background ] || return 0
	# shellcheck disable=SC2046 # a list, for the shell's own kill: the Debian guest has no other
	kill -9 $(cat /tmp/background) 2>/dev/null || true
	rm /tmp/background
}

# stay_on CPU: the test's own shell, and all that it starts from now on.
stay_on() {
	local self

	read -r self _ </proc/self/stat
	taskset -cp "$1" "$self" >/dev/null
}

# spin CPU: keep it busy, in the background.
spin() {
	background taskset -c "$1" md5sum /dev/zero
}

# packets CPU CYCLES PERCENT:MS...: packet load, in shares of the top clock's capacity;
# tests/modules/nic_traffic.c has the other forms.
# It begins after 300 ms, by when the box is idle, and no task wakes until it is over.
packets() {
	local cpu=$1

	shift
	echo "$cpu 1 $*" >$NIC/run
}

# turns AFTER_US COUNT WORK_US WAIT_US CPU...: print a graph for "steps", of one job in which a
# task on each of those CPUs takes its turn.
turns() {
	awk -v line="$*" 'BEGIN {
		for (tasks = split(line, word) - 4; step < word[2]; step++)
			print 1, step % tasks, word[5 + step % tasks], word[3], step + 0, word[step ? 4 : 1]
	}'
}

# route_nics: so that frames with the NIC's parameter "routed" leave by nic1.
route_nics() {
	ifconfig nic0 10.1.1.1 netmask 255.255.255.0
	ifconfig nic1 10.1.2.1 netmask 255.255.255.0
	echo 1 >/proc/sys/net/ipv4/ip_forward
}

# iproute2 COMMAND...: Debian's own, since BusyBox knows neither veth nor cake.
# The guest needs the directory of tests/tool/iproute2 as /iproute2.
iproute2() {
	local program=$1

	shift
	LD_LIBRARY_PATH=/iproute2 /iproute2/ld-linux-armhf.so.3 "/iproute2/$program" "$@"
}

# sqm_up: shape nic0 as sqm-scripts' piece_of_cake.qos does, but for cake's "nat", which needs
# conntrack. All that arrives is redirected to an ifb, and comes back by way of its cake.
sqm_up() {
	load_module -a sch_ingress cls_u32 act_mirred
	load_module ifb numifbs=0
	iproute2 ip -batch - <<-END
		link add ifb4nic0 up type ifb
		link set nic0 up
	END
	iproute2 tc -batch - <<-END
		qdisc add dev nic0 root cake bandwidth 100mbit besteffort
		qdisc add dev ifb4nic0 root cake bandwidth 100mbit besteffort wash
		qdisc add dev nic0 ingress
		filter add dev nic0 ingress protocol all u32 match u32 0 0 action mirred egress redirect dev ifb4nic0
	END
}

sqm_down() {
	[ -e /sys/class/net/ifb4nic0 ] || return 0
	iproute2 tc -batch - <<-END
		qdisc del dev nic0 ingress
		qdisc del dev nic0 root
	END
	ifconfig nic0 down
	rmmod ifb
}

# shaped_packets: how many have come through the ifb's cake since sqm_up, once it is empty.
shaped_packets() {
	usleep 300000
	cat /sys/class/net/ifb4nic0/statistics/tx_packets
}

# watch COMMAND...: run it, and note when, for writes and clock_at_end.
watch() {
	read -r FROM <$HARDWARE/now
	"$@"
	read -r TO <$HARDWARE/now
	# The wakeup that ends the command is not part of it.
	TO=$((TO - 20000))
}

# writes [CPU]: what its policy's clock was set to while watched, in order.
writes() {
	awk -v cpu="${1:-0}" -v from="${FROM:-0}" -v to="${TO:-1e18}" \
		'$2 == cpu && $1 >= from && $1 <= to { print $3 }' $HARDWARE/log | xargs
}

# clock_at TIME [CPU]: where its policy's clock really was at that time, in µs.
clock_at() {
	awk -v cpu="${2:-0}" -v at="$1" '$2 == cpu && $1 <= at { khz = $3 } END { print khz }' \
		$HARDWARE/log
}

clock_at_end() {
	clock_at "$TO" "$@"
}

# share_at KHZ [CPU]: the percentage of the watched time that its policy's clock was there.
share_at() {
	awk -v khz="$1" -v cpu="${2:-0}" -v from="$FROM" -v to="$TO" '
		function reach(time) { if (time > at) { sum += there * (time - at); at = time } }
		BEGIN { at = from }
		$2 == cpu && $1 <= to { reach($1); there = $3 == khz }
		END { reach(to); print int(100 * sum / (to - from)) }' $HARDWARE/log
}

# idle_clock [CPU]: the real clock after half a second of idleness, or $SETTLE_US.
idle_clock() {
	watch usleep "${SETTLE_US:-500000}"
	clock_at_end "$@"
}

# move_clock CPU KHZ: as firmware does, behind the kernel's back.
move_clock() {
	echo "$1 $2" >$HARDWARE/move
}

# interrupts CPU [KIND]: how many it has taken, of any kind or of those that match.
interrupts() {
	awk -v column=$(($1 + 2)) -v kind="${2:-.}" 'NR > 1 && $0 ~ kind { sum += $column }
		END { print sum }' /proc/interrupts
}

# workers: the stat line of each thread of the governor's. Others may exit meanwhile.
workers() {
	cat /proc/[0-9]*/stat 2>/dev/null | awk '$2 ~ /soekris/'
}

# ksoftirqd_runs CPU
ksoftirqd_runs() {
	awk '/^vol/ { print $2 }' "/proc/$(pidof "ksoftirqd/$1")/status"
}

reset_all() {
	local policy online status=0

	stop_background
	! type teardown >/dev/null || teardown || status=1
	for online in /sys/devices/system/cpu/cpu*/online; do
		! grep -qsx 0 "$online" || echo 1 >"$online"
	done
	govern performance || status=1
	for policy in "$CPUFREQ"/policy*; do
		[ -d "$policy" ] || continue
		echo 0 >"$policy/scaling_min_freq"
		limit max 2000000000 "$policy"
	done
	! grep -q ^cpufreq_soekris /proc/modules || rmmod cpufreq_soekris || status=1
	usleep 100000
	[ ! -e $HARDWARE/log ] || echo >$HARDWARE/log
	return $status
}
