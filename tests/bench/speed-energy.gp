# SPDX-License-Identifier: GPL-2.0-only
loads = system("cut -d' ' -f1 speed-energy.dat | uniq | xargs")
set terminal svg size 430 * words(loads), 380 font "sans,13" background "white"
set multiplot layout 1, words(loads)
set xlabel "energy, % of performance's"
set ylabel "speed, % of performance's"
set xrange [0:115]
set yrange [0:115]
set grid
unset key
do for [name in loads] {
	set title name . " (emulated)"
	rows = sprintf("< grep '^%s ' speed-energy.dat", name)
	plot rows using 3:4:(strcol(2) eq "soekris" ? 0xd62728 : 0x555555) \
		with points pointtype 7 linecolor rgb variable, \
	     rows using 3:(strcol(2) eq "ondemand" || strcol(2) eq "conservative" ? $4 - 6 : $4 + 6):2 with labels
}
unset multiplot
