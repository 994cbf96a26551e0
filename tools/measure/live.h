/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_LIVE_H
#define SOEKRISCTL_LIVE_H

#include "measure/child.h"
#include "measure/contrast.h"
#include "measure/ping.h"
#include "measure/trial.h"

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

#endif
