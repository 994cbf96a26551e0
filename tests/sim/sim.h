/* SPDX-License-Identifier: GPL-2.0-only */
/* The simulator: one CPU under the shipped core/. Times are in microseconds, work at the top. */
#ifndef _SIM_H
#define _SIM_H

#include <stdio.h>

#include "../../core/freq.h"
#include "../../core/rule.h"

#define MAX_ENTRIES 16
#define MAX_TASKS 3
#define MAX_WORDS 32
#define PACKET_US 40

/* A line of tests/bench/setups.list, with what the other lists say of its board. */
struct setup {
	char name[32];
	unsigned int count;
	struct cpufreq_frequency_table table[MAX_ENTRIES + 1];
	double idle_power[MAX_ENTRIES], busy_power[MAX_ENTRIES];
	struct soekris_skips skips;
	u32 top_khz, period_us, sleeps, sleep_us;
	bool fragile;
};

/* A task sleeps for @gap_us, or until then if the step is @absolute, and then works. */
struct step {
	double gap_us, work_us;
	bool absolute;
	bool ends_burst;
};

struct batch {
	double at_us;
	u32 packets;
};

/* Task 0 is timed. The run ends with it, or with the packets; the other tasks run beside. */
struct load {
	struct step *steps[MAX_TASKS];
	size_t step_count[MAX_TASKS];
	struct batch *batches;
	size_t batch_count;
	/* The run lasts this long at least. Figures of the clock count from @from_us. */
	double until_us, from_us;
	bool second_cpu;
	bool hz_1000; /* or else the tick is slower than the scheduler's step */
	u32 hold_us, up_threshold;
};

struct result {
	/* How long each burst of task 0 took, or each packet waited. */
	double *took_us;
	size_t took_count;
	double seconds, energy, bound, floor_us, switching_us;
	u32 drops, samples;
	double *switched_at_us;
	size_t switches;
};

/* lists.c */
int read_words(FILE *file, char *words[MAX_WORDS]);
FILE *open_list(const char *path);
size_t read_setups(struct setup **setups);
const struct setup *find_setup(const char *name);
void *grow(void *array, size_t count, size_t size);

/* loads.c */
void add_step(struct load *load, int task, struct step step);
void add_batch(struct load *load, double at_us, u32 packets);
void add_traffic(struct load *load, u32 percent, double from_us, double until_us);
void add_housekeeping(struct load *load);
bool load_by_name(struct load *load, const char *name, long seed);
void load_free(struct load *load);

/* random.c: each seeds drand48(), and makes a load of its kind. */
void random_bursts(struct load *load, long seed);
void random_surges(struct load *load, long seed);
void random_jobs(struct load *load, long seed);
void random_jobs_at_hz_1000(struct load *load, long seed);
void random_steady(struct load *load, long seed);
void add_daemons(struct load *load, double seconds);

/* machine.c */
struct result simulate(const struct setup *setup, const struct load *load, bool governed);
void result_free(struct result *result);

/* bound.c */
double least_energy(const struct setup *setup, const struct soekris_usable *usable, double work_us,
		    double span_us);

/* figures.c */
struct figures {
	double speed, energy, of_bound, p99_ms, p99_behind_ms, drops, switches_per_s, at_floor;
	double worst_late_us, most_switches, switching_share, samples_per_s;
};

struct figures measure(const struct setup *setup, const struct load *load);
struct figures measure_seeded(const struct setup *setup, void (*make)(struct load *, long),
			      long seed);
double figure_by_name(const struct figures *figures, const char *name);
double promise_us(const struct setup *setup);

/* The commands. Each returns the exit status. */
int sweep(void);
int row(const char *setup, const char *cpus, const char *load, const char *seed);
int search(void);
int check(void);
int replay(const char *path);

#endif /* _SIM_H */
