/* SPDX-License-Identifier: GPL-2.0-only */
/* The simulator: a board under the shipped core/. Times are in microseconds, work at the top. */
#ifndef _SIM_H
#define _SIM_H

#include <stdio.h>

#include "../../core/freq.h"
#include "../../core/rule.h"

#define MAX_CPUS 16
#define MAX_POLICIES MAX_CPUS
#define MAX_ENTRIES 16
#define USABLE_ROOM (2 * MAX_ENTRIES)
#define MAX_WORDS 32
#define PACKET_US 40
#define LEAD_IN_US 300000
#define SECONDS 1e6

/* A line of tests/boards.list: a policy, with the CPUs from @first_cpu up to the next one's. */
struct cluster {
	unsigned int first_cpu, count;
	struct cpufreq_frequency_table table[MAX_ENTRIES + 1];
	/* Those that the kernel is told. */
	u32 uv[MAX_ENTRIES + 1];
	double idle_power[MAX_ENTRIES], busy_power[MAX_ENTRIES];
	u32 top_khz, period_us;
};

/* A line of tests/bench/setups.list, with what the other lists say of its board. */
struct setup {
	char name[32];
	unsigned int cpus, policies;
	struct cluster clusters[MAX_POLICIES];
	struct soekris_skips skips;
	u32 sleeps, sleep_us;
	bool known, fragile;
};

/* A line of a graph; tests/programs/steps.c has the format. Steps count from 1. */
struct step {
	u32 job, task, cpu;
	double work_us;
	u32 after;
	double wait_us;
};

struct batch {
	double at_us;
	u32 packets;
};

/* The run ends with the last job, or with the packets. Steps of job 0 run beside. */
struct load {
	struct step *steps;
	u32 step_count, jobs, tasks;
	struct batch *batches;
	size_t batch_count;
	/* The packets come to every CPU, and not to the last alone. */
	bool everywhere;
	/* The run lasts this long at least. Figures count from @from_us. */
	double until_us, from_us;
	/* The owner's tunables and the promise's percentage, or 0 for the defaults. */
	u32 hold_periods, up_threshold, slowdown;
	/* The seed of the times at which the governor looks. */
	u32 luck;
};

static inline u32 slowdown_of(const struct load *load)
{
	return load->slowdown ?: SOEKRIS_SLOWDOWN;
}

struct times {
	double *us;
	size_t count;
};

struct result {
	/* When each step was due and when it ended, by its number; 0 if it never did. */
	double *due_us, *ended_us;
	struct times packet_waits, switches[MAX_POLICIES];
	/* floor_us is a mean over the CPUs, and switching_us the most of any policy. */
	double seconds, energy, bound, floor_us, switching_us;
	u32 drops, samples;
};

/* lists.c */
int read_words(FILE *file, char *words[MAX_WORDS]);
FILE *open_list(const char *path);
size_t read_setups(struct setup **setups);
struct setup find_setup(const char *name, unsigned int cpus, u32 slowdown);
struct setup with_cpus(const struct setup *setup, unsigned int cpus);
struct setup with_split(const struct setup *setup, unsigned int cpus, unsigned int firsts);
struct soekris_usable usable_of(const struct setup *setup, struct cluster cluster, u32 slowdown,
				u32 room[USABLE_ROOM]);
void *grow(void *array, size_t count, size_t size);
void *zeroed(size_t count, size_t size);
void note(struct times *times, double us);

/* loads.c */
u32 add_step(struct load *load, struct step step);
void add_burst(struct load *load, double gap_us, double work_us);
void add_daemon(struct load *load, u32 cpu, double gap_us, double work_us, double until_us);
void add_batch(struct load *load, double at_us, u32 packets);
void add_traffic(struct load *load, u32 percent, double from_us, double until_us);
void add_housekeeping(struct load *load);
bool load_by_name(struct load *load, const char *name, unsigned int cpus, long seed);
unsigned int cpus_used(const struct load *load);
void load_free(struct load *load);
int print_load(const char *name, const char *cpus, const char *seed);

/* trace.c */
void read_trace(struct load *load, const char *path, unsigned int cpus);

/* random.c: each seeds drand48(), and makes a load of its kind and the board that it runs on. */
struct trial {
	struct setup setup;
	struct load load;
};

unsigned int pick(unsigned int count);
double loss_at_floor(const struct setup *setup, u32 slowdown);
struct trial begin_trial(const struct setup *setup, unsigned int cpus, long seed);
struct trial random_bursts(const struct setup *setup, long seed);
struct trial random_surges(const struct setup *setup, long seed);
struct trial random_job(const struct setup *setup, long seed);
struct trial random_graph(const struct setup *setup, long seed);
struct trial random_circuit(const struct setup *setup, long seed);
struct trial random_steady(const struct setup *setup, long seed);
struct trial random_steady_job(const struct setup *setup, long seed);
struct trial random_light(const struct setup *setup, long seed);

/* machine.c */
struct result simulate(const struct setup *setup, const struct load *load, bool governed);
void result_free(struct result *result);

/* bound.c */
double least_energy(const struct cluster *cluster, const struct soekris_usable *usable,
		    double work_us, double span_us);

/* figures.c */
struct figures {
	double speed, energy, of_bound, p99_ms, p99_behind_ms, drops, switches_per_s, at_floor;
	double samples_per_s;
	/* The worst lateness beyond the promise's percentage, as a share of the rest of it. */
	double lateness;
	/* Of any one policy. */
	double most_switches, most_switches_per_s, switching_share;
};

struct figures measure(const struct setup *setup, const struct load *load);
struct figures measure_trial(struct trial trial);
double figure_by_name(const struct figures *figures, const char *name);
double promise_us(const struct setup *setup, double slowdown);

/* The commands. Each returns the exit status. */
int sweep(const char *only);
int row(const char *setup, const char *cpus, const char *load, const char *seed,
	const char *slowdown);
int search(void);
int check(void);
int print_worst(const char *property, const char *board, const char *what);
int replay(const char *path);

#endif /* _SIM_H */
