// SPDX-License-Identifier: GPL-2.0-only
/*
 * The thread that calls a driver that sleeps, and where it runs.
 *
 * In mid-switch it holds locks that every other switch and every cap need, so it has the
 * highest real-time priority. No thread preempts a softirq, though, and one round of packets
 * can take many milliseconds at a low clock. So it is woken on the CPU that will run it soonest.
 */

#include <linux/sched/isolation.h>
#include <linux/sched/rt.h>
#include <uapi/linux/sched/types.h>

#include "../gov_soekris.h"

/* How soon the worker would get to run on a CPU, the soonest first. */
enum soekris_rank {
	SOEKRIS_CPU_IDLE,
	SOEKRIS_CPU_IN_TASK,
	SOEKRIS_CPU_IN_RT_TASK,
	SOEKRIS_CPU_IN_FAST_SOFTIRQ,
	SOEKRIS_CPU_IN_SLOW_SOFTIRQ,
	SOEKRIS_CPU_BLOCKED,
	SOEKRIS_CPU_ISOLATED,
};

/* As each CPU's last sample found it. A CPU that is not sampled counts as idle. */
static DEFINE_PER_CPU(enum soekris_rank, soekris_ranks);

static bool soekris_in_worker_of(const struct soekris_policy *sp)
{
	return sp->worker && current == sp->worker->task;
}

/* Whether the timer has interrupted a worker. Another policy's may have come here to switch. */
bool soekris_in_worker(const struct soekris_policy *sp)
{
	unsigned int cpu;

	if (current->flags & PF_KTHREAD && current->prio == READ_ONCE(sp->worker_prio))
		for_each_online_cpu(cpu)
			if (soekris_voter_of(cpu) &&
			    soekris_in_worker_of(per_cpu(soekris_policy_of, cpu)))
				return true;
	return soekris_in_worker_of(sp);
}

/* From this CPU's timer interrupt. */
void soekris_worker_rank(const struct soekris_policy *sp)
{
	enum soekris_rank rank = is_idle_task(current) ? SOEKRIS_CPU_IDLE : SOEKRIS_CPU_IN_TASK;

	/* The kernel's own threads do not keep it waiting for long. */
	if (current->prio <= READ_ONCE(sp->worker_prio) && !(current->flags & PF_KTHREAD))
		rank = SOEKRIS_CPU_BLOCKED;
	else if (softirq_count()) /* also threaded NAPI, which is not preempted either */
		rank = READ_ONCE(sp->policy->cur) >= READ_ONCE(sp->top_khz) ?
			       SOEKRIS_CPU_IN_FAST_SOFTIRQ :
			       SOEKRIS_CPU_IN_SLOW_SOFTIRQ;
	else if (rt_prio(current->prio))
		rank = SOEKRIS_CPU_IN_RT_TASK;
	this_cpu_write(soekris_ranks, rank);
}

/* Whether a CPU is among those @allowed, and was not isolated at boot. */
bool soekris_may_disturb(unsigned int cpu, const struct cpumask *allowed)
{
	return cpumask_test_cpu(cpu, allowed) && housekeeping_cpu(cpu, HK_TYPE_DOMAIN) &&
	       housekeeping_cpu(cpu, HK_TYPE_TICK);
}

static enum soekris_rank soekris_rank_of(unsigned int cpu, const struct soekris_policy *sp)
{
	if (!soekris_may_disturb(cpu, sp->worker->task->cpus_ptr))
		return SOEKRIS_CPU_ISOLATED;
	return READ_ONCE(per_cpu(soekris_ranks, cpu));
}

/* Choose this CPU if it will do, which wakes no other; or else the best. Return its rank. */
static enum soekris_rank soekris_choose(const struct soekris_policy *sp)
{
	unsigned int cpu, best = smp_processor_id();
	enum soekris_rank rank;

	rcu_read_lock();
	if (soekris_rank_of(best, sp) > SOEKRIS_CPU_IN_TASK)
		for_each_cpu(cpu, cpu_active_mask)
			if (soekris_rank_of(cpu, sp) < soekris_rank_of(best, sp))
				best = cpu;
	rank = soekris_rank_of(best, sp);
	rcu_read_unlock();
	soekris_wake_on(sp->worker->task, best);
	return rank;
}

/* Whether the sampled task would keep the worker waiting, with no other CPU to turn to. */
bool soekris_worker_blocked(const struct soekris_policy *sp)
{
	return this_cpu_read(soekris_ranks) == SOEKRIS_CPU_BLOCKED &&
	       soekris_choose(sp) >= SOEKRIS_CPU_BLOCKED;
}

/* With interrupts off, when it has work or is about to. */
void soekris_worker_place(struct soekris_policy *sp)
{
	if (soekris_choose(sp) >= SOEKRIS_CPU_BLOCKED)
		queue_work(soekris_wq, &sp->rescue);
}

static void soekris_promote(struct soekris_policy *sp)
{
	struct sched_attr attr = { .sched_policy = SCHED_FIFO, .sched_priority = MAX_RT_PRIO - 1 };

	sched_setattr_nocheck(sp->worker->task, &attr);
	WRITE_ONCE(sp->worker_prio, sp->worker->task->normal_prio);
}

/*
 * No CPU will run the worker. The scheduler keeps some time for normal tasks even so, and a
 * cap is applied in that time. Let the worker share it, or the cap would wait for its locks.
 */
static void soekris_rescue(struct work_struct *work)
{
	struct soekris_policy *sp = container_of(work, struct soekris_policy, rescue);

	if (!soekris_has_work(sp->worker))
		return;

	sched_set_normal(sp->worker->task, MIN_NICE);
	kthread_flush_work(&sp->work);
	soekris_promote(sp);
}

int soekris_worker_init(struct soekris_policy *sp)
{
	struct kthread_worker *worker;

	worker = kthread_create_worker(0, "soekris:%u", cpumask_first(sp->policy->related_cpus));
	if (IS_ERR(worker))
		return PTR_ERR(worker);

	wake_up_process(worker->task);
	/* A new thread resets its own mask. Let it, before we set ours. */
	kthread_flush_worker(worker);
	INIT_WORK(&sp->rescue, soekris_rescue);
	sp->worker = worker;
	return 0;
}

void soekris_worker_start(struct soekris_policy *sp)
{
	if (sp->worker) {
		set_cpus_allowed_ptr(sp->worker->task, soekris_shared_cpus());
		soekris_promote(sp);
	}
}

/* Nothing samples the policy or queues its work any more, so nothing would rescue it. */
void soekris_worker_stop(struct soekris_policy *sp)
{
	int cpu;

	for_each_cpu(cpu, sp->policy->cpus)
		WRITE_ONCE(per_cpu(soekris_ranks, cpu), SOEKRIS_CPU_IDLE);
	if (sp->worker) {
		cancel_work_sync(&sp->rescue);
		sched_set_normal(sp->worker->task, MIN_NICE);
		kthread_cancel_work_sync(&sp->work);
	}
}
