# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Print a recording of bursts on one CPU, packets on the other and a job on both, for tests/sim/check.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

main() {
	local loops

	loops=$(bursts calibrate)
	start skip_freqs=384000
	background taskset -c 0 bursts "$loops" 6 20000 80000
	background packets 1 2 0:200 70:40
	turns 900000 300 100 100 0 1 >/tmp/graph
	steps "$loops" </tmp/graph >/dev/null &
	soekrisctl record --duration 1.2s /tmp/recording >&2
	cat /tmp/recording
}
