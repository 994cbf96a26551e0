/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_COMPARISON_H
#define SOEKRISCTL_COMPARISON_H

#include "measure/trial.h"

/* One policy of each kind is timed.  */
struct comparison {
	struct subject *subjects;
	size_t nr_subjects;
};

/* After trial_begin(). It reports its errors, and returns an exit code. */
int comparison_run(struct comparison *comparison, struct trial *trial, struct plan *plan);

void comparison_print(const struct comparison *comparison, const struct trial *trial);
void comparison_print_json(const struct comparison *comparison, const struct trial *trial);

#endif
