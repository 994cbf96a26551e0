/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_TRIAL_H
#define SOEKRISCTL_TRIAL_H

#include "cmd/compare/contrast.h"
#include "config/plan.h"
#include "system/residency.h"
#include "util/file.h"

#define MAX_SENSORS 8

/* The machine's own energy or power sensors. Nothing here is modelled. */
struct meter {
	size_t count; /* 0 if it has none */
	bool sampled; /* there is one sensor, which gives power and not a count of energy */
	struct sensor {
		double wrap, start; /* in microjoules */
		struct page path;
	} sensors[MAX_SENSORS];
	struct page source; /* their names, for the report */
};

/* @meter starts as all zeroes. */
void meter_find(struct meter *meter);
void meter_start(struct meter *meter);

/* A counter's energy since meter_start(), and a power sensor's reading. They may be UNKNOWN. */
double meter_joules(const struct meter *meter);
double meter_watts(const struct meter *meter);

#define MAX_SETUPS 16

/* The name of a setup in which each policy runs its old governor. */
#define OLD_SETUP "old"

/* A governor with its settings and limits. */
struct setup {
	char name[NAME_SIZE];
	bool old; /* it also gets the old settings and limits, where it was the old governor */
	char *left_out; /* why it takes no turns; NULL if it does */
	char *settings; /* name=value, separated by newlines */
};

/* What is to be tried on one policy. Each limit is a usable frequency. */
struct stance {
	char old_governor[NAME_SIZE];
	unsigned int old[NR_LIMITS], usual[NR_LIMITS];
	unsigned int now[NR_LIMITS];
	struct floor floor; /* once soekris has had a turn */
	bool journalled; /* the old settings are those that "enable" replaced */
};

/* Setups that take turns, inside a transaction. */
struct trial {
	struct policies *policies;
	struct stance *stances; /* one for each policy */
	bool old_known;
	bool old_narrowed; /* the old limits were narrowed to fit today's limits or skips */
	bool throttled;
	bool begun; /* the setups are ready to take turns */
	unsigned int max_slowdown; /* as soekris ran; 0 if it did not */
	size_t nr_setups;
	struct setup setups[MAX_SETUPS];
	struct page cut_short; /* why the trial stopped early, if there is still a report to give */
	struct meter meter;
	struct plan plan;
};

/* A copy of the report goes here, as the terminal may be gone by the end. */
#define REPORT_PATH "/tmp/soekrisctl-compare.txt"

/* Those that return int report their errors, and return an exit code. */
int trial_begin(struct trial *trial);
int trial_load(const struct trial *trial, const char *governor);
struct setup *trial_enter(struct trial *trial, const char *name);
int trial_prepare(struct trial *trial);

int trial_limit(struct trial *trial, struct policy *policy, const unsigned int *limits);
int trial_select(struct trial *trial, struct setup *setup);
int trial_check(struct trial *trial);

void trial_free(struct trial *trial);
struct stance *stance_of(const struct trial *trial, const struct policy *policy);

/* What every report says of the conditions. The JSON keys go into an open document. */
void trial_print_notes(const struct trial *trial);
void trial_print_json(const struct trial *trial);

/* gauges.c */

/* The machine's counters at the start of a turn, and samples of figures that have no counter. */
struct gauges {
	struct trial *trial;
	const struct policy *only; /* the policy whose clock is measured, or NULL for all */
	struct residency *residencies; /* one for each policy */
	double began, seconds;
	double drops, switches;
	bool sample_clock, sample_power;
	double khz, watts, weight; /* sums over the readings */
};

void gauges_start(struct gauges *gauges, struct trial *trial, const struct policy *only);

/* @weight is the time that the reading stands for. */
void gauges_sample(struct gauges *gauges, double weight);

/* Fills in @figures, except those of the command and the pings. Frees @residencies. */
void gauges_stop(struct gauges *gauges, double *figures);

/* bursts.c */
struct bursts {
	struct subject *subjects; /* one policy of each kind is timed */
	size_t nr_subjects;
	struct stop *route; /* the CPUs of the job that moves between CPUs */
	size_t nr_stops;
};

/* After trial_begin(). It reports its errors, and returns an exit code. */
int bursts_run(struct bursts *bursts, struct trial *trial);

void bursts_print(const struct bursts *bursts, const struct trial *trial);
void bursts_print_json(const struct bursts *bursts, const struct trial *trial);

#endif
