// SPDX-License-Identifier: GPL-2.0-only
/* The boards, from the lists that the emulator reads too. */

#include <err.h>

#include "../../core/boards.h"
#include "../../core/pace.h"
#include "sim.h"

/* Make room for one more. */
void *grow(void *array, size_t count, size_t size)
{
	if (count & (count - 1))
		return array;

	array = reallocarray(array, count ? 2 * count : 1, size);
	if (!array)
		err(1, "out of memory");
	return array;
}

void *zeroed(size_t count, size_t size)
{
	void *array = calloc(count, size);

	if (!array)
		err(1, "out of memory");
	return array;
}

void note(struct times *times, double us)
{
	times->us = grow(times->us, times->count, sizeof(us));
	times->us[times->count++] = us;
}

FILE *open_list(const char *path)
{
	FILE *file = fopen(path, "r");

	if (!file)
		err(1, "%s", path);
	return file;
}

/* Split the next line that is no comment; the words last until the next call. 0 at the end. */
int read_words(FILE *file, char *words[MAX_WORDS])
{
	static char line[1024];
	int count = 0;

	while (!count && fgets(line, sizeof(line), file))
		for (char *word = strtok(line, " \t\n"); word && *word != '#' && count < MAX_WORDS;
		     word = strtok(NULL, " \t\n"))
			words[count++] = word;
	return count;
}

static int find_line(const char *path, const char *name, char *words[MAX_WORDS])
{
	FILE *file = open_list(path);
	int count;

	while ((count = read_words(file, words)) && strcmp(words[0], name))
		continue;
	fclose(file);
	if (!count)
		errx(1, "%s has no %s", path, name);
	return count;
}

/* As the benchmark does: measured power, or else f * V^2 and a quarter of that. */
static struct cluster read_cluster(char **words, int count)
{
	struct cluster cluster = {
		.first_cpu = atol(words[1]),
		.period_us = soekris_period_us(strtoul(words[2], NULL, 10), 0),
	};
	u32 mv[MAX_ENTRIES] = {}, bottom_khz = U32_MAX;

	for (int i = 0; i < count - 3 && i < MAX_ENTRIES; i++) {
		u32 *khz = &cluster.table[cluster.count++].frequency;

		if (sscanf(words[i + 3], "%u:%u:%lf:%lf", khz, &mv[i], &cluster.idle_power[i],
			   &cluster.busy_power[i]) < 1)
			errx(1, "%s: %s is no entry", words[0], words[i + 3]);
		cluster.uv[i] = strchr(words[i + 3], '?') ? 0 : 1000 * mv[i];
		cluster.top_khz = max(cluster.top_khz, *khz);
		bottom_khz = min(bottom_khz, *khz);
	}

	for (unsigned int i = 0; i < cluster.count; i++) {
		double khz = cluster.table[i].frequency;
		double share = (khz - bottom_khz) / (cluster.top_khz - bottom_khz);
		double volts = mv[i] ? mv[i] / 1000.0 : 1 + share / 4;

		if (cluster.busy_power[i])
			continue;
		cluster.busy_power[i] = khz * volts * volts;
		cluster.idle_power[i] = cluster.busy_power[i] / 4;
	}
	return cluster;
}

static void read_clusters(struct setup *setup, const char *board)
{
	FILE *file = open_list("tests/boards.list");
	char *words[MAX_WORDS];

	for (int count; (count = read_words(file, words));)
		if (!strcmp(words[0], board) && setup->policies < MAX_POLICIES)
			setup->clusters[setup->policies++] = read_cluster(words, count);
	fclose(file);
	if (!setup->policies)
		errx(1, "tests/boards.list has no %s", board);
}

static bool is_fragile(const char *soc)
{
	for (const struct soekris_board *board = soekris_boards; board->name; board++)
		for (const char *const *compatible = board->compatible; *compatible; compatible++)
			if (!strcmp(*compatible, soc))
				return board->fragile_source;
	return false;
}

static struct setup read_setup(char *line[MAX_WORDS])
{
	char board[32], *words[MAX_WORDS];
	struct setup setup = { .known = !strcmp(line[3], "known") };

	snprintf(setup.name, sizeof(setup.name), "%s", line[0]);
	snprintf(board, sizeof(board), "%s", line[1]);
	for (char *khz = strtok(line[2], ",-"); khz; khz = strtok(NULL, ","))
		setup.skips.khz[setup.skips.count++] = atol(khz);

	read_clusters(&setup, board);
	find_line("tests/switches.list", board, words);
	setup.sleeps = atol(words[1]);
	setup.sleep_us = atol(words[2]);
	setup.fragile = setup.known && is_fragile(words[4]);
	return setup;
}

size_t read_setups(struct setup **setups)
{
	static struct setup *all;
	static size_t count;

	if (!all) {
		FILE *file = open_list("tests/bench/setups.list");
		char *words[MAX_WORDS];

		while (read_words(file, words)) {
			all = grow(all, count, sizeof(*all));
			all[count++] = read_setup(words);
		}
		fclose(file);
	}
	*setups = all;
	return count;
}

/* As scripts/board has it: the board loses its last CPUs, or its last policy gains some. */
struct setup with_cpus(const struct setup *setup, unsigned int cpus)
{
	struct setup cut = *setup;

	if (!cpus || cpus > MAX_CPUS)
		errx(2, "a board has 1 to %d CPUs", MAX_CPUS);
	cut.cpus = cpus;
	while (cut.clusters[cut.policies - 1].first_cpu >= cpus)
		cut.policies--;
	return cut;
}

/* A policy begins at CPU 0, and at each whose bit is set in @firsts. The tables take turns. */
struct setup with_split(const struct setup *setup, unsigned int cpus, unsigned int firsts)
{
	struct setup split = with_cpus(setup, cpus);

	split.policies = 0;
	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		if (cpu && !(firsts >> cpu & 1))
			continue;
		split.clusters[split.policies] = setup->clusters[split.policies % setup->policies];
		split.clusters[split.policies++].first_cpu = cpu;
	}
	return split;
}

/* With the skips that tests/bench/governors.list gives soekris at that slowdown. */
struct setup find_setup(const char *name, unsigned int cpus, u32 slowdown)
{
	struct setup *setups, setup;

	for (size_t i = read_setups(&setups); i--;) {
		if (strcmp(setups[i].name, name))
			continue;
		setup = with_cpus(&setups[i], cpus);
		if (!setup.known && slowdown >= SOEKRIS_THRIFTY_SLOWDOWN)
			setup.skips.count = 0;
		return setup;
	}
	errx(1, "no setup is called %s", name);
}

/* As the module makes it. The lists are kept in @room. */
struct soekris_usable usable_of(const struct setup *setup, struct cluster cluster, u32 slowdown,
				u32 room[USABLE_ROOM])
{
	struct soekris_usable usable = {
		.max_khz = cluster.top_khz,
		.khz = room,
		.uv = room + MAX_ENTRIES,
		.table_uv = cluster.uv,
		.thrifty = slowdown >= SOEKRIS_THRIFTY_SLOWDOWN,
	};

	soekris_usable_fill(&usable, cluster.table, &setup->skips);
	usable.table_uv = NULL;
	return usable;
}
