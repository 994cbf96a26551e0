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

static double p99_ms(struct times *waits)
{
	qsort(waits->us, waits->count, sizeof(double), compare);
	return waits->us[waits->count * 99 / 100] / 1000;
}

/* The sum over the jobs, each from when its first step was due until its last has ended. */
static double time_in_jobs_us(const struct load *load, const struct result *result)
{
	double *reached_us = zeroed(load->jobs + 1, sizeof(*reached_us)), sum = 0;

	for (u32 number = 1; number <= load->step_count; number++) {
		u32 job = load->steps[number - 1].job;
		double from_us = reached_us[job] ?: result->due_us[number];

		reached_us[job] = fmax(from_us, result->ended_us[number]);
		sum += job ? reached_us[job] - from_us : 0;
	}
	free(reached_us);
	return sum;
}

/* Over every stretch of steps that wait for each other: the lateness less @share of its time. */
static double worst_excess_us(const struct load *load, const struct result *ours,
			      const struct result *top, double share)
{
	double *excess_us = zeroed(load->step_count + 1, sizeof(*excess_us)), worst = 0;

	for (u32 number = 1; number <= load->step_count; number++) {
		const struct step *step = &load->steps[number - 1];
		double took_us = ours->ended_us[number] - ours->due_us[number];
		double late_us = took_us - (top->ended_us[number] - top->due_us[number]);

		if (!step->job)
			continue;
		excess_us[number] = fmax(excess_us[step->after] - share * step->wait_us, 0) +
				    late_us - share * took_us;
		worst = fmax(worst, excess_us[number]);
	}
	free(excess_us);
	return worst;
}

static double worst_packet_us(const struct times *ours, const struct times *top)
{
	double worst = 0;

	for (size_t i = 0; i < min(ours->count, top->count); i++)
		worst = fmax(worst, ours->us[i] - top->us[i]);
	return worst;
}

static size_t most_in_a_second(const struct times *switches)
{
	size_t first = 0, most = 0;

	for (size_t last = 0; last < switches->count; last++) {
		while (switches->us[last] - switches->us[first] >= SECONDS)
			first++;
		most = max(most, last - first + 1);
	}
	return most;
}

/* What the load does not have is NAN. */
struct figures measure(const struct setup *setup, const struct load *load)
{
	struct result ours = simulate(setup, load, true), top = simulate(setup, load, false);
	double slowdown = slowdown_of(load);
	double late_us = fmax(worst_excess_us(load, &ours, &top, slowdown / 100),
			      worst_packet_us(&ours.packet_waits, &top.packet_waits));
	struct figures figures = {
		.speed = 100 * time_in_jobs_us(load, &top) / time_in_jobs_us(load, &ours),
		.energy = 100 * ours.energy / top.energy,
		.of_bound = ours.energy / ours.bound,
		.p99_ms = NAN,
		.p99_behind_ms = NAN,
		.drops = load->batch_count ? ours.drops : NAN,
		.at_floor = 100 * ours.floor_us / ours.seconds / SECONDS,
		.samples_per_s = ours.samples / ours.seconds,
		.lateness = late_us / promise_us(setup, slowdown),
		.switching_share = 100 * ours.switching_us / ours.seconds / SECONDS,
	};

	for (const struct times *each = ours.switches; each < ours.switches + MAX_POLICIES;
	     each++) {
		figures.switches_per_s += each->count / ours.seconds;
		figures.most_switches_per_s = fmax(figures.most_switches_per_s,
						   each->count / ours.seconds);
		figures.most_switches = fmax(figures.most_switches, most_in_a_second(each));
	}
	if (ours.packet_waits.count) {
		figures.p99_ms = p99_ms(&ours.packet_waits);
		figures.p99_behind_ms = figures.p99_ms - p99_ms(&top.packet_waits);
	}

	result_free(&ours);
	result_free(&top);
	return figures;
}

/* This uses the trial up. */
struct figures measure_trial(struct trial trial)
{
	struct figures figures = measure(&trial.setup, &trial.load);

	load_free(&trial.load);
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
		FIGURE(speed),		FIGURE(energy),	       FIGURE(of_bound),
		FIGURE(p99_ms),		FIGURE(drops),	       FIGURE(p99_behind_ms),
		FIGURE(switches_per_s), FIGURE(at_floor),      FIGURE(samples_per_s),
		FIGURE(lateness),	FIGURE(most_switches), FIGURE(most_switches_per_s),
	};

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		if (!strcmp(all[i].name, name))
			return *(const double *)((const char *)figures + all[i].offset);
	return NAN;
}

/* Three periods, of the policy with the longest, and one switch. */
double promise_us(const struct setup *setup, double slowdown)
{
	u32 period_us = 0;

	for (unsigned int i = 0; i < setup->policies; i++)
		period_us = max(period_us, setup->clusters[i].period_us);
	return 3 * period_us * slowdown / SOEKRIS_SLOWDOWN +
	       max(setup->sleeps, 1U) * setup->sleep_us;
}
