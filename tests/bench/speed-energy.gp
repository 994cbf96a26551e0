# SPDX-License-Identifier: GPL-2.0-only
loads = system("cut -d' ' -f1 speed-energy.dat | uniq | xargs")
rivals = system("cut -d' ' -f2 speed-energy.dat | grep -vxE 'soekris|label' | sort -u | xargs")
across = words(loads) < 3 ? words(loads) : 3
down = (words(loads) + 2) / 3
height = 260 * down + 90
set terminal svg size 960, height font "sans,13" background "white" noenhanced
set multiplot layout down, across margins 0.09, 0.98, 100. / height, 1 - 30. / height \
	spacing 0.05, 65. / height
set xrange [20:115]
set yrange [0:115]
set xtics 20
set grid
set key samplen 2
key_y = 18. / height
colours = "#333333 #1f77b4 #2ca02c #9467bd"
# A series that a load lacks gets a point outside the plot.
series(kind) = sprintf("< grep '^%s %s ' speed-energy.dat || echo - - -1 -1", name, kind)
do for [panel = 1:words(loads)] {
	name = word(loads, panel)
	set title name . " (emulated HiKey)" offset 0, -0.7
	set xlabel (panel > words(loads) - across ? "energy, % of performance's" : "")
	set ylabel ((panel - 1) % across ? "" : "speed, % of performance's")
	plot series("soekris") using 3:4 with linespoints pointtype 7 pointsize 0.6 linewidth 2 \
		linecolor "#d62728" title (panel > 1 ? "" : "soekris, by max_slowdown") at 0.3, key_y, \
	     series("label") using 3:4:5 with labels offset -0.8, 0.7 textcolor "#d62728" notitle, \
	     for [i = 1:words(rivals)] series(word(rivals, i)) using 3:4 with points \
		pointtype 2 + 2 * i linewidth 1.5 linecolor rgb word(colours, i) \
		title (panel > 1 ? "" : word(rivals, i)) at 0.33 + 0.15 * i, key_y
}
unset multiplot
