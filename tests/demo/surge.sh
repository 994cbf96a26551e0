# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# One surge of packets from silence, under each of three governors.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

main() {
	local governor drops p99

	stay_on 0
	load_module cpufreq_soekris skip_freqs=384000
	for governor in performance ondemand soekris; do
		govern $governor
		sleep 1
		watch packets 1 1 70:200
		read -r _ drops _ p99 <$NIC/run
		# They begin 300 ms after they are asked for.
		awk -v from=$((FROM + 300000)) -v top="$(highest 1)" -v name=$governor -v p99="$p99" \
			-v drops="$drops" '$2 == 1 && $1 < from { at = $3 == top ? from : 0 }
		$2 == 1 && $1 >= from && $3 == top && !at { at = $1 }
		END {
			printf "  %-12s at the top after %6s ms; p99 %6.1f ms; %d dropped\n", name,
			       at ? sprintf("%.1f", (at - from) / 1000) : "200+", p99 / 1000, drops
		}' $HARDWARE/log
	done
}
