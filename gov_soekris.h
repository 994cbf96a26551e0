/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The types that the governor's parts share, and the lock that guards each field.
 *
 * Lock order: policy->rwsem, soekris_mutex, soekris_policy.lock, a runqueue lock.
 * The scheduler's hook runs under the last, and so takes none of the others.
 * The core holds the first for writing in every callback, so whatever ->stop()
 * waits for may only try it. The middle two are never held across a switch that
 * can sleep, which keeps sysfs readable. RTNL is taken under none of them.
 */
#ifndef _GOV_SOEKRIS_H
#define _GOV_SOEKRIS_H

#include <linux/cpufreq.h>
#include <linux/kthread.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "core/boards.h"
#include "core/distrust.h"
#include "core/look.h"
#include "core/pace.h"
#include "kernel/compat.h"

/**
 * struct soekris_tunables - the user's settings, as the ABI describes them
 * @sampling_rate: the period in microseconds, or 0 to derive it
 * @up_threshold: the load that counts as saturated, in percent
 * @sampling_down_factor: a fixed hold in periods, or 0
 * @io_is_busy: waiting for I/O is load
 * @ignore_nice_load: nice tasks are not
 * @resync_interval_ms: the time between checks of a busy policy's clock, or 0
 * @skips: the frequencies to leave out
 * @skips_given: they are the owner's, and not the board's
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
	bool skips_given;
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

/* Why a policy switches. The first five are the kinds of load that raise its clock. */
enum soekris_cause {
	SOEKRIS_FOR_TASK,
	SOEKRIS_FOR_PACKETS,
	SOEKRIS_FOR_SOFTIRQ,
	SOEKRIS_FOR_IRQ,
	SOEKRIS_FOR_IO,
	SOEKRIS_FOR_FALL,
	SOEKRIS_FOR_LIMITS,
	SOEKRIS_FOR_TUNABLES,
	SOEKRIS_FOR_START,
	SOEKRIS_FOR_RESYNC,
	SOEKRIS_FOR_RETRY,
};

/**
 * struct soekris_reason - what led to a switch
 * @cause: its kind
 * @cpu: the CPU that voted for it, or else the policy's own
 * @pid: the task, for SOEKRIS_FOR_TASK; or else 0
 * @comm: its name
 */
struct soekris_reason {
	enum soekris_cause cause;
	unsigned int cpu;
	pid_t pid;
	char comm[TASK_COMM_LEN];
};

/* How soon the worker would get to run on a CPU, the soonest first. */
enum soekris_welcome {
	SOEKRIS_CPU_IDLE,
	SOEKRIS_CPU_IN_TASK,
	SOEKRIS_CPU_IN_RT_TASK,
	SOEKRIS_CPU_IN_FAST_SOFTIRQ,
	SOEKRIS_CPU_IN_SLOW_SOFTIRQ,
	SOEKRIS_CPU_ISOLATED,
};

/**
 * struct soekris_policy - the governor's state for one policy
 * @policy: the policy
 * @kobj: policyN/soekris/
 * @worker: the thread that switches; NULL with fast switching
 * @work: a switch, on @worker
 * @retry: a switch that has had to wait
 * @node: in soekris_policies, between start and stop
 * @spare_khz: where the next list of usable frequencies is made
 * @resync_shift: the resync interval is doubled this many times
 * @checked_at: when the clock was last checked, in jiffies; samplers write it too
 * @lock: guards the fields below, and serialises fast switches
 * @usable: the usable frequencies; changing it takes soekris_mutex too
 * @floor_khz: the lowest of them
 * @top_khz: the highest
 * @period_us: the sampling period
 * @target_khz: the frequency that the votes select
 * @clock_khz: the lower of that and the last one that the driver took
 * @reason: why the next switch is made
 * @credit_at: when to ask again whether that still holds, in jiffies
 * @distrust: what is known of the hardware
 * @writes: the number of calls to the driver
 * @pace: what the latest switches have cost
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
	struct hrtimer retry;

	struct list_head node;
	u32 *spare_khz;
	unsigned int resync_shift;
	unsigned long checked_at;

	raw_spinlock_t lock;
	struct soekris_usable usable;
	u32 floor_khz;
	u32 top_khz;
	u32 period_us;
	u32 target_khz;
	u32 clock_khz;
	struct soekris_reason reason;
	unsigned long credit_at;
	struct soekris_distrust distrust;
	unsigned int writes;
	struct soekris_pace pace;
	bool running;
	bool switching;
	struct soekris_counters counters;

	u32 khz[];
};

/**
 * struct soekris_voter - one CPU's part in the rule; under no lock, as it is its timer's
 * @load: the previous glimpse
 * @rule: the rule's state
 * @sampled_at: when the last sample was taken
 * @jitter: the state of the generator that varies the time to the next
 * @recording: the number of the recording that knows @rule; see record.c
 * @last_task: the task that a sample last met, unless the CPU has long slept since
 * @traffic: packets have come in its run
 * @seen_us: the sum of the samples' busy time, which wraps; the watchdog reads it
 * @hidden_khz: the load that they have missed; the watchdog writes it
 */
struct soekris_voter {
	struct soekris_load load;
	struct soekris_rule rule;
	ktime_t sampled_at;
	u32 jitter;
	u32 recording;
	struct soekris_reason last_task;
	bool traffic;
	u32 seen_us;
	u32 hidden_khz;
};

static inline s64 soekris_now_us(void)
{
	return ktime_to_us(ktime_get());
}

/* Each file of kernel/ calls only those that are listed after it. */

/* tunables.c */
int soekris_tunables_publish(struct cpufreq_policy *policy, struct cpufreq_frequency_table *table);
void soekris_tunables_exit(void);

/* sysfs.c */
int soekris_sysfs_init(struct soekris_policy *sp);
void soekris_sysfs_exit(struct soekris_policy *sp);

/* packets.c */
void soekris_packets_get(void);
void soekris_packets_put(void);

/* watchdog.c */
void soekris_watchdog_start(struct soekris_policy *sp);
void soekris_watchdog_stop(void);

/* sampler.c */
void soekris_sampler_start(struct soekris_policy *sp);
void soekris_sampler_stop(struct soekris_policy *sp);
void soekris_sampler_packet(void);
void soekris_sampler_rouse(unsigned int cpu, bool probe);
struct soekris_voter *soekris_sampler_voter(unsigned int cpu, struct soekris_policy **sp);

/* decide.c */
void soekris_voter_start(struct soekris_voter *voter, unsigned int cpu);
bool soekris_wants_sample(const struct soekris_voter *voter, unsigned int cpu);
struct soekris_next soekris_decide(struct soekris_policy *sp, struct soekris_voter *voter,
				   ktime_t now, bool traffic, struct soekris_outlook outlook);

/* glimpse.c */
void soekris_glimpse(const struct soekris_policy *sp, struct soekris_glimpse *now);
bool soekris_ran_since(unsigned int cpu, const struct soekris_glimpse *then);
u32 soekris_softirqs(unsigned int cpu);

/* resync.c */
void soekris_resync_if_due(struct soekris_policy *sp);

/* policy.c */
extern struct mutex soekris_mutex;
extern struct list_head soekris_policies;
extern struct soekris_tunables soekris_tunables;
extern struct workqueue_struct *soekris_chores;
struct soekris_policy *soekris_policy_of(unsigned int cpu);
void soekris_refresh(struct soekris_policy *sp, u32 min_khz, u32 max_khz, enum soekris_cause cause);

/* board.c */
extern const struct soekris_board *soekris_this_board;
void soekris_board_find(void);
bool soekris_board_add_skips(struct cpufreq_frequency_table *table, struct soekris_skips *skips);

/* switch.c */
int soekris_switch_init(struct soekris_policy *sp);
void soekris_switch_exit(struct soekris_policy *sp);
void soekris_switch_start(struct soekris_policy *sp);
void soekris_switch_stop(struct soekris_policy *sp);
void soekris_switch_vote(struct soekris_policy *sp, u32 khz, struct soekris_reason reason);
bool soekris_switch_credit_due(struct soekris_policy *sp);
void soekris_switch_credit(struct soekris_policy *sp, struct soekris_reason reason);
void soekris_switch_set_usable(struct soekris_policy *sp, struct soekris_usable *usable,
			       enum soekris_cause cause);
void soekris_switch_now(struct soekris_policy *sp);
void soekris_switch_soon(struct soekris_policy *sp);
u32 soekris_switch_settled(struct soekris_policy *sp, unsigned int *writes);
void soekris_switch_resync(struct soekris_policy *sp);

/* worker.c */
int soekris_worker_init(struct soekris_policy *sp);
void soekris_worker_exit(struct soekris_policy *sp);
void soekris_worker_confine(struct soekris_policy *sp);
void soekris_worker_note(unsigned int cpu, enum soekris_welcome welcome);
void soekris_worker_aim(struct soekris_policy *sp);

/* record.c */
void soekris_record_init(struct dentry *dir);
struct soekris_verdict soekris_recorded_step(struct soekris_voter *voter,
					     struct soekris_budget *budget,
					     const struct soekris_setting *set,
					     const struct soekris_sample *sample);

/* log.c */
void soekris_log_init(struct dentry *dir);
void soekris_log(struct cpufreq_policy *policy, const struct soekris_reason *reason, u32 from_khz,
		 u32 to_khz, u32 took_us);
const char *soekris_cause_name(enum soekris_cause cause);

#endif /* _GOV_SOEKRIS_H */
