/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_MODULE_H
#define SOEKRISCTL_MODULE_H

#include "util/freq.h"

#define MODULE "cpufreq_soekris"
#define MODULE_DIR "/sys/module/" MODULE
#define DEBUG_DIR "/sys/kernel/debug/soekris"

#define PROMISE "Work may end up to %u%% later than under performance (max_slowdown)."

/* Says that the loaded module lacks @what, and how to reload it. Returns an exit code. */
int module_too_old(const char *what);

bool module_loaded(void);
bool module_installed(void);
struct page module_version(void);
struct page module_load(const char *name);
void module_unload(const char *name);

/* An unloaded module's tunables read as empty. */
bool tunable_exists(const char *name);
struct page tunable_read(const char *name);
int tunable_write(const char *name, const char *text);
struct freqs module_skips(void);

/* Opens a file of DEBUG_DIR. It reports its errors, and returns an exit code. */
int debugfs_open(const char *command, const char *file, int *fd);

#endif
