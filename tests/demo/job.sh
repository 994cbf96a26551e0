# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# One job that crosses two CPUs, under each of four governors.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

main() {
	local governor loops us best_us

	loops=$(bursts calibrate)
	turns 400000 2000 100 0 0 1 >/tmp/graph
	load_module cpufreq_soekris skip_freqs=384000
	for governor in performance ondemand schedutil soekris; do
		govern $governor
		us=$(steps "$loops" </tmp/graph | cut -d. -f1)
		: "${best_us:=$us}"
		printf "  %-12s %4d ms, %3d%% of performance's speed\n" $governor $((us / 1000)) \
			$((100 * best_us / us))
	done
}
