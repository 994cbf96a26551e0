// SPDX-License-Identifier: GPL-2.0-only
/* Seeded loads that nobody chose. */

#include <math.h>

#include "sim.h"

#define SECONDS 1e6

/* As likely in one decade as in the next. */
static double between(double low, double high)
{
	return low * pow(high / low, drand48());
}

static void begin(struct load *load, long seed)
{
	*load = (struct load){};
	srand48(seed);
	add_housekeeping(load);
}

/* Stretches of bursts, each with its own habits, so that whatever is learnt turns out wrong. */
void random_bursts(struct load *load, long seed)
{
	begin(load, seed);
	for (int stretch = 1 + seed % 6; stretch--;) {
		double work_us = between(50, 20000), gap_us = between(200, 400000);
		double spread = between(1.01, 4);

		for (double us = 0; us < 1.5 * SECONDS; us += work_us + gap_us)
			add_step(load, 0,
				 (struct step){ between(gap_us / spread, gap_us * spread),
						between(work_us / spread, work_us * spread),
						.ends_burst = true });
	}
}

/* Packets that come and go, with a second CPU to make the switches. */
void random_surges(struct load *load, long seed)
{
	begin(load, seed);
	load->second_cpu = true;
	for (int i = 0; i < 12; i++)
		add_traffic(load, drand48() < 0.3 ? 0 : between(1, 75), load->until_us,
			    load->until_us + between(2000, 500000));
}

/* Steps whose pauses are too short to matter: at the top the CPU is saturated throughout. */
void random_jobs(struct load *load, long seed)
{
	begin(load, seed);
	for (int i = 0; i < 3; i++) {
		double work_us = between(100, 2000), gap_us = between(20000, 400000);

		for (int left = between(20000, 150000) / work_us; left--; gap_us = work_us / 10)
			add_step(load, 0, (struct step){ gap_us, work_us, .ends_burst = !left });
	}
}

void random_jobs_at_hz_1000(struct load *load, long seed)
{
	random_jobs(load, seed);
	load->hz_1000 = true;
}

/* Ten seconds of one kind of load, with no gap that is worth a switch. */
void random_steady(struct load *load, long seed)
{
	double work_us, gap_us;

	begin(load, seed);
	if (seed % 3 == 0) {
		add_traffic(load, 1 + drand48() * 90, 0, 10 * SECONDS);
		return;
	}

	work_us = between(100, 5000);
	gap_us = between(300, 16000);
	for (double us = 0; us < 10 * SECONDS; us += work_us + gap_us)
		add_step(load, 0,
			 (struct step){ gap_us * (0.5 + drand48()),
					work_us * (seed % 3 == 1 ? 1 : 0.5 + drand48()),
					.ends_burst = true });
}

void add_daemons(struct load *load, double seconds)
{
	for (int i = 0; i < seconds * 50; i++)
		add_step(load, 0,
			 (struct step){ 20000 * (0.5 + drand48()), drand48() < 0.02 ? 2000 : 100,
					.ends_burst = true });
}
