# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Run the demo's programs, and print when each ran and what their CPU's clock did.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# scene NAME COMMAND...
scene() {
	local name=$1 now

	shift
	read -r now <$HARDWARE/now
	echo "scene $now $name"
	"$@" >/dev/null 2>&1
}

main() {
	dd if=/dev/zero of=/tmp/file bs=1M count=12 status=none
	stay_on 0
	start skip_freqs=384000
	usleep 300000
	scene idle usleep 400000
	scene dd dd if=/dev/zero of=/dev/null bs=300k count=600
	scene idle usleep 400000
	scene md5sum md5sum /tmp/file
	scene idle usleep 100000
	scene "packets: silence, a surge of 70%, then 20%" packets 0 1 0:1 70:300 20:900
	scene idle usleep 500000
	scene end true
	frequencies 0 | sed 's/^/level /'
	awk '$2 == 0 { print "clock", $0 }' $HARDWARE/log
}
