/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_TRIAL_REPORT_H
#define SOEKRISCTL_TRIAL_REPORT_H

#include "measure/trial.h"

/* What every report says of the conditions. The JSON keys go into an open document. */
void trial_print_notes(const struct trial *trial);
void trial_print_json(const struct trial *trial);

#endif
