/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every difference between the supported kernels. The sources use the newest names. Vendors
 * backport, so a version says little: Kbuild looks for each feature, and says which are missing.
 */
#ifndef _SOEKRIS_COMPAT_H
#define _SOEKRIS_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 10, 0) || !defined(CONFIG_CPU_FREQ)
#error "soekris needs Linux 5.10 or later, with CONFIG_CPU_FREQ"
#endif

#ifdef SOEKRIS_NO_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifdef SOEKRIS_NO_HK_TYPE
#define HK_TYPE_DOMAIN HK_FLAG_DOMAIN
#define HK_TYPE_TICK HK_FLAG_TICK
#endif

/* A module then has SCHED_FIFO 50 at most. */
#if defined(SOEKRIS_NO_SETATTR) && defined(MODULE)
#define sched_setattr_nocheck(task, attr) ((void)(attr), sched_set_fifo(task))
#endif

#ifdef SOEKRIS_NO_POLICY_BOOST
#define soekris_boost_enabled(policy) ((void)(policy), !!cpufreq_boost_enabled())
#else
#define soekris_boost_enabled(policy) READ_ONCE((policy)->boost_enabled)
#endif

/* A policy then points to its requests, and does not contain them. */
#ifdef SOEKRIS_NO_OWN_REQUESTS
#define soekris_request(member) READ_ONCE(member)
#else
#define soekris_request(member) (&(member))
#endif

#ifdef SOEKRIS_NO_CORE_STATS
#define dev_core_stats_rx_dropped_inc(dev) atomic_long_inc(&(dev)->rx_dropped)
#endif

#endif /* _SOEKRIS_COMPAT_H */
