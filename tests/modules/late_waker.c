// SPDX-License-Identifier: GPL-2.0-only
/*
 * Wakes a real-time thread at the worst moment: when a CPU's sampler has chosen to park, and
 * has yet to do so. The governor's tracepoint is there. The thread then works for 50 ms.
 */

#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/tracepoint.h>

static uint cpu = 1;
module_param(cpu, uint, 0444);
MODULE_PARM_DESC(cpu, "where the thread runs");

static bool armed;
module_param(armed, bool, 0644);
MODULE_PARM_DESC(armed, "wake it once, when the sampler next parks with a vote for the floor");

static u64 woke_us;
module_param(woke_us, ullong, 0444);
MODULE_PARM_DESC(woke_us, "when that was");

static struct tracepoint *decision;
static struct task_struct *thread;

static int work(void *unused)
{
	for (;;) {
		set_current_state(TASK_IDLE);
		if (kthread_should_stop())
			break;
		schedule();
		while (ktime_to_us(ktime_get()) < woke_us + 50000)
			cpu_relax();
	}
	__set_current_state(TASK_RUNNING);
	return 0;
}

static void decided(void *data, const void *sample, bool traffic, u32 clock_khz, u32 vote_khz,
		    u32 debt_us, u32 next, const char *cause)
{
	if (!armed || next || vote_khz || smp_processor_id() != cpu)
		return;

	armed = false;
	woke_us = ktime_to_us(ktime_get());
	wake_up_process(thread);
}

static int find_decision(struct notifier_block *block, unsigned long event, void *data)
{
	struct module *mod = ((struct tp_module *)data)->mod;

	if (!strcmp(mod->name, "cpufreq_soekris"))
		decision = tracepoint_ptr_deref(mod->tracepoints_ptrs);
	return NOTIFY_OK;
}

static int __init late_waker_init(void)
{
	static struct notifier_block finder = { .notifier_call = find_decision };

	/* It is told of the modules that are already there. */
	register_tracepoint_module_notifier(&finder);
	unregister_tracepoint_module_notifier(&finder);
	if (!decision)
		return -ENODEV;

	thread = kthread_create(work, NULL, "late_waker");
	if (IS_ERR(thread))
		return PTR_ERR(thread);

	kthread_bind(thread, cpu);
	sched_set_fifo_low(thread);
	wake_up_process(thread);
	WARN_ON(tracepoint_probe_register(decision, decided, NULL));
	return 0;
}
module_init(late_waker_init);

static void __exit late_waker_exit(void)
{
	tracepoint_probe_unregister(decision, decided, NULL);
	synchronize_rcu();
	kthread_stop(thread);
}
module_exit(late_waker_exit);

MODULE_DESCRIPTION("Wakes a thread just as the governor's sampler parks");
MODULE_LICENSE("GPL");
