# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Starts afresh

test_the_first_commands_of_the_readme_select_the_governor() {
	git clone file:///payload/soekris.git clone
	cd clone || exit
	# The guest has no sudo, and this is root already.
	sed -n '/^    /,/^$/ { /^$/q; s/\bsudo //; p }' README.md | KCFLAGS=-g0 sh -ex
	expect governor "$(governor)" soekris
	expect_the_top_under_load
}

test_make_uninstall_leaves_nothing() {
	echo "$STOCK_GOVERNOR" >"$POLICY/scaling_governor"
	rmmod cpufreq_soekris
	make -C clone uninstall
	rm -r clone
	expect_no_trace
}
