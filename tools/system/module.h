/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_MODULE_H
#define SOEKRISCTL_MODULE_H

#include "util/freq.h"

#define MODULE "cpufreq_soekris"
#define MODULE_DIR "/sys/module/" MODULE

bool module_loaded(void);
bool module_knows_board(const char *name);
bool module_installed(void);
void module_version(char *text, size_t size);
char *module_load(const char *name);
void module_unload(const char *name);

/* An unloaded module's tunables read as empty. */
bool tunable_read(const char *name, char *text, size_t size);
int tunable_write(const char *name, const char *text);
void module_skips(struct freqs *skips);
int module_write_skips(const struct freqs *skips);

#endif
