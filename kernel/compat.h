/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every difference between the supported kernels. The sources use the newest
 * names. Each is a macro here, defined after the header that would declare it,
 * so a kernel that has had the real thing backported builds as well.
 */
#ifndef _SOEKRIS_COMPAT_H
#define _SOEKRIS_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/sched/isolation.h>
#include <linux/version.h>
#include <uapi/linux/sched/types.h>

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

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 18, 0)
#define HK_TYPE_DOMAIN HK_FLAG_DOMAIN
#define HK_TYPE_TICK HK_FLAG_TICK
#endif

/* Not exported before. */
#if defined(MODULE) && LINUX_VERSION_CODE < KERNEL_VERSION(5, 14, 0)
static inline int soekris_no_setattr(struct task_struct *task, const struct sched_attr *attr)
{
	return -EOPNOTSUPP;
}

#define sched_setattr_nocheck soekris_no_setattr
#endif

/* The scheduler keeps this to itself: a deadline task without a budget, as schedutil's. */
#define SOEKRIS_SCHED_FLAG_SUGOV 0x10000000

#endif /* _SOEKRIS_COMPAT_H */
