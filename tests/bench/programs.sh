# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Other people's programs that some loads run. Each function prints a path in the cache.

# Debian's ip and tc for ARM, in one directory with their libraries.
iproute2_dir() (
	dir=$CACHE/bench/iproute2

	lock bench-iproute2
	if [ ! -e "$dir/tc" ]; then
		root=$(debian_cached iproute2-armhf bookworm armhf iproute2) || exit
		mkdir -p "$dir"
		cp -Ln "$root"/{,usr/}lib/arm-linux-gnueabihf/*.so.* "$root/bin/ip" "$root/sbin/tc" "$dir"
	fi
	echo "$dir"
)

cpufreq_bench() (
	program=$CACHE/bench/cpufreq-bench

	lock bench-cpufreq-bench
	if [ ! -e "$program" ]; then
		source=$(kernel_source)/tools/power/cpupower || exit
		"$TOP/scripts/deps" gcc-arm-linux-gnueabihf libc6-dev-armhf-cross || exit
		mkdir -p "$CACHE/bench"
		# Optimising would remove its load.
		quietly "$program.log" "$(cross_prefix armhf)gcc" -static -O0 -D_GNU_SOURCE \
			-DDEFAULT_CONFIG_FILE='"/dev/null"' -I"$source/lib" -o "$program" \
			"$source"/bench/*.c "$source"/lib/{cpufreq,cpupower}.c -lm
	fi
	echo "$program"
)
