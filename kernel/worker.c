// SPDX-License-Identifier: GPL-2.0-only
/*
 * The thread that calls a driver that sleeps, and where it runs.
 *
 * In mid-switch it holds locks that every other switch and every cap need, so no
 * task may keep it waiting: it has the highest priority that the kernel offers.
 * No thread preempts a softirq, though, and one round of packets can take many
 * milliseconds at a low clock. So it is woken on whichever CPU will run it soonest.
 */

#include <linux/slab.h>
#include <linux/smp.h>

#include "../gov_soekris.h"

/* As each CPU's last sample found it. A CPU that is not sampled counts as idle. */
static DEFINE_PER_CPU(enum soekris_welcome, soekris_welcomes);

static bool soekris_isolated(unsigned int cpu)
{
	return !housekeeping_cpu(cpu, HK_TYPE_DOMAIN) || !housekeeping_cpu(cpu, HK_TYPE_TICK);
}

static bool soekris_may_run_on(const struct cpufreq_policy *policy, unsigned int cpu)
{
	return cpumask_test_cpu(cpu, policy->related_cpus) ||
	       (policy->dvfs_possible_from_any_cpu && !soekris_isolated(cpu));
}

static enum soekris_welcome soekris_welcome_of(unsigned int cpu)
{
	return soekris_isolated(cpu) ? SOEKRIS_CPU_ISOLATED :
				       READ_ONCE(per_cpu(soekris_welcomes, cpu));
}

void soekris_worker_note(unsigned int cpu, enum soekris_welcome welcome)
{
	WRITE_ONCE(per_cpu(soekris_welcomes, cpu), welcome);
}

/* This CPU if it will do, which wakes no other; or else the first of the best. */
static unsigned int __maybe_unused soekris_best_cpu(const struct cpufreq_policy *policy)
{
	enum soekris_welcome best = SOEKRIS_CPU_ISOLATED;
	unsigned int cpu, choice = smp_processor_id();

	if (soekris_welcome_of(choice) <= SOEKRIS_CPU_IN_TASK)
		return choice;

	for_each_cpu(cpu, cpu_active_mask) {
		if (soekris_may_run_on(policy, cpu) && soekris_welcome_of(cpu) < best) {
			best = soekris_welcome_of(cpu);
			choice = cpu;
		}
	}
	return choice;
}

/* Say where the worker next wakes. The scheduler takes the hint, as from the workqueues. */
void soekris_worker_aim(struct soekris_policy *sp)
{
#ifdef CONFIG_SMP
	WRITE_ONCE(sp->worker->task->wake_cpu, soekris_best_cpu(sp->policy));
#endif
}

/* The mask never changes, but newer kernels reset a thread's own at hotplug. */
void soekris_worker_confine(struct soekris_policy *sp)
{
	cpumask_var_t mask;
	unsigned int cpu;

	if (!sp->worker)
		return;

	if (!zalloc_cpumask_var(&mask, GFP_KERNEL)) {
		set_cpus_allowed_ptr(sp->worker->task, sp->policy->related_cpus);
		return;
	}

	for_each_possible_cpu(cpu)
		if (soekris_may_run_on(sp->policy, cpu))
			cpumask_set_cpu(cpu, mask);
	set_cpus_allowed_ptr(sp->worker->task, mask);
	free_cpumask_var(mask);
}

/*
 * Only a kernel with schedutil has deadline tasks without a budget. Any other would be
 * throttled in mid-switch, and take bandwidth from the owner's.
 */
static const struct sched_attr soekris_worker_attr = {
	.size = sizeof(struct sched_attr),
#ifdef CONFIG_CPU_FREQ_GOV_SCHEDUTIL
	.sched_policy = SCHED_DEADLINE,
	.sched_flags = SOEKRIS_SCHED_FLAG_SUGOV,
	/* The earliest deadline runs first. */
	.sched_runtime = 10 * NSEC_PER_USEC,
	.sched_deadline = 100 * NSEC_PER_USEC,
	.sched_period = 100 * NSEC_PER_USEC,
#else
	.sched_policy = SCHED_FIFO,
	.sched_priority = MAX_RT_PRIO - 1,
#endif
};

int soekris_worker_init(struct soekris_policy *sp)
{
	struct kthread_worker *worker;

	worker = kthread_create_worker(0, "soekris:%u", cpumask_first(sp->policy->related_cpus));
	if (IS_ERR(worker))
		return PTR_ERR(worker);

	sched_set_fifo(worker->task);
	wake_up_process(worker->task);
	/* A new thread resets its own affinity. Let it, before we set ours. */
	kthread_flush_worker(worker);
	sp->worker = worker;
	/* As a deadline task it would give back bandwidth that it never took, if it had to move. */
	soekris_worker_confine(sp);

	/* Should this fail it stays at FIFO 50, and moves aside for a higher priority. */
	sched_setattr_nocheck(worker->task, &soekris_worker_attr);
	return 0;
}

void soekris_worker_exit(struct soekris_policy *sp)
{
	if (sp->worker)
		kthread_destroy_worker(sp->worker);
}
