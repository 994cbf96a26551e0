# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# What the Debian guest's tests add to tests/guest/lib.sh. The board is an Atom N270.

STOCK_GOVERNOR=schedutil
EDIT='skip_freqs=800MHz'

# eventually WHAT COMMAND...
eventually() {
	local what=$1 deadline=$((SECONDS + 600))

	shift
	until "$@"; do
		[ $SECONDS -lt $deadline ] || fail "timed out before $what"
		sleep 0.5
	done
}

governor() {
	cat "$POLICY/scaling_governor"
}

service_is() {
	[ "$(systemctl is-active soekris)" = "$1" ]
}

apt_get() {
	# Emulating a sample each millisecond would slow the compiler down.
	[ ! -d "$TUNABLES" ] || echo 100000 >"$TUNABLES/sampling_rate"
	apt-get -y -o Dpkg::Use-Pty=0 "$@"
	[ ! -d "$TUNABLES" ] || echo 0 >"$TUNABLES/sampling_rate"
}

# The P-state that the driver last wrote to the hardware, in kHz.
real_clock() {
	local state

	state=$(dd if=/dev/port bs=1 skip=$((0x3ff)) count=1 status=none | od -An -tu1)
	frequencies 0 | sort -rn | sed -n "$((state + 1))p"
}

ticks_at() {
	awk -v khz="$1" '$1 == khz { print $2 }' "$POLICY/stats/time_in_state"
}

busy_ticks() {
	awk '$1 == "cpu" { print $2 + $3 + $4 + $7 + $8 }' /proc/stat
}

# idles: set $low to the ticks spent at 1067 MHz in five seconds, and fail if those were not
# idle. The system has work of its own for a while after a boot or an installation.
idles() {
	local busy

	busy=$(busy_ticks) low=$(ticks_at 1067000)
	sleep 5
	low=$(($(ticks_at 1067000) - low)) busy=$(($(busy_ticks) - busy))
	echo "in 5 s: $busy ticks of work, $low at 1067 MHz"
	[ $busy -lt 100 ]
}

expect_the_top_under_load() {
	spin 0
	sleep 2
	expect "the clock under load" "$(real_clock)" "$(highest)"
	stop_background
}

# With EDIT in force: the top under load, 1067 MHz when idle, and never 800.
expect_governing() {
	local skipped low

	eventually "the service starts" service_is active
	expect governor "$(governor)" soekris
	expect driver "$(cat "$POLICY/scaling_driver")" acpi-cpufreq
	skipped=$(ticks_at 800000)
	eventually "the system is idle" idles
	expect "ticks at 1067 MHz in 5 idle seconds" "$low" -gt 200
	expect_the_top_under_load
	expect "ticks at the skipped frequency" "$(ticks_at 800000)" "$skipped"
}

# expect_no_trace [FILE]: none but that one.
expect_no_trace() {
	expect governor "$(governor)" $STOCK_GOVERNOR
	expect "loaded modules" "$(grep soekris /proc/modules)" ""
	expect "dkms status" "$(dkms status)" ""
	expect "files" "$(find / /run -xdev -name '*soekris*')" "$*"
	expect "module indexes" "$(grep -l soekris /lib/modules/*/modules.{dep,alias})" ""
	expect "units" "$(systemctl list-units --all --no-legend '*soekris*')" ""
}
