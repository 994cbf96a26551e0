// SPDX-License-Identifier: GPL-2.0-only
/*
 * The benchmark's own loads, as tests/programs/bursts.c and tests/modules/nic_traffic.c
 * make them. Gaps and phases come from the same generator, and so are the very same.
 */

#include <unistd.h>

#include "sim.h"

#define LEAD_IN_US 300000
#define MIN_GAP_US 500
#define TRAIN_BATCH 10
#define LINE_PACKET_US 12

static double vary(double mean)
{
	return mean * (0.5 + drand48());
}

void add_step(struct load *load, int task, struct step step)
{
	load->steps[task] = grow(load->steps[task], load->step_count[task], sizeof(step));
	load->steps[task][load->step_count[task]++] = step;
}

void add_batch(struct load *load, double at_us, u32 packets)
{
	load->batches = grow(load->batches, load->batch_count, sizeof(*load->batches));
	load->batches[load->batch_count++] = (struct batch){ at_us, packets };
}

void add_traffic(struct load *load, u32 percent, double from_us, double until_us)
{
	u32 mean_us = percent ? max(MIN_GAP_US, PACKET_US * 100 / percent) : 0;
	double owed_us = 0;

	while (percent && (from_us += vary(mean_us)) < until_us) {
		owed_us += mean_us * percent / 100.0;
		add_batch(load, from_us, owed_us / PACKET_US);
		owed_us -= load->batches[load->batch_count - 1].packets * PACKET_US;
	}
	load->until_us = until_us;
}

/* An idle kernel wakes a thread a few times a second. */
void add_housekeeping(struct load *load)
{
	for (int i = 0; i < 300; i++)
		add_step(load, MAX_TASKS - 1, (struct step){ vary(400000), 20 });
}

static void add_train(struct load *load, double at_us, u32 packets)
{
	for (; packets; packets -= min(packets, TRAIN_BATCH)) {
		add_batch(load, at_us, min(packets, TRAIN_BATCH));
		at_us += TRAIN_BATCH * LINE_PACKET_US;
	}
}

static void traffic(struct load *load, int argc, char **argv)
{
	unsigned short phases[3], other[3] = {};
	double at_us = LEAD_IN_US;

	/* The phases have the seeded sequence to themselves. */
	memcpy(phases, seed48(other), sizeof(phases));
	srand48(phases[1] + 1000);

	for (long cycle = atol(argv[1]); cycle--;) {
		for (int i = 2; i < argc; i++) {
			double us = atol(strchr(argv[i], ':') + 1) * 1000.0;
			bool train = strchr(argv[i], 'p');

			if (i == 2 && argc > 3)
				us *= 0.5 + erand48(phases);
			if (train)
				add_train(load, at_us, atol(argv[i]));
			add_traffic(load, train ? 0 : atol(argv[i]), at_us, at_us + us);
			at_us += us;
		}
	}
}

static void read_pair(const char *text, long pair[2])
{
	pair[0] = atol(text);
	pair[1] = atol(strchr(text, ':') + 1);
}

static bool tasks(struct load *load, int argc, char **argv)
{
	long job[2] = { 1, 0 }, rare[2] = { 0 }, count, work_us, gap_us;
	bool periodic = false;
	int option;

	for (optind = 0; (option = getopt(argc, argv, "dj:npr:")) != -1;) {
		if (option == 'p')
			periodic = true;
		else if (option == 'j' || option == 'r')
			read_pair(optarg, option == 'j' ? job : rare);
		else
			return false;
	}
	count = atol(argv[optind]);
	work_us = atol(argv[optind + 1]);
	gap_us = atol(argv[optind + 2]);

	for (long i = 0; i < count; i++) {
		struct step step = { .work_us = work_us, .absolute = periodic };

		step.gap_us = periodic ? LEAD_IN_US + (i + 1) * gap_us :
					 vary(gap_us) + (i ? 0 : LEAD_IN_US);
		if (rare[0] && drand48() * rare[0] < 1)
			step.work_us = rare[1];
		for (long left = job[0]; left--; step = (struct step){ job[1], work_us }) {
			step.ends_burst = !left;
			add_step(load, 0, step);
		}
	}
	return true;
}

static bool from_words(struct load *load, int count, char **words)
{
	if (!strcmp(words[0], "traffic")) {
		traffic(load, count, words);
		return true;
	}
	if (!strcmp(words[0], "tasks"))
		return tasks(load, count, words);
	if (strcmp(words[0], "beside_chatter") || !tasks(load, count, words))
		return false;

	for (int i = 0; i < 10000; i++)
		add_step(load, 1, (struct step){ vary(10000), 300 });
	return true;
}

/* Return false if there is no such load, or it needs a real kernel. */
bool load_by_name(struct load *load, const char *name, long seed)
{
	FILE *file = open_list("tests/bench/loads.list");
	char *words[MAX_WORDS];
	int count;

	while ((count = read_words(file, words)) && strcmp(words[0], name))
		continue;
	fclose(file);

	*load = (struct load){ .from_us = LEAD_IN_US };
	srand48(seed);
	if (!count || !from_words(load, count - 1, words + 1))
		return false;
	add_housekeeping(load);
	return true;
}

void load_free(struct load *load)
{
	for (int task = 0; task < MAX_TASKS; task++)
		free(load->steps[task]);
	free(load->batches);
}
