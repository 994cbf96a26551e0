/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_MODULE_H
#define SOEKRISCTL_MODULE_H

#include "freq.h"

#define MODULE "cpufreq_soekris"
#define MODULE_DIR "/sys/module/" MODULE

bool module_loaded(void);
bool module_load(const char *name, struct str *why);
void module_unload(const char *name);

/* An unloaded module's tunables read as empty. */
bool tunable_read(const char *name, char *text, size_t size);
int tunable_write(const char *name, const char *text);
void module_skips(struct freqs *skips);

#endif
