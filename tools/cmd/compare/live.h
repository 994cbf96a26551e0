/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_LIVE_H
#define SOEKRISCTL_LIVE_H

#include <sys/types.h>

#include "cmd/compare/contrast.h"
#include "cmd/compare/trial.h"
#include "system/residency.h"

/* A run of the owner's command, while signals are held. */
struct child {
	char **argv;
	pid_t pid; /* 0 once it has ended */
};

/* These report their errors, and return an exit code. child_wait() fails if interrupted. */
int child_start(struct child *child, bool quiet);
int child_wait(struct child *child, double deadline);

struct probe {
	double sent;
	float ms; /* UNKNOWN until it is answered */
	int tag;
};

/* Echo requests to one host. All zeroes is none. */
struct pinger {
	int fd;
	bool ipv6;
	struct probe *probes;
	size_t count;
};

/* It reports its errors, and returns an exit code. The host must answer. */
int ping_open(struct pinger *pinger, const char *host);
void ping_send(struct pinger *pinger, int tag);
void ping_collect(struct pinger *pinger);

/* The machine's counters at the start of a slice, and readings of what has no counter. */
struct gauges {
	struct trial *trial;
	struct residency *residencies; /* one for each policy */
	double began;
	double drops, switches;
	bool sample_clock, sample_power;
	double khz, watts;
	unsigned int samples;
};

void gauges_start(struct gauges *gauges, struct trial *trial);
void gauges_sample(struct gauges *gauges);
void gauges_stop(struct gauges *gauges, double *figures);

/* The trial's setups, in order. The last is not there if the old setup is not known. */
enum {
	LIVE_SOEKRIS,
	LIVE_PERFORMANCE,
	LIVE_OLD,
	LIVE_SETUPS
};

/* The caller sets @seconds or @child.argv, and may open @pinger. */
struct live {
	double seconds; /* to take, and afterwards taken */
	struct child child;
	struct pinger pinger;
	size_t nr_setups; /* that run */
	struct tally tallies[LIVE_SETUPS];
};

/* After trial_begin(). It reports its errors, and returns an exit code. */
int live_run(struct live *live, struct trial *trial, struct plan *plan);

void live_print(const struct live *live, const struct trial *trial);
void live_print_json(const struct live *live, const struct trial *trial);

#endif
