# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Other people's tests and clients, which tests/robustness/outside brings along.

# shellcheck source=tests/guest/lib.sh
. /tests/lib.sh

# kselftest ARGUMENT...: they assert little, so the tests look at what was printed.
kselftest() {
	cd /selftests/cpufreq || return
	bash main.sh -o /tmp/kselftest "$@" >/tmp/printed 2>&1 || fail "$(tail /tmp/printed)"
	printed '^ok 1 '
}

printed() {
	grep -q "$1" /tmp/printed || fail "'$1' is not in: $(tail -n 20 /tmp/printed)"
}

governs() {
	govern soekris
	echo 0 >$POLICY/scaling_min_freq
	sleep 1
	expect "the idle clock" "$(idle_clock)" "$(lowest)"
	spin 0
	watch usleep 150000
	expect "the busy clock" "$(clock_at_end)" "$(highest)"
}

test_kselftest_basic() {
	start skip_freqs=1067000,1333000
	kselftest -t basic
	printed 'Writing 1067000 1333000 to: skip_freqs'
	printed 'Switched governor for policy0 to soekris'
	# On 7.2 cpufreq-dt has files for boost even without such entries, and refuses any write.
	expect "refused writes" "$(sed '/to: boost$/{n;/write error/d}' /tmp/printed | grep -c 'write error')" 0
	expect "the skips" "$(cat $TUNABLES/skip_freqs)" "1067000 1333000"
	governs
}

test_kselftest_modtest() {
	cp /lib/modules/*/cpufreq_soekris.ko /selftests/cpufreq
	kselftest -t modtest -g cpufreq_soekris.ko
	printed 'Switched governor for policy0 to soekris'
	printed 'Pass: unable to remove cpufreq_soekris.ko'
	expect "complaints" "$(grep -cE 'WARN|failed' /tmp/printed)" 0
}

test_kselftest_sptest1_reads_while_switching() {
	start up_threshold=77
	kselftest -t sptest1
	printed '^77$'
	governs
}

test_kselftest_sptest2_switches_concurrently() {
	start up_threshold=77
	kselftest -t sptest2
	printed '^77$'
	governs
}

test_kselftest_sptest3_races_governors() {
	start
	kselftest -t sptest3
	printed '^soekris$'
	governs
}

test_kselftest_sptest4_hotplugs_while_limits_move() {
	start
	kselftest -t sptest4
	printed 'Online cpu1'
	expect "the governor" "$(cat $POLICY/scaling_governor)" soekris
	governs
}

test_cpupower_selects_it_and_sets_limits() {
	cpupower frequency-set --governor soekris --min 1067MHz --max 1333MHz
	cpupower frequency-info --policy | grep 'The governor "soekris"'
	expect "the idle clock" "$(idle_clock)" 1067000
	spin 0
	expect "the busy clock" "$(idle_clock)" 1333000
}

test_cpufreq_set_selects_it_and_sets_limits() {
	cpufreq-set --related --governor soekris --min 1067MHz --max 1333MHz
	sleep 1
	expect "the policy" "$(cpufreq-info --policy)" "1067000 1333000 soekris"
	expect "the idle clock" "$(idle_clock)" 1067000
	spin 0
	expect "the busy clock" "$(idle_clock)" 1333000
}
