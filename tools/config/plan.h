/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_PLAN_H
#define SOEKRISCTL_PLAN_H

#include "config/config.h"
#include "system/machine.h"
#include "txn/journal.h"

/* What to apply: the file, the flags and the board table, merged and checked for this machine. */
struct plan {
	const char *path;
	const struct soekris_board *board; /* NULL if it is not a known one */
	bool skips_are_the_boards;
	bool skips_are_the_modules; /* the module would use this list even without "enable" */
	struct config config;
	struct freqs skips;
};

/*
 * This reports its errors, and returns an exit code. A @path of NULL is the default file,
 * which may be missing; so may one that is to be @saved. @flags may be NULL.
 * The caller frees @plan->config.
 */
int plan_load(struct plan *plan, const char *path, const struct config *flags, bool saved);

void plan_choose_skips(struct plan *plan, const struct policies *policies,
		       const struct journal *state);
void plan_trial_skips(struct plan *plan, const struct policies *policies);
const struct setting *plan_setting(const struct plan *plan, enum key key);
bool plan_limit(const struct plan *plan, const struct policy *policy, enum limit limit,
		unsigned int *khz);
struct freqs plan_usable(const struct plan *plan, const struct policy *policy);
bool plan_leaves_a_frequency(const struct plan *plan, const struct policy *policy);

/* Whether "compare" or "doctor" runs, and will put back just what the service would apply. */
bool plan_spares_comparison(const struct plan *plan);

/* After an upgrade the earlier module stays loaded. These say if it is too old for the plan. */
int plan_check_board(const struct plan *plan);
int plan_check_tunables(const struct plan *plan);

#endif
