/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_PLAN_H
#define SOEKRISCTL_PLAN_H

#include "boards.h"
#include "commands.h"
#include "journal.h"

/* The configuration, the flags and the board table, held against this machine. */
struct plan {
	const char *path;
	struct config config;
	struct freqs skips;
	const struct board *board; /* if the skips are its */
};

/* These report their errors, and return an exit code. */
int plan_load(struct plan *plan, const struct options *options);
int plan_check(const struct plan *plan, const struct policies *policies);

void plan_choose_skips(struct plan *plan, const struct policies *policies,
		       const struct journal *state);
void plan_trial_skips(struct plan *plan, const struct policies *policies);
bool plan_limit(const struct plan *plan, const struct policy *policy, enum limit limit,
		unsigned int *khz);
void plan_free(struct plan *plan);

#endif
