// SPDX-License-Identifier: GPL-2.0-only
/* A load's figures under soekris, against the same load at the top clock. */

#include <math.h>
#include <stddef.h>

#include "sim.h"

static int compare(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double p99_ms(struct result *result)
{
	qsort(result->took_us, result->took_count, sizeof(double), compare);
	return result->took_us[result->took_count * 99 / 100] / 1000;
}

static double mean_us(const struct result *result)
{
	double sum = 0;

	for (size_t i = 0; i < result->took_count; i++)
		sum += result->took_us[i];
	return sum / result->took_count;
}

static size_t most_in_a_second(const struct result *result)
{
	size_t first = 0, most = 0;

	for (size_t last = 0; last < result->switches; last++) {
		while (result->switched_at_us[last] - result->switched_at_us[first] >= 1e6)
			first++;
		most = max(most, last - first + 1);
	}
	return most;
}

/* What the load does not have is NAN. */
struct figures measure(const struct setup *setup, const struct load *load)
{
	struct result ours = simulate(setup, load, true), top = simulate(setup, load, false);
	struct figures figures = {
		.speed = load->step_count[0] ? 100 * mean_us(&top) / mean_us(&ours) : NAN,
		.energy = 100 * ours.energy / top.energy,
		.of_bound = ours.energy / ours.bound,
		.p99_ms = NAN,
		.p99_behind_ms = NAN,
		.drops = load->batch_count ? ours.drops : NAN,
		.switches_per_s = ours.switches / ours.seconds,
		.at_floor = ours.floor_us / ours.seconds / 1e4,
		.most_switches = most_in_a_second(&ours),
		.switching_share = ours.switching_us / ours.seconds / 1e4,
		.samples_per_s = ours.samples / ours.seconds,
	};

	for (size_t i = 0; i < min(ours.took_count, top.took_count); i++)
		figures.worst_late_us = fmax(figures.worst_late_us,
					     ours.took_us[i] - top.took_us[i]);
	if (load->batch_count) {
		figures.p99_ms = p99_ms(&ours);
		figures.p99_behind_ms = figures.p99_ms - p99_ms(&top);
	}

	result_free(&ours);
	result_free(&top);
	return figures;
}

#define FIGURE(name)                                  \
	{                                             \
#name, offsetof(struct figures, name) \
	}

double figure_by_name(const struct figures *figures, const char *name)
{
	static const struct {
		const char *name;
		size_t offset;
	} all[] = {
		FIGURE(speed),		FIGURE(energy),	  FIGURE(of_bound),
		FIGURE(p99_ms),		FIGURE(drops),	  FIGURE(p99_behind_ms),
		FIGURE(switches_per_s), FIGURE(at_floor), FIGURE(samples_per_s),
	};

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		if (!strcmp(all[i].name, name))
			return *(const double *)((const char *)figures + all[i].offset);
	return NAN;
}

/* Three periods and one switch. */
double promise_us(const struct setup *setup)
{
	return 3 * setup->period_us + max(setup->sleeps, 1U) * setup->sleep_us;
}

struct figures measure_seeded(const struct setup *setup, void (*make)(struct load *, long),
			      long seed)
{
	struct figures figures;
	struct load load;

	make(&load, seed);
	figures = measure(setup, &load);
	load_free(&load);
	return figures;
}
