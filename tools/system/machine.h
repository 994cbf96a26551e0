/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_MACHINE_H
#define SOEKRISCTL_MACHINE_H

#include "core/boards.h"
#include "system/policy.h"

struct page cpuinfo_field(const char *name);
bool is_virtual_machine(void);
bool clock_is_fixed(void);

#define NO_CPUFREQ "no cpufreq driver is loaded, so nothing controls the clock"
#define FIXED_CLOCK                                                                          \
	"there is nothing to govern, as the device tree gives the CPUs no operating points " \
	"(frequencies to choose from), and so no cpufreq driver can change their clock"
#define ACTIVE_MODE "%s is in active mode, where it chooses the clock itself and takes no governor"

/* Each returns an instruction, without its full stop. */
struct page advise_driver(void);
struct page advise_passive_mode(const struct policy *policy);

/* Each says what is missing, and returns the exit code. */
int require_root(const char *command);
int require_cpufreq(const struct policies *policies);
int require_governors(const struct policies *policies);

/* board.c */
const struct soekris_board *board_find(void);
struct freqs board_skips(const struct soekris_board *board, const struct policies *policies);
const char *board_driver(void);
struct page board_compatible(void);
struct page board_model(void);

#endif
