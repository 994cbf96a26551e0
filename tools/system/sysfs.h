/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SYSFS_H
#define SOEKRISCTL_SYSFS_H

#define CPU_DIR "/sys/devices/system/cpu"
#define CPUFREQ_DIR CPU_DIR "/cpufreq"
#define POLICY_DIR CPUFREQ_DIR "/policy%d"
/* A subdirectory of POLICY_DIR, which exists while the module is loaded. */
#define WRITERS_DIR "soekris_writers"

/* The request that leaves the upper limit to the hardware. */
#define NO_LIMIT_KHZ INT32_MAX

#endif
