// SPDX-License-Identifier: GPL-2.0-only
/* The figures of the benchmark's loads on every board, and the worst that seeded loads do. */

#include <math.h>

#include "sim.h"

/* Those that a graph or a trace is spread over. */
#define SWEEP_CPUS 4

static const char *const columns[] = {
	"speed", "energy", "of_bound", "p99_ms", "switches_per_s", "at_floor", "samples_per_s",
};

static void sweep_load(const char *name, struct load *load)
{
	unsigned int cpus = cpus_used(load);
	struct setup *setups;
	size_t count = read_setups(&setups);

	add_housekeeping(load);
	for (size_t i = 0; i < count; i++) {
		struct setup setup = with_cpus(&setups[i], cpus);
		struct figures figures = measure(&setup, load);

		printf("%-15s %-12s %4u", name, setup.name, cpus);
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

/* Every load, or @only that one. */
int sweep(const char *only)
{
	FILE *file = open_list("tests/bench/loads.list");
	char *words[MAX_WORDS], name[32];
	bool headed = false;
	struct load load;

	while (read_words(file, words)) {
		snprintf(name, sizeof(name), "%s", words[0]);
		if ((only && strcmp(name, only)) || !load_by_name(&load, name, SWEEP_CPUS, 1))
			continue;
		if (!headed) {
			printf("%-15s %-12s cpus", "load", "board");
			for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
				printf("  %s", columns[i]);
			headed = puts("");
		}
		sweep_load(name, &load);
		load_free(&load);
	}
	return fclose(file);
}

/* For the benchmark, which sets these beside its own. Nothing, if the load needs a kernel. */
int row(const char *setup, const char *cpus, const char *name, const char *seed,
	const char *slowdown)
{
	struct trial trial = { find_setup(setup, atol(cpus), atol(slowdown)) };
	struct figures figures;

	if (!load_by_name(&trial.load, name, atol(cpus), atol(seed)))
		return 0;

	add_housekeeping(&trial.load);
	trial.load.slowdown = atol(slowdown);
	figures = measure_trial(trial);
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		if (!isnan(figure_by_name(&figures, columns[i])))
			printf("%s %.3f\n", columns[i], figure_by_name(&figures, columns[i]));
	return 0;
}

/* The highest of a figure over so many seeds; with a @sign of -1, the lowest. */
static const struct quest {
	const char *title;
	struct trial (*make)(const struct setup *setup, long seed);
	const char *figure;
	int sign;
	long seeds;
} quests[] = {
	{ "bursts", random_bursts, "lateness", 1, 400 },
	{ "packets", random_surges, "lateness", 1, 100 },
	{ "graphs", random_graph, "lateness", 1, 1000 },
	{ "job speed/%", random_job, "speed", -1, 1000 },
	{ "switches", random_bursts, "most_switches", 1, 400 },
	{ "steady/s", random_steady, "most_switches_per_s", 1, 200 },
	{ "circuits", random_circuit, "lateness", 1, 100 },
};

static void search_setup(const struct setup *setup)
{
	printf("%-12s %10.2f", setup->name, promise_us(setup, SOEKRIS_SLOWDOWN) / 1000);
	for (const struct quest *quest = quests; quest < quests + ARRAY_SIZE(quests); quest++) {
		double worst = -INFINITY;
		long worst_seed = 0;

		for (long seed = 1; seed <= quest->seeds; seed++) {
			struct figures figures = measure_trial(quest->make(setup, seed));
			double value = quest->sign * figure_by_name(&figures, quest->figure);

			if (value > worst) {
				worst = value;
				worst_seed = seed;
			}
		}
		printf(" %6.2f #%-4ld", quest->sign * worst, worst_seed);
	}
	putchar('\n');
}

int search(void)
{
	struct setup *setups;
	size_t count = read_setups(&setups);

	printf("%-12s %10s", "board", "promise/ms");
	for (size_t i = 0; i < ARRAY_SIZE(quests); i++)
		printf(" %12s", quests[i].title);
	putchar('\n');
	for (size_t i = 0; i < count; i++)
		search_setup(&setups[i]);
	return 0;
}
