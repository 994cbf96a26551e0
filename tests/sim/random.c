// SPDX-License-Identifier: GPL-2.0-only
/* Seeded loads that nobody chose. */

#include <math.h>

#include "sim.h"

#define MAX_STAGES 6

/* As likely in one decade as in the next. */
static double between(double low, double high)
{
	return low * pow(high / low, drand48());
}

/* Below @count. The low bits of lrand48() would follow the seed's, and so the board's number. */
unsigned int pick(unsigned int count)
{
	return count * drand48();
}

/* Up to @cpus of them, split into policies in any way. */
static struct trial on_any_cpus(const struct setup *setup, unsigned int cpus, long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);

	cpus = 1 + pick(cpus);
	trial.setup = with_split(setup, cpus, pick(1 << cpus));
	return trial;
}

struct trial begin_trial(const struct setup *setup, unsigned int cpus, long seed)
{
	/* Neighbouring seeds of drand48() begin alike. */
	srand48(seed * 2654435761);
	return (struct trial){ with_cpus(setup, cpus) };
}

static struct trial with_housekeeping(struct trial trial)
{
	add_housekeeping(&trial.load);
	return trial;
}

/* Stretches of bursts, each with its own habits, so that whatever is learnt turns out wrong. */
struct trial random_bursts(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);

	for (int stretch = 1 + seed % 6; stretch--;) {
		double work_us = between(50, 20000), gap_us = between(200, 400000);
		double spread = between(1.01, 4);

		for (double us = 0; us < 1.5 * SECONDS; us += work_us + gap_us) {
			double wait_us = between(gap_us / spread, gap_us * spread);

			add_burst(&trial.load, wait_us,
				  between(work_us / spread, work_us * spread));
		}
	}
	return with_housekeeping(trial);
}

/* Packets that come and go, with a second CPU to make the switches. */
struct trial random_surges(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 2, seed);

	for (int i = 0; i < 12; i++) {
		u32 percent = drand48() < 0.3 ? 0 : between(1, 75);

		add_traffic(&trial.load, percent, trial.load.until_us,
			    trial.load.until_us + between(2000, 500000));
	}
	return with_housekeeping(trial);
}

/*
 * Steps of 20 µs to 5 ms with waits of up to 5 ms, for @length_us at the top clock. Each stage
 * has its task and its habits. They take turns, or else each step goes to any of them.
 */
static void add_job(struct trial *trial, double gap_us, double length_us)
{
	struct step stages[MAX_STAGES], step = { .after = trial->load.step_count };
	double scale_us = between(20, 5000), pause_us = between(10, 5000), spread = between(1, 2);
	unsigned int count = 1 + pick(MAX_STAGES), in_turn = pick(4);
	u32 job = trial->load.jobs + 1;

	for (unsigned int i = 0; i < count; i++) {
		stages[i] = (struct step){ job, trial->load.tasks + i };
		stages[i].cpu = pick(trial->setup.cpus);
		stages[i].work_us = drand48() < 0.7 ? scale_us : between(20, 5000);
		stages[i].wait_us = drand48() < 0.6 ? pause_us : between(10, 5000);
		stages[i].wait_us *= drand48() < 0.8;
	}
	for (u32 i = 0; length_us > 0; i++) {
		u32 after = trial->load.step_count;

		step = stages[in_turn ? i % count : pick(count)];
		step.after = after;
		step.work_us = fmin(fmax(step.work_us * between(1 / spread, spread), 20), 5000);
		step.wait_us = fmin(step.wait_us * between(1 / spread, spread), 5000);
		length_us -= step.work_us + (i ? step.wait_us : 0);
		step.wait_us = i ? step.wait_us : gap_us;
		add_step(&trial->load, step);
	}
}

/* One of 200 to 400 ms, on an idle box. */
struct trial random_job(const struct setup *setup, long seed)
{
	struct trial trial = on_any_cpus(setup, 4, seed);

	add_job(&trial, SECONDS, between(200000, 400000));
	return with_housekeeping(trial);
}

/* Jobs of any length, one after another. */
struct trial random_graph(const struct setup *setup, long seed)
{
	struct trial trial = on_any_cpus(setup, 4, seed);

	for (int i = 0; i < 4; i++) {
		double gap_us = between(2000, SECONDS);

		add_job(&trial, gap_us, between(2000, 500000));
	}
	return with_housekeeping(trial);
}

/* A job that goes round and round 2 to 16 CPUs with a policy each, in steps of up to 40 ms. */
struct trial random_circuit(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 1, seed);
	struct step step = { .job = 1, .work_us = between(50, 40000) };
	double wait_us = between(10, 300);

	trial.setup = with_split(setup, between(2, MAX_CPUS + 1), ~0);
	for (int i = 0; i < 200; i++) {
		step.cpu = i % trial.setup.cpus;
		step.task = step.cpu;
		step.wait_us = i ? wait_us : SECONDS;
		step.after = add_step(&trial.load, step);
	}
	return with_housekeeping(trial);
}

/* Ten seconds of one kind of load, with no gap that is worth a switch. */
struct trial random_steady(const struct setup *setup, long seed)
{
	struct trial trial = begin_trial(setup, 1 + seed / 4 % 2, seed);
	double work_us = between(100, 5000), gap_us = between(300, 16000), us = 0;

	if (seed % 4 == 0)
		add_traffic(&trial.load, 1 + drand48() * 90, 0, 10 * SECONDS);
	while (seed % 4 && us < 10 * SECONDS) {
		double wait_us = gap_us * (0.5 + drand48());
		double step_us = work_us * (seed % 4 == 1 ? 1 : 0.5 + drand48());

		if (seed % 4 == 3)
			add_batch(&trial.load, us, step_us / PACKET_US);
		else
			add_burst(&trial.load, wait_us, step_us);
		us += wait_us + step_us;
	}
	return with_housekeeping(trial);
}

struct trial random_steady_job(const struct setup *setup, long seed)
{
	struct trial trial = on_any_cpus(setup, 4, seed);

	add_job(&trial, 0, 10 * SECONDS);
	return with_housekeeping(trial);
}

/* The share of its time that work loses at the floor of the board's slowest policy. */
double loss_at_floor(const struct setup *setup, u32 slowdown)
{
	double most = 0;

	for (unsigned int i = 0; i < setup->policies; i++) {
		u32 room[USABLE_ROOM];
		struct soekris_usable usable = usable_of(setup, setup->clusters[i], slowdown, room);

		most = fmax(most, (double)usable.max_khz / soekris_select(&usable, 0) - 1);
	}
	return most;
}

/*
 * After any job, a daemon that would lose up to 3% of the time at the floor, with its wakeups.
 * About once a second it has 2.5 ms of work.
 */
struct trial random_light(const struct setup *setup, long seed)
{
	struct trial trial = on_any_cpus(setup, 4, seed);
	double gap_us = between(4000, 40000);
	double work_us =
		gap_us * between(0.005, 0.03) / loss_at_floor(&trial.setup, SOEKRIS_SLOWDOWN) - 16;

	add_job(&trial, 0, SECONDS);
	trial.load.from_us = 5 * SECONDS;
	for (double us = 0; us < 20 * SECONDS; us += gap_us) {
		struct step step = { trial.load.jobs + 1, MAX_STAGES, 0,
				     fmin(fmax(work_us, 1), 500) };

		if (drand48() * SECONDS < gap_us)
			step.work_us = 2500;
		step.after = trial.load.step_count;
		step.wait_us = gap_us * (0.5 + drand48());
		add_step(&trial.load, step);
	}
	return with_housekeeping(trial);
}
