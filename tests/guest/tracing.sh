# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For kernels with tracing.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

test_each_decision_is_traced() {
	local tracing=/sys/kernel/debug/tracing

	start
	echo 1 >$tracing/events/soekris/soekris_decision/enable
	spin 0
	usleep 100000
	stop_background
	idle_clock
	echo 0 >$tracing/events/soekris/soekris_decision/enable
	grep -q "cpu=0 busy=1 unbroken=1 .* vote=4294967295" $tracing/trace
	grep -q "cpu=0 busy=0 .* vote=0 .* next=0" $tracing/trace
}
