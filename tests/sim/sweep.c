// SPDX-License-Identifier: GPL-2.0-only
/* The figures of the benchmark's loads on every board, and the worst that seeded loads do. */

#include <math.h>

#include "sim.h"

#define SEARCHES 400

static const char *const columns[] = {
	"speed", "energy", "of_bound", "p99_ms", "switches_per_s", "at_floor", "samples_per_s",
};

static void sweep_load(const char *name, struct load *load)
{
	struct setup *setups;
	size_t count = read_setups(&setups);

	for (size_t i = 0; i < count; i++) {
		struct figures figures = measure(&setups[i], load);

		printf("%-15s %-12s", name, setups[i].name);
		for (size_t j = 0; j < ARRAY_SIZE(columns); j++) {
			double value = figure_by_name(&figures, columns[j]);
			int width = strlen(columns[j]) + 2;

			if (isnan(value))
				printf("%*s", width, "-");
			else
				printf("%*.2f", width, value);
		}
		putchar('\n');
	}
}

int sweep(void)
{
	FILE *file = open_list("tests/bench/loads.list");
	char *words[MAX_WORDS], name[32];
	struct load load;

	printf("%-15s %-12s", "load", "board");
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		printf("  %s", columns[i]);
	putchar('\n');

	while (read_words(file, words)) {
		snprintf(name, sizeof(name), "%s", words[0]);
		if (load_by_name(&load, name, 1))
			sweep_load(name, &load);
		load_free(&load);
	}
	return fclose(file);
}

/* For the benchmark, which sets these beside its own. Nothing, if the load needs a kernel. */
int row(const char *setup, const char *cpus, const char *name, const char *seed)
{
	struct figures figures;
	struct load load;

	if (!load_by_name(&load, name, atol(seed)))
		return 0;

	load.second_cpu = atol(cpus) > 1;
	figures = measure(find_setup(setup), &load);
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		if (!isnan(figure_by_name(&figures, columns[i])))
			printf("%s %.3f\n", columns[i], figure_by_name(&figures, columns[i]));
	load_free(&load);
	return 0;
}

struct worst {
	double value;
	long seed;
};

static void keep(struct worst *worst, double value, long seed)
{
	if (value > worst->value)
		*worst = (struct worst){ value, seed };
}

static void search_setup(const struct setup *setup)
{
	struct worst worst[6] = {};

	for (long seed = 1; seed <= SEARCHES; seed++) {
		struct figures bursts = measure_seeded(setup, random_bursts, seed);

		keep(&worst[0], bursts.worst_late_us / 1000, seed);
		keep(&worst[3], bursts.most_switches, seed);
		keep(&worst[5], bursts.of_bound, seed);
		if (seed > SEARCHES / 4)
			continue;
		keep(&worst[1], measure_seeded(setup, random_surges, seed).worst_late_us / 1000,
		     seed);
		keep(&worst[2], measure_seeded(setup, random_jobs, seed).worst_late_us / 1000,
		     seed);
		keep(&worst[4], measure_seeded(setup, random_steady, seed).switches_per_s, seed);
	}

	printf("%-12s %10.2f", setup->name, promise_us(setup) / 1000);
	for (size_t i = 0; i < ARRAY_SIZE(worst); i++)
		printf(" %7.2f #%-4ld", worst[i].value, worst[i].seed);
	putchar('\n');
}

int search(void)
{
	struct setup *setups;
	size_t count = read_setups(&setups);

	printf("%-12s %10s %13s %13s %13s %13s %13s %13s\n", "board", "promise/ms", "burst/ms",
	       "packet/ms", "job/ms", "switches/s", "steady/s", "energy/bound");
	for (size_t i = 0; i < count; i++)
		search_setup(&setups[i]);
	return 0;
}
