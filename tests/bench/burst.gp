# SPDX-License-Identifier: GPL-2.0-only
stats "burst.dat" using 0 nooutput
set terminal svg size 860, 380 font "sans,13" background "white"
set title "The clock over one burst of 40 ms of work (emulated; lines are set a little apart)"
set xlabel "ms since the work was due"
set ylabel "MHz"
set xrange [-20:200]
set yrange [0:*]
set offsets 0, 0, 100, 0
set key outside right
set grid
plot for [i = 0:STATS_blocks - 1] "burst.dat" index i using 1:($2 + 6 * i) \
	with steps linewidth (i == STATS_blocks - 1 ? 3 : 1.5) title columnheader(1)
