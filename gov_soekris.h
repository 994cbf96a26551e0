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

#include "core/boards.h"
#include "core/distrust.h"
#include "core/look.h"
#include "core/pace.h"
#include "kernel/internals.h"

/* As the ABI describes them. Written under soekris_mutex; the numbers are read without it. */
struct soekris_tunables {
	u32 max_slowdown;
	u32 sampling_rate;
	u32 up_threshold;
	u32 sampling_down_factor;
	u32 io_is_busy;
	u32 ignore_nice_load;
	u32 resync_interval_ms;
	struct soekris_skips skips;
	bool skips_given; /* they are the owner's, and not the board's */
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

/* What led to a switch. */
struct soekris_reason {
	enum soekris_cause cause;
	unsigned int cpu; /* the CPU that voted for it, or else the policy's own */
	pid_t pid; /* the task, for SOEKRIS_FOR_TASK; or else 0 */
	char comm[TASK_COMM_LEN];
};

/* The last minute, in slices of about two seconds. */
#define SOEKRIS_SLICES 30
#define SOEKRIS_TALLIED_LOADS 12

/* A stopwatch that shows for how much of the last minute it has run. */
struct soekris_count {
	struct soekris_reason reason; /* what it counts */
	unsigned int users; /* it runs while this is not 0 */
	s64 until_us; /* @us is up to date until then */
	u32 us[SOEKRIS_SLICES];
};

/* A policy's time at its top clock, and what that was for. */
struct soekris_tally {
	s64 began_us;
	struct soekris_count top;
	struct soekris_count limits; /* there was no lower clock to select */
	struct soekris_count loads[SOEKRIS_TALLIED_LOADS]; /* a CPU voted for the top, for each */
};

/* The governor's state for one policy. Samplers and sysfs read single words without a lock. */
struct soekris_policy {
	/* Fixed from init to exit. */
	struct cpufreq_policy *policy;
	struct kobject *kobj; /* policyN/soekris/ */
	struct kthread_worker *worker; /* the thread that switches; NULL with fast switching */
	int worker_prio; /* its real-time priority; set anew at each promotion */
	struct kthread_work work; /* a switch, on @worker */
	struct work_struct rescue; /* gets @worker past a task that it cannot preempt */
	struct hrtimer retry; /* a switch that has had to wait */

	/* Under soekris_mutex. */
	unsigned long period_us;
	unsigned int resync_shift; /* the resync interval is doubled this many times */
	unsigned long checked_at; /* when the clock last was, in jiffies; samplers write it too */

	raw_spinlock_t lock; /* guards the fields below, and serialises fast switches */
	struct soekris_usable usable; /* changing it takes soekris_mutex too */
	unsigned long floor_khz; /* the lowest frequency that a vote can select */
	u32 top_khz; /* the highest */
	u32 second_khz; /* the next below that, or 0 */
	u32 target_khz; /* the one that the votes select */
	u32 clock_khz; /* the lower of that and the last one that the driver took */
	struct soekris_reason reason; /* why the next switch is made */
	struct soekris_tally tally;
	struct soekris_distrust distrust;
	unsigned int writes; /* the number of calls to the driver */
	struct soekris_pace pace;
	bool running; /* between start and stop; no work is queued at any other time */
	bool switching; /* a caller is in the driver, or about to be */
	unsigned long jumps, falls, resyncs, failed_switches, slowest_switch_us; /* see the ABI */
	u32 entries[]; /* storage for @usable's three arrays */
};

/* One CPU's part in the rule; under no lock, as it is its timer's. */
struct soekris_voter {
	struct soekris_load load;
	struct soekris_rule rule;
	s64 sampled_us; /* when the last sample was taken */
	s64 held_until_us; /* its vote does not fall before this */
	s64 awake_until_us; /* its sampler does not park before this */
	u32 jitter; /* the state of the generator that varies the time to the next sample */
	u32 recording; /* the number of the recording that knows @rule; see record.c */
	struct soekris_reason last_task; /* the last one met, unless the CPU has long slept */
	struct soekris_count *count; /* the load for which it votes for the top, or NULL */
	s64 recount_us; /* when to ask again what that load is */
	bool traffic; /* packets have come in its run */
	bool joined; /* its last sample voted for the top for a job on other CPUs */
	u32 seen_us; /* the sum of the samples' busy time, which wraps; the watchdog reads it */
	u32 hidden_khz; /* the load that they have missed; the watchdog writes it */
};

/* Guards the next two. A CPU has a policy for as long as its sampler may run, and else NULL. */
extern struct mutex soekris_mutex;
extern struct soekris_tunables soekris_tunables;
DECLARE_PER_CPU(struct soekris_policy *, soekris_policy_of);
/* For work that takes locks under which the core calls us. Unbound, so no hog holds it up. */
extern struct workqueue_struct *soekris_wq;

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

/* writers.c */
int soekris_writers_init(void);
void soekris_writers_exit(void);
void soekris_writers_note(struct cpufreq_policy *policy, bool taken);

/* packets.c */
void soekris_packets_watch(bool wanted);

/* watchdog.c */
void soekris_watchdog_reset(struct soekris_policy *sp);
void soekris_watchdog_run(bool wanted);

/* sampler.c */
void soekris_sampler_start(struct soekris_policy *sp);
void soekris_sampler_stop(struct soekris_policy *sp);
void soekris_sampler_packet(const struct net_device *dev);
void soekris_sampler_wake(unsigned int cpu, bool probe);
struct soekris_voter *soekris_voter_of(unsigned int cpu);

/* decide.c */
void soekris_voter_start(struct soekris_voter *voter, unsigned int cpu);
bool soekris_wants_sample(const struct soekris_voter *voter, unsigned int cpu);
struct soekris_next soekris_decide(struct soekris_voter *voter, bool traffic, u32 blackout_us);

/* snapshot.c */
void soekris_snapshot(const struct soekris_policy *sp, struct soekris_snapshot *now);
bool soekris_ran_since(unsigned int cpu, const struct soekris_snapshot *then);
u32 soekris_softirqs(unsigned int cpu);

/* resync.c */
void soekris_resync_if_due(struct soekris_policy *sp);

/* board.c */
extern const struct soekris_board *soekris_this_board;
void soekris_board_find(void);
bool soekris_board_add_skips(struct cpufreq_frequency_table *table, struct soekris_skips *skips);

/* voltages.c */
void soekris_read_voltages(struct cpufreq_policy *policy, u32 *uv);

/* switch.c */
int soekris_switch_init(struct soekris_policy *sp, unsigned int room);
void soekris_switch_start(struct soekris_policy *sp);
void soekris_switch_stop(struct soekris_policy *sp);
void soekris_switch_vote(struct soekris_policy *sp, u32 khz, struct soekris_reason reason);
void soekris_switch_refresh(struct soekris_policy *sp, enum soekris_cause cause);
void soekris_switch_follow_limits(struct soekris_policy *sp);
void soekris_switch_now(struct soekris_policy *sp);
void soekris_switch_soon(struct soekris_policy *sp);
u32 soekris_switch_settled(struct soekris_policy *sp, unsigned int *writes);
void soekris_switch_resync(struct soekris_policy *sp);

/* worker.c */
bool soekris_may_disturb(unsigned int cpu, const struct cpumask *allowed);
int soekris_worker_init(struct soekris_policy *sp);
void soekris_worker_start(struct soekris_policy *sp);
void soekris_worker_stop(struct soekris_policy *sp);
bool soekris_in_worker(const struct soekris_policy *sp);
bool soekris_worker_blocked(const struct soekris_policy *sp);
void soekris_worker_rank(const struct soekris_policy *sp);
void soekris_worker_place(struct soekris_policy *sp);

/* record.c */
extern const struct file_operations soekris_samples_fops;
struct soekris_verdict soekris_recorded_step(struct soekris_voter *voter,
					     struct soekris_budget *budget,
					     const struct soekris_setting *set,
					     const struct soekris_sample *sample);

/* tally.c */
void soekris_tally_init(struct soekris_tally *tally);
void soekris_tally_publish(struct dentry *dir);
void soekris_tally_clock(struct soekris_policy *sp);
void soekris_tally_load(struct soekris_policy *sp, struct soekris_voter *voter,
			const struct soekris_reason *reason);
void soekris_tally_stop(struct soekris_policy *sp);

/* log.c */
void soekris_log_publish(struct dentry *dir);
void soekris_show_reason(struct seq_file *file, const struct soekris_reason *reason, bool pid);
void soekris_log(struct cpufreq_policy *policy, const struct soekris_reason *reason, u32 from_khz,
		 u32 to_khz, u32 took_us);
const char *soekris_cause_name(enum soekris_cause cause);

#endif /* _GOV_SOEKRIS_H */
