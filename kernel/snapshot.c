// SPDX-License-Identifier: GPL-2.0-only
/* What a CPU is doing, as the kernel shows it to a timer interrupt. */

#include <linux/interrupt.h>
#include <linux/kernel_stat.h>
#include <linux/tick.h>

#include "../gov_soekris.h"

/* Each CPU's idle task, once a snapshot has met it. */
static DEFINE_PER_CPU(struct task_struct *, soekris_idle_task);

/* The scheduler's and RCU's are left out, as idling itself raises them. */
u32 soekris_softirqs(unsigned int cpu)
{
	u32 nr, sum = 0;

	for (nr = 0; nr < NR_SOFTIRQS; nr++)
		if (nr != SCHED_SOFTIRQ && nr != RCU_SOFTIRQ)
			sum += kstat_softirqs_cpu(nr, cpu);
	return sum;
}

static enum soekris_context soekris_context(const struct soekris_policy *sp)
{
	if (is_idle_task(current))
		return in_serving_softirq() ? SOEKRIS_IDLE_SOFTIRQ : SOEKRIS_IDLE;
	if (softirq_count() && (current->flags & (PF_KTHREAD | PF_WQ_WORKER)) == PF_KTHREAD)
		return SOEKRIS_THREAD_SOFTIRQ;
	if (in_serving_softirq())
		return SOEKRIS_TASK_SOFTIRQ;
	if (soekris_in_worker(sp))
		return SOEKRIS_OWN_WORKER;
	if (READ_ONCE(soekris_tunables.ignore_nice_load) && task_nice(current) > 0)
		return SOEKRIS_IGNORED_TASK;
	return SOEKRIS_TASK;
}

static u64 soekris_iowait_us(unsigned int cpu)
{
	u64 us = get_cpu_iowait_time_us(cpu, NULL);

	/* Where the tick never stops, only the tick counts it. */
	if (us == U64_MAX)
		return div_u64(kcpustat_cpu(cpu).cpustat[CPUTIME_IOWAIT], NSEC_PER_USEC);
	return us;
}

/* From this CPU's timer interrupt. */
void soekris_snapshot(const struct soekris_policy *sp, struct soekris_snapshot *now)
{
	unsigned int cpu = smp_processor_id();

	/* Not is_idle_task(): that is also true of idle injectors, which can exit. */
	if (!current->pid)
		this_cpu_write(soekris_idle_task, current);

	now->context = soekris_context(sp);
	now->task = current->pid;
	now->task_exits = soekris_exits(current);
	now->idle_exits = soekris_exits(__this_cpu_read(soekris_idle_task));
	now->softirqs = soekris_softirqs(cpu);
	now->iowait_us = READ_ONCE(soekris_tunables.io_is_busy) ? soekris_iowait_us(cpu) : 0;

	if (now->context != SOEKRIS_OWN_WORKER)
		soekris_worker_rank(sp);
}

/* Whether another CPU has had a task to run since it was last looked at, or may have. */
bool soekris_ran_since(unsigned int cpu, const struct soekris_snapshot *then)
{
	struct task_struct *idle = READ_ONCE(per_cpu(soekris_idle_task, cpu));

	return !idle || READ_ONCE(then->context) != SOEKRIS_IDLE ||
	       soekris_exits(idle) != READ_ONCE(then->idle_exits) || test_tsk_need_resched(idle);
}
