# SPDX-License-Identifier: GPL-2.0-only
loads = system("cut -d' ' -f1 speed-energy.dat | uniq | xargs")
rivals = system("cut -d' ' -f2 speed-energy.dat | grep -vxE 'soekris|label' | sort -u | xargs")
across = words(loads) < 3 ? words(loads) : 3
down = (words(loads) + 2) / 3
height = 270 * down + 70
set terminal svg size 960, height font "sans,13" background "white"
set multiplot layout down, across margins 0.07, 0.98, 80. / height, 1 - 30. / height \
	spacing 0.05, 60. / height
set xrange [20:120]
set yrange [0:115]
set xtics 20
set grid
set key at screen 0.5, screen 18. / height center center horizontal maxrows 1 samplen 2
series(kind) = sprintf("< grep '^%s %s ' speed-energy.dat || echo - - -1 -1", name, kind)
do for [panel = 1:words(loads)] {
	name = word(loads, panel)
	set title name offset 0, -0.7
	set xlabel (panel > words(loads) - across ? "energy, % of performance's" : "")
	set ylabel (panel % across == 1 % across ? "speed, % of performance's" : "")
	plot series("soekris") using 3:4 with linespoints pointtype 7 pointsize 0.6 linewidth 2 \
		linecolor "#d62728" title "soekris, by max\\\\_slowdown", \
	     series("label") using 3:4:5 with labels offset -0.8, 0.7 textcolor "#d62728" notitle, \
	     for [i = 1:words(rivals)] series(word(rivals, i)) using 3:4 with points \
		pointtype 2 + 2 * i linewidth 1.5 linecolor "#333333" title word(rivals, i)
	unset key
}
unset multiplot
