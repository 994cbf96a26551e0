/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The types that the governor's parts share, and the lock that guards each field.
 *
 * Lock order: policy->rwsem, soekris_mutex, soekris_policy.lock, a runqueue lock.
 * The scheduler's hook runs under the last, and so takes none of the others.
 * The core holds the first for writing in every callback, so whatever ->stop()
 * waits for may only try it. The middle two are never held across a switch that
 * can sleep, which keeps sysfs readable.
 */
#ifndef _GOV_SOEKRIS_H
#define _GOV_SOEKRIS_H

#include <linux/cpufreq.h>
#include <linux/kthread.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "kernel/compat.h"
#include "core/freq.h"

/**
 * struct soekris_tunables - the user's settings, as the ABI describes them
 * @sampling_rate: the period in microseconds, or 0 to derive it
 * @up_threshold: the load that counts as saturated, in percent
 * @sampling_down_factor: the hold, in periods
 * @io_is_busy: waiting for I/O is load
 * @ignore_nice_load: nice tasks are not
 * @resync_interval_ms: the time between checks of a busy policy's clock, or 0
 * @skips: the frequencies to leave out
 *
 * All are written under soekris_mutex. The numbers are also read without it.
 */
struct soekris_tunables {
	u32 sampling_rate;
	u32 up_threshold;
	u32 sampling_down_factor;
	u32 io_is_busy;
	u32 ignore_nice_load;
	u32 resync_interval_ms;
	struct soekris_skips skips;
};

/**
 * struct soekris_counters - what policyN/soekris/ reports; see the ABI
 * @jumps: rises that a CPU's vote caused
 * @falls: falls that a CPU's vote caused
 * @resyncs: times that the clock was found wrong
 * @failed_switches: switches that the driver refused
 * @slowest_switch_us: the longest that the driver has taken
 */
struct soekris_counters {
	unsigned long jumps;
	unsigned long falls;
	unsigned long resyncs;
	unsigned long failed_switches;
	unsigned long slowest_switch_us;
};

/**
 * struct soekris_backoff - the wait after a failed switch
 * @khz: the frequency that failed; 0 if it may be tried again at once
 * @failed_at: when it did, in jiffies
 * @delay: how long after that not to try again, in jiffies
 */
struct soekris_backoff {
	u32 khz;
	unsigned long failed_at;
	unsigned long delay;
};

/**
 * struct soekris_policy - the governor's state for one policy
 * @policy: the policy
 * @kobj: policyN/soekris/
 * @worker: the real-time thread that switches; NULL with fast switching
 * @work: a switch, on @worker
 * @assist: the same switch, on another CPU
 * @retry: a switch that has had to wait
 * @node: in soekris_policies, between start and stop
 * @spare_khz: where the next list of usable frequencies is made
 * @resync_shift: the resync interval is doubled this many times
 * @lock: guards the fields below, and serialises fast switches
 * @usable: the usable frequencies; changing it takes soekris_mutex too
 * @floor_khz: the lowest of them
 * @period_us: the sampling period
 * @target_khz: the frequency that the votes select
 * @written_khz: the last frequency that the driver took; 0 if that is unknown
 * @doubts: writes still needed before the hardware can be believed
 * @writes: the number of calls to the driver
 * @top_backoff: for switches to the highest usable frequency
 * @low_backoff: for switches to any other
 * @checked_at: when the clock was last checked, in jiffies; not under @lock
 * @running: between start and stop; no work is queued at any other time
 * @switching: a caller is in the driver, or about to be
 * @counters: statistics
 * @khz: storage for @usable and @spare_khz
 *
 * The fields before @node are fixed from init to exit. From there to @lock they
 * are under soekris_mutex. Samplers and sysfs read single words without a lock.
 */
struct soekris_policy {
	struct cpufreq_policy *policy;
	struct kobject *kobj;
	struct kthread_worker *worker;
	struct kthread_work work;
	struct work_struct assist;
	struct delayed_work retry;

	struct list_head node;
	u32 *spare_khz;
	unsigned int resync_shift;

	raw_spinlock_t lock;
	struct soekris_usable usable;
	u32 floor_khz;
	u32 period_us;
	u32 target_khz;
	u32 written_khz;
	unsigned int doubts;
	unsigned int writes;
	struct soekris_backoff top_backoff;
	struct soekris_backoff low_backoff;
	unsigned long checked_at;
	bool running;
	bool switching;
	struct soekris_counters counters;

	u32 khz[];
};

/* gov_soekris.c */
extern struct mutex soekris_mutex;
extern struct list_head soekris_policies;
struct soekris_policy *soekris_policy_of(unsigned int cpu);
void soekris_refresh(struct soekris_policy *sp, u32 min_khz, u32 max_khz);

/* gov_soekris_sampler.c */
void soekris_sampler_start(struct soekris_policy *sp);
void soekris_sampler_stop(struct soekris_policy *sp);

/* gov_soekris_switch.c */
int soekris_switch_init(struct soekris_policy *sp);
void soekris_switch_exit(struct soekris_policy *sp);
void soekris_switch_start(struct soekris_policy *sp);
void soekris_switch_stop(struct soekris_policy *sp);
void soekris_switch_vote(struct soekris_policy *sp, u32 khz);
void soekris_switch_set_usable(struct soekris_policy *sp, struct soekris_usable *usable);
void soekris_switch_now(struct soekris_policy *sp);
void soekris_switch_soon(struct soekris_policy *sp);
u32 soekris_switch_settled(struct soekris_policy *sp, unsigned int *writes);
void soekris_switch_resync(struct soekris_policy *sp);

/* gov_soekris_resync.c */
void soekris_resync_if_due(struct soekris_policy *sp);
void soekris_resync_exit(void);

/* gov_soekris_sysfs.c */
int soekris_sysfs_init(struct soekris_policy *sp);
void soekris_sysfs_exit(struct soekris_policy *sp);

/* gov_soekris_tunables.c */
extern struct soekris_tunables soekris_tunables;
int soekris_tunables_publish(struct cpufreq_policy *policy);
void soekris_tunables_exit(void);

#endif /* _GOV_SOEKRIS_H */
