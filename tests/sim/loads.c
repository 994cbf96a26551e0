// SPDX-License-Identifier: GPL-2.0-only
/*
 * The loads of tests/bench/loads.list. The benchmark's guests play the graphs that are
 * made here. Their packets are tests/modules/nic_traffic.c's, in the very same phases.
 */

#include <err.h>
#include <unistd.h>

#include "sim.h"

#define MIN_GAP_US 500
#define TRAIN_BATCH 10
#define LINE_PACKET_US 12
/* One takes the packets, and the other makes the switches. */
#define PACKET_CPUS 2

static double vary(double mean)
{
	return mean * (0.5 + drand48());
}

/* Return its number. */
u32 add_step(struct load *load, struct step step)
{
	load->steps = grow(load->steps, load->step_count, sizeof(step));
	load->steps[load->step_count] = step;
	load->jobs = max(load->jobs, step.job);
	load->tasks = max(load->tasks, step.task + 1);
	return ++load->step_count;
}

/* A job of one step for task 0, that long after the latest step. */
void add_burst(struct load *load, double gap_us, double work_us)
{
	add_step(load, (struct step){ load->jobs + 1, 0, 0, work_us, load->step_count, gap_us });
}

/* A new task, which is not timed. */
void add_daemon(struct load *load, u32 cpu, double gap_us, double work_us, double until_us)
{
	struct step step = { .task = load->tasks, .cpu = cpu, .work_us = work_us };

	for (double us = 0; us < until_us; us += step.wait_us) {
		step.wait_us = vary(gap_us);
		step.after = add_step(load, step);
	}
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
	add_daemon(load, 0, 400000, 20, 120 * SECONDS);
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
	double at_us = load->from_us;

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

static void tasks(struct load *load, int argc, char **argv)
{
	long job[2] = { 1, 0 }, rare[2] = { 0 }, count, work_us, gap_us, beside = 0;
	bool periodic = false;
	int option;

	for (optind = 0; (option = getopt(argc, argv, "cj:pr:")) != -1;) {
		if (option == 'p')
			periodic = true;
		else if (option == 'c')
			beside = true;
		else if (option == 'j' || option == 'r')
			read_pair(optarg, option == 'j' ? job : rare);
		else
			exit(2);
	}
	count = atol(argv[optind]);
	work_us = atol(argv[optind + 1]);
	gap_us = atol(argv[optind + 2]);

	for (long i = 0; i < count; i++) {
		struct step step = { .job = i + 1, .work_us = work_us };

		step.after = periodic ? 0 : load->step_count;
		step.wait_us = (periodic ? (i + 1) * gap_us : vary(gap_us)) +
			       !step.after * LEAD_IN_US;
		if (rare[0] && drand48() * rare[0] < 1)
			step.work_us = rare[1];
		for (long left = job[0]; left--; step.wait_us = job[1])
			step.after = add_step(load, step);
	}
	if (beside)
		add_daemon(load, 0, 10000, 300, 2.0 * count * (gap_us + work_us));
}

/* Each stage is a task of its own, CPU:WORK:WAIT. The work varies by a quarter either way. */
static void relay(struct load *load, int argc, char **argv, unsigned int cpus)
{
	struct step step = { .wait_us = LEAD_IN_US };
	long cpu, work_us, wait_us;

	for (step.job = 1; step.job <= atol(argv[1]); step.job++) {
		step.wait_us += vary(atol(argv[3]));
		for (double us = 0; us < atol(argv[2]); us += work_us + wait_us) {
			step.task = step.after % (argc - 4);
			if (sscanf(argv[4 + step.task], "%ld:%ld:%ld", &cpu, &work_us, &wait_us) !=
			    3)
				errx(2, "%s is no CPU:WORK:WAIT", argv[4 + step.task]);
			step.cpu = cpu % cpus;
			step.work_us = (long)(work_us * (0.75 + drand48() / 2));
			step.after = add_step(load, step);
			step.wait_us = wait_us;
		}
	}
}

static bool from_words(struct load *load, int count, char **words, unsigned int cpus)
{
	if (!strcmp(words[0], "everywhere")) {
		load->everywhere = true;
		return from_words(load, count - 1, words + 1, cpus);
	}
	if (!strcmp(words[0], "after_a_train")) {
		add_train(load, load->from_us, atol(words[1]));
		load->from_us += LEAD_IN_US;
		return from_words(load, count - 2, words + 2, cpus);
	}

	if (!strcmp(words[0], "traffic"))
		traffic(load, count, words);
	else if (!strcmp(words[0], "tasks"))
		tasks(load, count, words);
	else if (!strcmp(words[0], "relay"))
		relay(load, count, words, cpus);
	else if (!strcmp(words[0], "trace") && getenv("TRACE") && *getenv("TRACE"))
		read_trace(load, getenv("TRACE"), cpus);
	else
		return false;
	return true;
}

/* Return false if there is no such load, or it needs a real kernel. */
bool load_by_name(struct load *load, const char *name, unsigned int cpus, long seed)
{
	FILE *file = open_list("tests/bench/loads.list");
	char *words[MAX_WORDS];
	int count;

	while ((count = read_words(file, words)) && strcmp(words[0], name))
		continue;
	fclose(file);

	*load = (struct load){ .from_us = LEAD_IN_US };
	srand48(seed);
	return count && from_words(load, count - 1, words + 1, cpus);
}

unsigned int cpus_used(const struct load *load)
{
	unsigned int cpus = load->batch_count ? PACKET_CPUS : 1;

	for (u32 i = 0; i < load->step_count; i++)
		cpus = max(cpus, load->steps[i].cpu + 1);
	return cpus;
}

void load_free(struct load *load)
{
	free(load->steps);
	free(load->batches);
}

/* For the benchmark's guests: a load's graph, or a trace's packets as "MICROSECONDS COUNT". */
int print_load(const char *name, const char *cpus, const char *seed)
{
	struct load load;

	if (!load_by_name(&load, name, atol(cpus), atol(seed)))
		return 0;

	for (const struct step *step = load.steps; step < load.steps + load.step_count; step++)
		printf("%u %u %u %.0f %u %.0f\n", step->job, step->task, step->cpu, step->work_us,
		       step->after, step->wait_us);
	for (size_t i = 0; !strcmp(name, "trace") && i < load.batch_count; i++)
		printf("%.0f %u\n", load.batches[i].at_us - LEAD_IN_US, load.batches[i].packets);
	load_free(&load);
	return 0;
}
