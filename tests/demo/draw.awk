# SPDX-License-Identifier: GPL-2.0-only
# Draw the clock over time from guest.sh's output, "width" columns wide, under "title".

# Numbers start at 0, but as subscripts they would start at "".
BEGIN { scenes = levels = changes = 0 }

$1 == "scene" { at[++scenes] = $2; $1 = $2 = ""; name[scenes] = substr($0, 3) }
$1 == "level" { level[++levels] = $2 }
$1 == "clock" { when[++changes] = $2; khz[changes] = $4 }

# Fill spent[] with the time at each frequency between two instants.
function measure(from, to,    i, begin, end) {
	split("", spent)
	for (i = 1; i <= changes; i++) {
		begin = when[i] > from ? when[i] : from
		end = i < changes && when[i + 1] < to ? when[i + 1] : to
		if (end > begin)
			spent[khz[i]] += end - begin
	}
}

function repeat(text, count,    all) {
	while (count-- > 0)
		all = all text
	return all
}

END {
	start = at[1]
	span = at[scenes] - start
	for (x = 0; x < width; x++) {
		measure(start + span * x / width, start + span * (x + 1) / width)
		for (f in spent)
			if (!(x in height) || spent[f] > spent[height[x]])
				height[x] = f + 0
	}

	print "\n" title "\n"
	for (l = levels; l; l--) {
		printf "%5d MHz |", level[l] / 1000
		for (x = 0; x < width; x++)
			printf "%s", (height[x] == level[l] ? "#" : " ")
		print ""
	}
	printf "%10s+%s %.1f s\n", "", repeat("-", width), span / 1e6
	for (s = 1; s < scenes; s++)
		if (name[s] != "idle")
			printf "%11s%s^ %s\n", "", repeat(" ", int((at[s] - start) * width / span)), name[s]

	print "\nTime at each frequency"
	measure(start, start + span)
	for (l = levels; l; l--)
		printf "%5d MHz %5d ms %s\n", level[l] / 1000, spent[level[l]] / 1000,
		       repeat("#", int(spent[level[l]] / span * (width - 8) + 0.5))
}
