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
static void read_table(struct setup *setup, const char *board)
{
	char *words[MAX_WORDS];
	int count = find_line("tests/boards.list", board, words);
	u32 mv[MAX_ENTRIES] = {}, bottom_khz = U32_MAX;

	setup->period_us = soekris_period_us(strtoul(words[2], NULL, 10), 0);
	for (int i = 0; i < count - 3 && i < MAX_ENTRIES; i++) {
		u32 *khz = &setup->table[setup->count++].frequency;

		if (sscanf(words[i + 3], "%u:%u:%lf:%lf", khz, &mv[i], &setup->idle_power[i],
			   &setup->busy_power[i]) < 1)
			errx(1, "%s: %s is no entry", board, words[i + 3]);
		setup->top_khz = max(setup->top_khz, *khz);
		bottom_khz = min(bottom_khz, *khz);
	}

	for (unsigned int i = 0; i < setup->count; i++) {
		double khz = setup->table[i].frequency;
		double volts = mv[i] ? mv[i] / 1000.0 :
				       1 + 0.25 * (khz - bottom_khz) /
						       (setup->top_khz - bottom_khz);

		if (setup->busy_power[i])
			continue;
		setup->busy_power[i] = khz * volts * volts;
		setup->idle_power[i] = setup->busy_power[i] / 4;
	}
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
	bool known = !strcmp(line[3], "known");
	char board[32], *words[MAX_WORDS];
	struct setup setup = {};

	snprintf(setup.name, sizeof(setup.name), "%s", line[0]);
	snprintf(board, sizeof(board), "%s", line[1]);
	for (char *khz = strtok(line[2], ",-"); khz; khz = strtok(NULL, ","))
		setup.skips.khz[setup.skips.count++] = atol(khz);

	read_table(&setup, board);
	find_line("tests/switches.list", board, words);
	setup.sleeps = atol(words[1]);
	setup.sleep_us = atol(words[2]);
	setup.fragile = known && is_fragile(words[4]);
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

const struct setup *find_setup(const char *name)
{
	struct setup *setups;

	for (size_t i = read_setups(&setups); i--;)
		if (!strcmp(setups[i].name, name))
			return &setups[i];
	errx(1, "no setup is called %s", name);
}
