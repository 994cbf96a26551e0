# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The kinds of load. Each starts the meter, runs, stops it, and notes its own figures.
# Loads begin with 300 ms of sleep, so that starting them is not measured.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

meter_start() {
	echo "${LEAD_IN_MS:-295}" >$HARDWARE/meter
}

meter_stop() {
	cat $HARDWARE/meter >/tmp/meter
}

# note NAME VALUE
note() {
	echo "$1 $2" >>/tmp/figures
}

# note_times: from what bursts or steps has printed.
note_times() {
	local mean_us middle

	read -r mean_us middle </tmp/times
	note time_us "$mean_us"
	note middle_us "$middle"
}

# The simulator has made $GRAPH from the load's line.
tasks() {
	steps "$LOOPS" "echo 295 >$HARDWARE/meter" <"$GRAPH" >/tmp/times
	meter_stop
	note_times
}

relay() {
	tasks
}

# A trace's packets have two columns.
trace() {
	local us count

	read -r _ _ count <"$GRAPH"
	if [ -n "$count" ]; then
		tasks
		return
	fi
	while read -r us count; do echo "$us $count"; done <"$GRAPH" >$NIC/batches
	traffic 1 replay
}

# timed ARGUMENT...: those of bursts.
timed() {
	meter_start
	${CLASS:-} bursts -s "$SEED" "$@" >/tmp/times
	meter_stop
	note_times
}

# own_bursts [OPTION]... COUNT WORK GAP: for what a graph cannot say; see tests/programs/bursts.c.
own_bursts() {
	local options=-s$SEED

	while [ $# -gt 3 ]; do
		options="$options $1"
		shift
	done
	# shellcheck disable=SC2086 # several words
	timed $options "$LOOPS" "$@"
}

# in_class CLASS NUMBER LOAD...: see tests/programs/sched.c.
in_class() {
	local CLASS="sched $1 $2"

	shift 2
	"$@"
}

# program COUNT GAP COMMAND...
program() {
	local count=$1 gap=$2

	shift 2
	timed -c 0 "$count" 0 "$gap" "$@"
}

# The last CPU takes the packets.
traffic() {
	local packets drops p50 p99

	meter_start
	echo "${QUEUE:-$((CPUS - 1))} $SEED $*" >$NIC/run
	meter_stop
	read -r packets drops p50 p99 <$NIC/run
	note packets "$packets"
	note drops "$drops"
	note p50_us "$p50"
	note p99_us "$p99"
}

# after_a_train PACKETS LOAD...
after_a_train() {
	usleep 300000
	echo "${QUEUE:-$((CPUS - 1))} $SEED 1 $1p:1" >$NIC/run
	shift
	"$@"
}

# after_traffic SECONDS CYCLES PHASE...
after_traffic() {
	background bursts -p -r 70:2500 "$LOOPS" 1000000 80 12000
	echo "-1 $SEED $2 $3 $4" >$NIC/run
	LEAD_IN_MS=$(($1 * 1000)) meter_start
	sleep $(($1 + 10))
	meter_stop
}

# with FILE VALUE LOAD...
with() {
	local file=$1 before

	before=$(cat "$file")
	echo "$2" >"$file"
	shift 2
	"$@"
	echo "$before" >"$file"
}

threaded() {
	with /sys/class/net/nic0/threaded 1 "$@"
}

four_sleeps() {
	with $HARDWARE/sleeps $((4 * $(cat $HARDWARE/sleeps))) "$@"
}

followed() {
	with $NIC_PARAMETERS/followed 1 "$@"
}

everywhere() {
	local QUEUE=-1

	"$@"
}

# What cake drops is lost too.
under_sqm() {
	local packets shaped

	sqm_up
	"$@"
	read -r packets _ <$NIC/run
	shaped=$(shaped_packets)
	sqm_down
	awk -v lost=$((packets - shaped)) '$1 == "drops" { $2 += lost } 1' /tmp/figures >/tmp/shaped
	mv /tmp/shaped /tmp/figures
}

# The clock is pinned, so that the kernel's time over a packet is a count of instructions.
routed() {
	route_nics
	limit min "$(highest)"
	with $NIC_PARAMETERS/routed 1 "$@"
	note stack_ns "$(cat $NIC/stack_ns)"
	expect "packets routed" "$(cat /sys/class/net/nic1/statistics/tx_packets)" -ge \
		"$(cut -d' ' -f1 $NIC/run)"
}

idle() {
	meter_start
	sleep "$1.3"
	meter_stop
}

# The clock is pinned, so that all that is left to see is the governor's own work.
pinned() {
	limit min "$(highest)"
	own_bursts "$@"
}

# on_every_cpu COUNT WORK GAP: those bursts, in the background.
on_every_cpu() {
	local cpu

	for cpu in $(seq 0 $((CPUS - 1))); do
		background taskset -c "$cpu" bursts -s "$cpu" "$LOOPS" "$@"
	done
	sleep 0.5
}

# The CPUs leave each other time, so all that soekris adds to the count of instructions is its own.
every_cpu_in_steps() {
	on_every_cpu 1000000 "$2" "$3"
	LEAD_IN_MS=0 meter_start
	sleep "$1"
	meter_stop
}

# Busy CPUs share QEMU's count of instructions, and spin for each other in it.
# So this times the timer interrupts, in which all of soekris's sampling is done.
every_cpu_busy() {
	local ns

	load_module timer_cost
	on_every_cpu 1 9000000 0
	LEAD_IN_MS=0 meter_start
	ns=$(cat /sys/kernel/debug/timer_cost)
	sleep "$1"
	ns=$(cat /sys/kernel/debug/timer_cost)
	meter_stop
	note timer_ns "$ns"
}

# The firmware has left the clock low, and the kernel believes that it is high.
stuck() {
	dd if=/dev/zero of=/tmp/4MiB bs=1M count=4 status=none
	govern performance
	echo 1 >$HARDWARE/lie
	move_clock 0 "$(lowest)"
	select_contender
	program 1 0 sh -c '"$@" >/dev/null' sh "$@"
}

one_cpu_boosts() {
	echo 1 >$CPUFREQ/boost
	stay_on 0
	spin 0
	sleep 1
	watch idle "$1"
	note clock_khz "$(clock_at_end)"
}

# The kernel's cpufreq-bench, which does its own comparing with performance.
kernel_bench() {
	meter_start
	cpufreq-bench -g "$GOVERNOR" -l "$1" -s "$1" -x "$1" -y "$1" -n 5 -r 3 >/tmp/bench
	meter_stop
	note speed "$(awk '/^[0-9]/ { sum += $6; n++ } END { print sum / n }' /tmp/bench)"
}

# lan - router - wan, the router being this namespace.
network_up() {
	local side net=0

	[ ! -e /run/netns/lan ] || return 0
	mkdir -p /var
	ln -s /run /var/run
	for side in lan wan; do
		net=$((net + 1))
		iproute2 ip netns add $side
		iproute2 ip link add $side type veth peer name eth0 netns $side
		ifconfig $side 10.0.$net.1 netmask 255.255.255.0
		nsenter -n/run/netns/$side sh -c \
			"ifconfig eth0 10.0.$net.2 netmask 255.255.255.0; route add default gw 10.0.$net.1"
	done
	echo 1 >/proc/sys/net/ipv4/ip_forward
	nsenter -n/run/netns/wan flow sink &
}

# percentiles: note those of the microseconds on standard input.
percentiles() {
	sort -n | awk '{ us[NR] = $1 } END {
		print "p50_us", us[int(NR * 0.5) + 1]
		print "p99_us", us[int(NR * 0.99) + 1]
	}' >>/tmp/figures
}

# transfers ADDRESS COUNT BYTES GAP: from lan, with a ping beside them.
transfers() {
	nsenter -F -n/run/netns/lan ping -i 0.01 "$1" >/tmp/ping &
	program "$2" "$4" nsenter -F -n/run/netns/lan flow "$1" "$3"
	kill -INT $!
	wait $!
	sed -n 's/.*time=\([0-9.]*\).*/\1/p' /tmp/ping | awk 'NR > 30 { print $1 * 1000 }' | percentiles
}

forward() {
	network_up
	iproute2 tc qdisc replace dev wan root cake bandwidth "$1mbit"
	transfers 10.0.2.2 "$2" "$3" "$4"
}
