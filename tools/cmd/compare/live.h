/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_LIVE_H
#define SOEKRISCTL_LIVE_H

#include <sys/types.h>

#include "cmd/compare/trial.h"

/* A run of the owner's command, while signals are held. */
struct child {
	char **argv;
	pid_t keeper; /* the process that runs it (see child.c); 0 once both have ended */
	struct run *run; /* in memory that is shared with the keeper */
	double seconds; /* how long the last run took */
};

/* These report their errors, and return an exit code. child_wait() fails if interrupted. */
int child_start(struct child *child, double rest_seconds, bool quiet);
int child_wait(struct child *child, double deadline);

/* A setup's turn in a round. */
struct slice {
	unsigned char setup, round;
};

/* Marks a ping that was sent outside every slice, and so counts for no setup. */
#define UNCOUNTED ((struct slice){ .round = MAX_ROUNDS })

struct probe {
	double sent;
	float ms; /* UNKNOWN until it is answered */
	struct slice slice;
};

/* Echo requests to one host. All zeroes means that no host is pinged. */
struct pinger {
	int fd;
	bool ipv6;
	struct probe *probes;
	size_t count;
};

/* It reports its errors, and returns an exit code. The host must answer. */
int ping_open(struct pinger *pinger, const char *host);
void ping_send(struct pinger *pinger, struct slice slice);
void ping_collect(struct pinger *pinger);

/* The trial's setups, in order. LIVE_OLD is missing if it is unknown, or is just performance. */
enum {
	LIVE_SOEKRIS,
	LIVE_PERFORMANCE,
	LIVE_OLD,
	LIVE_SETUPS
};

/* The caller sets @seconds or @child.argv, and may open @pinger. */
struct live {
	double seconds; /* how long to run; afterwards, how long it took */
	struct child child;
	struct pinger pinger;
	size_t nr_setups; /* how many of the setups take turns */
	size_t rounds, most_rounds; /* how many rounds were completed, and how many may be */

	struct trial *trial;
	double began, slice_s;
	double ping_s, next_ping;
	double sample_s, next_sample;
	struct gauges *gauges; /* NULL while nothing is counted */
	struct slice slice;
	struct tally tallies[LIVE_SETUPS];
};

/* After trial_begin(). It reports its errors, and returns an exit code. */
int live_run(struct live *live, struct trial *trial);

void live_print(const struct live *live, const struct trial *trial);
void live_print_json(const struct live *live, const struct trial *trial);

#endif
