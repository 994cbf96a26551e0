# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# soekrisctl with no driver, and with drivers of other shapes than the emulated boards'.

# shellcheck source=tests/guest/tool-lib.sh
. /tests/tool-lib.sh

TREE=/sys/firmware/devicetree/base

# driver [PARAMETER]...
driver() {
	modprobe board
	modprobe faulty "$@"
}

teardown() {
	forget_files
	! grep -q ^faulty /proc/modules || rmmod faulty
}

# cpu_is VENDOR FAMILY
cpu_is() {
	printf 'vendor_id\t: %s\ncpu family\t: %s\ncpu MHz\t\t: 1600.000\n' "$1" "$2" >/tmp/cpuinfo
	mount -o bind /tmp/cpuinfo /proc/cpuinfo
	echo /proc/cpuinfo >>/tmp/mounts
}

test_no_cpufreq_gets_one_sentence_and_the_driver_to_try() {
	local command

	cpu_is AuthenticAMD 15
	for command in enable status compare; do
		ctl 4 $command
		one_sentence "no cpufreq driver.*modprobe powernow-k8"
	done
	ctl 0 disable
}

test_doctor_finds_the_n270s_missing_driver() {
	cpu_is GenuineIntel 6
	AS=nobody ctl 1 doctor
	says "claims 1600 MHz"
	says "Finding: +Missing driver"
	says "To do: .*modprobe acpi-cpufreq"
}

# soc_is COMPATIBLE...: a device tree with one CPU, which has no operating points.
soc_is() {
	board_is "$@"
	put $TREE/cpus/cpu@0/compatible arm,cortex-a53
}

finds_nothing_to_govern() {
	local command

	AS=nobody ctl 1 doctor
	says "Finding: +Fixed clock: there is nothing to govern"
	omits "modprobe|Missing driver|slowest"
	for command in enable status compare import; do
		ctl 4 $command
		one_sentence "nothing to govern"
		omits modprobe
	done
}

# advises DRIVER
advises() {
	ctl 1 doctor
	says "Finding: +Missing driver"
	ctl 4 status
	one_sentence "no cpufreq driver.*'modprobe $1'"
}

test_cpus_without_operating_points_have_nothing_to_govern() {
	# QEMU's own device tree.
	finds_nothing_to_govern
	soc_is cudy,wr3000-v1 mediatek,mt7981
	finds_nothing_to_govern
	soc_is glinet,gl-mt6000 mediatek,mt7986a
	put $TREE/cpus/cpu@0/#cooling-cells ""
	finds_nothing_to_govern
	soc_is tplink,archer-c7-v5 qca,qca9560
	put $TREE/cpus/cpu@0/clocks ""
	finds_nothing_to_govern
	soc_is linksys,wrt3200acm marvell,armada385 marvell,armada380
	finds_nothing_to_govern
}

test_cpus_with_operating_points_lack_only_their_driver() {
	local property

	for property in operating-points operating-points-v2; do
		soc_is pine64,rockpro64 rockchip,rk3399
		put $TREE/cpus/cpu@100/$property ""
		advises cpufreq-dt
	done
}

test_a_driver_that_needs_no_operating_points_is_named() {
	soc_is raspberrypi,4-model-b brcm,bcm2711
	advises raspberrypi-cpufreq
	soc_is globalscale,espressobin marvell,armada3720 marvell,armada3700
	advises armada-37xx-cpufreq
	soc_is fsl,ls1043a-rdb fsl,ls1043a
	put $TREE/soc/clocking@1ee1000/compatible fsl,ls1043a-clockgen
	advises qoriq-cpufreq
	soc_is arm,juno arm,vexpress
	put $TREE/scpi/compatible arm,scpi
	advises scpi-cpufreq
}

test_a_machine_without_a_device_tree_is_not_taken_for_fixed() {
	cover /sys/firmware
	advises cppc_cpufreq
}

test_openwrt_is_sent_to_no_module_that_it_lacks() {
	put /etc/openwrt_release ""
	soc_is linksys,e8450 mediatek,mt7622
	put $TREE/cpus/cpu@0/operating-points-v2 ""
	advises cpufreq-dt
	cover /lib/modules
	ctl 4 status
	one_sentence "no cpufreq driver.*'dmesg'"
	omits modprobe
	cpu_is GenuineIntel 6
	ctl 4 status
	one_sentence "no cpufreq driver.*'dmesg'.*SpeedStep"
	omits modprobe
}

test_enable_waits_for_a_driver_that_loads_late() {
	ctl 4 enable --wait 1
	(sleep 2 && driver) &
	ctl 0 enable --wait 30
	expect "the governors" "$(every scaling_governor)" "soekris soekris"
}

test_a_pstate_driver_in_active_mode_is_explained_and_left_alone() {
	local pair

	cover /sys/devices/system/cpu
	put $POLICY/scaling_governor powersave
	put $POLICY/scaling_available_governors "performance powersave"
	put $POLICY/scaling_cur_freq 1200000
	put $POLICY/scaling_min_freq 400000
	put $POLICY/cpuinfo_min_freq 400000
	put $POLICY/scaling_max_freq 3000000
	put $POLICY/cpuinfo_max_freq 3000000
	for pair in intel_pstate:intel_pstate amd-pstate-epp:amd_pstate; do
		put $POLICY/scaling_driver "${pair%:*}"
		unchanged_by ctl 6 enable --max 1GHz
		one_sentence "${pair%:*} is in active mode.*${pair#*:}=passive"
		unchanged_by ctl 6 compare
		unchanged_by ctl 1 doctor
		says "To do: .*echo passive >/sys/devices/system/cpu/${pair#*:}/status"
	done
	printf 'a"b\\c\033[2J\377\n' >$POLICY/scaling_driver
	ctl 0 status
	says 'driver +a"b\\c\?\[2J\?$'
	ctl 0 status --json
	json_has text_from_sysfs_stays_text '.policies[0].driver == "a\"b\\c\u001b[2J\ufffd"'
}

test_the_mt7622_skips_its_lowest_entry_however_it_is_spelt() {
	local lowest

	board_is linksys,e8450 mediatek,mt7622
	for lowest in 300000 30000; do
		driver cluster=2 table=$lowest,437500,600000,1350000
		ctl 0 enable
		expect "usable" "$(every soekris/usable_freqs)" "437500 600000 1350000"
		expect "the warnings" "$(cat /tmp/err)" ""
		ctl 0 disable
		rmmod cpufreq_soekris faulty
	done
}

test_an_ipq40xx_is_known_by_its_clock_controller() {
	local node=/sys/firmware/devicetree/base/soc/clock-controller@1800000

	driver cluster=2 table=48000,200000,500000,716000
	board_is avm,fritzbox-4040
	mkdir -p $node
	printf 'qcom,gcc-ipq4019\0' >$node/compatible
	ctl 0 enable
	says "ipq40xx.*skipping 48 200 MHz"
	expect "the idle clock" "$(idle_clock 0)" 500000
}

test_one_frequency_can_be_left() {
	driver cluster=2 table=200000,250000,500000,1000000
	ctl 0 enable --skip 200MHz 250MHz 500MHz
	says "soekris \(was performance\), 1000 MHz, skipping 200 250 500 MHz"
	ctl 0 doctor
	says "fewer than two frequencies"
	omits Healthy
}

test_a_driver_without_a_table_works() {
	driver has_table=0 fast=1 cluster=2
	ctl 0 enable --min 650MHz --max 1.55GHz
	expect "the limits" "$(every scaling_min_freq) $(every scaling_max_freq)" "650000 1550000"
	ctl 0 status
	says "usable +650 700 .* 1500 1550 MHz"
	unchanged_by ctl 1 doctor
	says "no faster at 1550 MHz than at 650 MHz"
	ctl 0 disable
	ctl 0 status
	says "usable +any within the limits"
	expect "the limits" "$(every scaling_min_freq) $(every scaling_max_freq)" "400000 2000000"
}
