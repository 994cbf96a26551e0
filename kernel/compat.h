/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every difference between the supported kernels. The sources use the newest
 * names. Each is a macro here, defined after the header that would declare it,
 * so a kernel that has had the real thing backported builds as well.
 */
#ifndef _SOEKRIS_COMPAT_H
#define _SOEKRIS_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 10, 0)
#error "soekris needs Linux 5.10 or later"
#endif

#ifndef CONFIG_CPU_FREQ
#error "soekris needs a kernel with CONFIG_CPU_FREQ"
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
static inline void soekris_hrtimer_setup(struct hrtimer *timer,
					 enum hrtimer_restart (*function)(struct hrtimer *),
					 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}

#define hrtimer_setup soekris_hrtimer_setup
#endif

#endif /* _SOEKRIS_COMPAT_H */
