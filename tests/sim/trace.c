// SPDX-License-Identifier: GPL-2.0-only
/* A real machine's tasks or packets as a load. The benchmark's page has the two formats. */

#include <ctype.h>
#include <err.h>
#include <errno.h>

#include "sim.h"
#include "text.h"

#define RUN_COLUMNS 5
#define PACKET_COLUMNS 2
#define LONGEST_US (3600 * SECONDS)
/* A chain with less work than this is not timed. */
#define TIMED_CHAIN_US 1000

/* A line of either format; of packets, only the gap is used. */
struct row {
	u64 us, cpu, task, work_us, waker;
};

struct trace {
	const char *path;
	size_t line, count;
	int columns;
	struct row *rows;
};

static _Noreturn void refuse(const struct trace *trace, const char *why)
{
	errx(2, "%s, line %zu: %s", trace->path, trace->line, why);
}

static void read_row(struct trace *trace, char *line)
{
	u64 n[RUN_COLUMNS + 1] = {};
	int columns = 0;
	char *end;

	line[strcspn(line, "#")] = '\0';
	for (char *word = strtok(line, SPACE); word && columns <= RUN_COLUMNS;
	     word = strtok(NULL, SPACE)) {
		errno = 0;
		n[columns++] = strtoull(word, &end, 10);
		if (!isdigit((unsigned char)*word) || *end || errno)
			refuse(trace,
			       "wanted whole numbers with spaces between them, or # before a remark");
	}
	if (!columns)
		return;
	if (columns != RUN_COLUMNS && columns != PACKET_COLUMNS)
		refuse(trace, "wanted \"start_us cpu task work_us waker\" or \"gap_us bytes\"");
	if (trace->count && columns != trace->columns)
		refuse(trace, "it has other columns than the lines before it");
	if (columns == RUN_COLUMNS && trace->count && n[0] < trace->rows[trace->count - 1].us)
		refuse(trace, "it starts before the line above it");

	if (columns == PACKET_COLUMNS && trace->count)
		n[0] = min(n[0], 2 * LONGEST_US) + trace->rows[trace->count - 1].us;
	if ((trace->count && n[0] - trace->rows[0].us > LONGEST_US) || n[3] > LONGEST_US)
		refuse(trace, "the trace is longer than an hour; its times must be microseconds");
	trace->columns = columns;
	trace->rows = grow(trace->rows, trace->count, sizeof(*trace->rows));
	trace->rows[trace->count++] = (struct row){ n[0], n[1], n[2], n[3], n[4] };
}

static struct trace read_rows(const char *path)
{
	struct trace trace = { .path = path };
	FILE *file = fopen(path, "r");
	char *line = NULL;
	size_t size = 0;

	if (!file)
		err(2, "%s", path);
	for (ssize_t len; (len = getline(&line, &size, file)) > 0;) {
		trace.line++;
		if (memchr(line, '\0', len))
			refuse(&trace, "this is not plain text; save it as ASCII or UTF-8");
		if (has_lone_cr(line))
			refuse(&trace, LONE_CR);
		read_row(&trace, line + (strncmp(line, BOM, strlen(BOM)) ? 0 : strlen(BOM)));
	}
	if (ferror(file))
		err(2, "%s", path);
	if (!trace.count)
		errx(2, "%s has no runs and no packets", path);
	free(line);
	fclose(file);
	return trace;
}

struct entry {
	u64 key;
	u32 number;
};

/* The keys in the order in which they were first seen, each with a number of its own. */
struct index {
	struct entry *entries;
	size_t count;
};

static struct entry *look_up(struct index *index, u64 key)
{
	for (size_t i = 0; i < index->count; i++)
		if (index->entries[i].key == key)
			return &index->entries[i];

	index->entries = grow(index->entries, index->count, sizeof(*index->entries));
	index->entries[index->count] = (struct entry){ key };
	return &index->entries[index->count++];
}

static u32 position(struct index *index, u64 key)
{
	const struct entry *entry = look_up(index, key);

	return entry - index->entries;
}

/* Keep the numbers of the long chains alone, from 1 up. Where there is none, keep them all. */
static void time_long_chains(struct load *load)
{
	double *work_us = zeroed(load->jobs + 1, sizeof(*work_us));
	u32 *numbers = zeroed(load->jobs + 1, sizeof(*numbers)), timed = 0;

	for (u32 i = 0; i < load->step_count; i++)
		work_us[load->steps[i].job] += load->steps[i].work_us;
	for (u32 job = 1; job <= load->jobs; job++)
		numbers[job] = work_us[job] >= TIMED_CHAIN_US ? ++timed : 0;
	for (u32 i = 0; timed && i < load->step_count; i++)
		load->steps[i].job = numbers[load->steps[i].job];
	load->jobs = timed ?: load->jobs;
	free(work_us);
	free(numbers);
}

/*
 * A run begins when its waker's latest has ended, so that delay adds up along a chain. One
 * without a waker keeps its time, and begins a chain. A task becomes one on each CPU.
 */
static void add_runs(struct load *load, const struct trace *trace, unsigned int cpus)
{
	struct index latest = {}, seen_cpus = {}, tasks = {};

	for (const struct row *row = trace->rows; row < trace->rows + trace->count; row++) {
		struct step step = {
			.cpu = position(&seen_cpus, row->cpu) % cpus,
			.work_us = row->work_us,
			.after = row->waker ? look_up(&latest, row->waker)->number : 0,
		};

		step.task = position(&tasks, (u64)position(&latest, row->task) * cpus + step.cpu);
		step.job = step.after ? load->steps[step.after - 1].job : load->jobs + 1;
		step.wait_us = step.after ? 0 : LEAD_IN_US + row->us - trace->rows[0].us;
		load->until_us = max(load->until_us, step.wait_us);
		look_up(&latest, row->task)->number = add_step(load, step);
	}
	time_long_chains(load);
	free(latest.entries);
	free(seen_cpus.entries);
	free(tasks.entries);
}

void read_trace(struct load *load, const char *path, unsigned int cpus)
{
	struct trace trace = read_rows(path);

	if (trace.columns == RUN_COLUMNS)
		add_runs(load, &trace, cpus);
	for (size_t i = 0; trace.columns == PACKET_COLUMNS && i < trace.count; i++)
		add_batch(load, LEAD_IN_US + trace.rows[i].us - trace.rows[0].us, 1);
	free(trace.rows);
}
