# SPDX-License-Identifier: GPL-2.0-only
# For the design page: the table of "sim search" in words, with the worst of all boards.

BEGIN {
	split("allowance bursts packets graphs speed switches steady circuits", names)
	split("2 3 5 7 9 11 13 15", columns)
}

NR > 1 {
	for (i in names) {
		value = $columns[i] + 0
		if (NR == 2 || value > most[names[i]])
			most[names[i]] = value
		if (NR == 2 || value < least[names[i]])
			least[names[i]] = value
	}
}

END {
	printf "On its %d boards, the allowance is between %.0f and %.0f ms. ", NR - 1,
		least["allowance"], most["allowance"]
	print "These are the worst cases that it found:\n"
	printf "* A burst was late by %.0f%% of the allowance.\n", 100 * most["bursts"]
	printf "* A packet was late by %.0f%% of the allowance, with a second CPU to make the switch.\n",
		100 * most["packets"]
	printf "* In a series of jobs, some stretch was late by %.0f%% of the allowance.\n",
		100 * most["graphs"]
	printf "* A job that went round many policies was late by %.0f%% of the allowance.\n",
		100 * most["circuits"]
	printf "* A job of 200 to 400 ms ran at %.1f%% of full speed.\n", least["speed"]
	printf "* A policy switched %d times in one second.\n", most["switches"]
	printf "* Under steady load, a policy switched %.1f times a second.\n", most["steady"]
}
