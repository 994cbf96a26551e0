/* SPDX-License-Identifier: GPL-2.0-only */
/* Every use of what the kernel does not offer as an interface: why, and which test guards it. */
#ifndef _SOEKRIS_INTERNALS_H
#define _SOEKRIS_INTERNALS_H

#include <linux/cpufreq.h>
#include <linux/kthread.h>
#include <linux/netdevice.h>
#include <linux/pid_namespace.h>

#include "compat.h"

/*
 * Say where a thread next wakes, as the workqueues do. Changing its mask would sleep.
 * Test: an_idle_cpu_is_asked_before_a_busy_one.
 */
static inline void soekris_wake_on(struct task_struct *task, unsigned int cpu)
{
#ifdef CONFIG_SMP
	WRITE_ONCE(task->wake_cpu, cpu);
#endif
}

/*
 * The CPUs that no cpuset partition has taken. A new thread ignores partitions, but kthreadd,
 * which is PID 2 and never exits, follows them. Test: the_worker_stays_off_an_isolated_partition.
 */
static inline const struct cpumask *soekris_shared_cpus(void)
{
	struct task_struct *kthreadd;

	rcu_read_lock();
	kthreadd = pid_task(find_pid_ns(2, &init_pid_ns), PIDTYPE_PID);
	rcu_read_unlock();
	return &kthreadd->cpus_mask;
}

/* All that is offered is to wait for it. Test: a_cap_applies_beside_a_fifo_99_hog_on_one_cpu. */
static inline bool soekris_has_work(struct kthread_worker *worker)
{
	return READ_ONCE(worker->current_work) || !list_empty(&worker->work_list);
}

/*
 * How often a task has given way. For the idle task, that tells of work between two samples,
 * which idle time cannot; see core/load.c. Test: two_tasks_that_take_turns_raise_both_policies.
 */
static inline u32 soekris_exits(struct task_struct *task)
{
	return task ? READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw) : 0;
}

/*
 * Some drivers' fast switch takes the index that the core last resolved, and not its argument.
 * The core passes over inefficient entries, and may land on a skipped one.
 * Test: a_driver_that_switches_by_the_resolved_index_is_governed.
 */
static inline void soekris_resolve_exactly(struct cpufreq_policy *policy, u32 khz)
{
	int index = policy->freq_table ? cpufreq_frequency_table_get_index(policy, khz) : -ENOENT;

	if (index >= 0) {
		policy->cached_resolved_idx = index;
		policy->cached_target_freq = khz;
	}
}

/*
 * Have the core work out the limits again, and call ->limits(). cpufreq_update_policy() would
 * sleep. Test: a_cap_holds_when_boost_is_toggled_under_it.
 */
static inline void soekris_update_limits(struct cpufreq_policy *policy, struct workqueue_struct *wq)
{
	queue_work(wq, &policy->update);
}

/*
 * cpufreq_global_kobject, which is not exported, and is never freed.
 * Test: every one that sets a tunable.
 */
static inline struct kobject *soekris_cpufreq_dir(struct cpufreq_policy *policy)
{
	return policy->kobj.parent;
}

/*
 * The request that scaling_min_freq or scaling_max_freq has made. The kernel shows only the
 * result of all requests. Test: another_drivers_cap_is_not_the_request_and_has_no_writer.
 */
static inline s32 soekris_requested_khz(struct cpufreq_policy *policy, bool max)
{
	struct freq_qos_request *request = max ? soekris_request(policy->max_freq_req) :
						 soekris_request(policy->min_freq_req);

	return READ_ONCE(request->pnode.prio);
}

/*
 * A new policy can be found before it has those, and its removal is announced only if it has.
 * Test: the_files_come_and_go_with_the_driver_and_the_module.
 */
static inline bool soekris_has_requests(struct cpufreq_policy *policy)
{
	struct freq_qos_request *last = soekris_request(policy->max_freq_req);

	return last && freq_qos_request_active(last);
}

/*
 * A notifier is not told whose request has changed. The core holds the policy's lock for a write
 * to its files, and other drivers do not. Test: a_hidden_write_is_not_blamed_on_who_lifts_the_cap.
 */
static inline bool soekris_in_sysfs_write(struct cpufreq_policy *policy)
{
	return !(current->flags & PF_KTHREAD) && rwsem_is_locked(&policy->rwsem);
}

/*
 * Only a packet's last receiver gets the only reference to it; the device may have other taps.
 * Test: unknown_protocols_are_counted_as_under_performance.
 */
static inline bool soekris_sole_receiver(struct sk_buff *skb, struct packet_type *tap)
{
	return !skb_shared(skb) && READ_ONCE(tap->list.next) == READ_ONCE(tap->list.prev);
}

#endif /* _SOEKRIS_INTERNALS_H */
