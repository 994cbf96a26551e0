// SPDX-License-Identifier: GPL-2.0-only
/* tests/sim/run builds this, and runs it at the top of the tree. */

#include <err.h>

#include "sim.h"

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "sweep"))
		return sweep(NULL);
	if (argc == 2 && !strcmp(argv[1], "search"))
		return search();
	if (argc == 2 && !strcmp(argv[1], "check"))
		return check();
	if (argc == 5 && !strcmp(argv[1], "worst"))
		return print_worst(argv[2], argv[3], argv[4]);
	if (argc == 3 && !strcmp(argv[1], "replay"))
		return replay(argv[2]);
	if (argc == 2 && !strcmp(argv[1], "trace"))
		return sweep("trace");
	if (argc == 5 && !strcmp(argv[1], "load"))
		return print_load(argv[2], argv[3], argv[4]);
	if ((argc == 6 || argc == 7) && !strcmp(argv[1], "row"))
		return row(argv[2], argv[3], argv[4], argv[5], argv[6] ?: "");
	errx(2, "wanted sweep, trace, search, check, replay FILE, load LOAD CPUS SEED, %s",
	     "worst PROPERTY SETUP FIGURE, or row SETUP CPUS LOAD SEED [SLOWDOWN]");
}
