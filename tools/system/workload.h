/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_WORKLOAD_H
#define SOEKRISCTL_WORKLOAD_H

#include "system/policy.h"

/* Speeds are in steps a second. On most CPUs a step takes one cycle. */
bool workload_move_to(const struct policy *policy);
void workload_run(double steps);
void workload_spin(unsigned int ms);
double workload_slice(void);
double workload_speed(void);
double workload_interrupt_time(void);

#endif
