// SPDX-License-Identifier: GPL-2.0-only
/*
 * soekris: a cpufreq governor for routers and small boxes.
 *
 * This file is its lifecycle. kernel/ holds all else that touches the kernel, and
 * core/ the pure parts. Data flows one way: sample -> rule -> usable frequency -> driver.
 */

#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "gov_soekris.h"

DEFINE_MUTEX(soekris_mutex); /* see gov_soekris.h */
struct workqueue_struct *soekris_wq;
static struct dentry *soekris_debugfs;
static atomic_t soekris_started;

/* The packet taps and the watchdog serve all policies, for as long as there is one. */
static void soekris_follow_policies(struct work_struct *work)
{
	bool wanted = atomic_read(&soekris_started);

	soekris_watchdog_run(wanted);
	soekris_packets_watch(wanted);
}

static DECLARE_WORK(soekris_follow_work, soekris_follow_policies);

/* Also undoes an init that has failed halfway. */
static void soekris_free(struct cpufreq_policy *policy)
{
	struct soekris_policy *sp = policy->governor_data;

	/* The release may come late, but is the kernel's code and not ours. */
	kobject_del(sp->kobj);
	kobject_put(sp->kobj);
	if (sp->worker)
		kthread_destroy_worker(sp->worker);
	cpufreq_disable_fast_switch(policy);
	policy->governor_data = NULL;
	kfree(sp->distrust.backoffs);
	kfree(sp);
}

static int soekris_init(struct cpufreq_policy *policy)
{
	unsigned int room = soekris_usable_room(policy->freq_table);
	struct soekris_policy *sp = kzalloc(struct_size(sp, entries, 3 * room), GFP_KERNEL);
	int ret;

	if (!sp)
		return -ENOMEM;

	sp->policy = policy;
	soekris_tally_init(&sp->tally);
	policy->governor_data = sp;
	ret = soekris_tunables_publish(policy, policy->freq_table);
	ret = ret ?: soekris_switch_init(sp, room);
	ret = ret ?: soekris_sysfs_init(sp);
	if (ret)
		soekris_free(policy);
	else
		soekris_writers_note(policy, false);
	return ret;
}

static void soekris_exit(struct cpufreq_policy *policy)
{
	/* Hotplug and a driver's unload come here too, when the policy has no CPU left. */
	if (!policy_is_inactive(policy))
		soekris_writers_note(policy, true);
	soekris_free(policy);
}

/* Also called at resume and hotplug. The core calls ->limits() next, which switches. */
static int soekris_start(struct cpufreq_policy *policy)
{
	bool fragile = soekris_this_board && soekris_this_board->fragile_source;
	struct soekris_policy *sp = policy->governor_data;

	soekris_pace_start(&sp->pace, fragile, policy->transition_delay_us, soekris_now_us());
	soekris_switch_start(sp);

	mutex_lock(&soekris_mutex);
	sp->resync_shift = 0;
	sp->checked_at = jiffies;
	soekris_read_voltages(policy, sp->usable.table_uv);
	soekris_switch_refresh(sp, SOEKRIS_FOR_START);
	soekris_watchdog_reset(sp);
	soekris_sampler_start(sp);
	mutex_unlock(&soekris_mutex);

	atomic_inc(&soekris_started);
	queue_work(soekris_wq, &soekris_follow_work);
	return 0;
}

static void soekris_stop(struct cpufreq_policy *policy)
{
	struct soekris_policy *sp = policy->governor_data;

	/* Some kernels do not restart a governor whose driver failed to resume. */
	if (!sp->running)
		return;

	mutex_lock(&soekris_mutex);
	soekris_sampler_stop(sp);
	mutex_unlock(&soekris_mutex);

	soekris_switch_stop(sp);
	atomic_dec(&soekris_started);
	queue_work(soekris_wq, &soekris_follow_work);
}

static void soekris_limits(struct cpufreq_policy *policy)
{
	struct soekris_policy *sp = policy->governor_data;

	mutex_lock(&soekris_mutex);
	soekris_switch_refresh(sp, SOEKRIS_FOR_LIMITS);
	mutex_unlock(&soekris_mutex);

	soekris_switch_now(sp);
}

static struct cpufreq_governor soekris_governor = {
	.name = "soekris",
	.owner = THIS_MODULE,
	.flags = CPUFREQ_GOV_DYNAMIC_SWITCHING,
	.init = soekris_init,
	.exit = soekris_exit,
	.start = soekris_start,
	.stop = soekris_stop,
	.limits = soekris_limits,
};

#ifdef CONFIG_CPU_FREQ_DEFAULT_GOV_SOEKRIS
struct cpufreq_governor *cpufreq_default_governor(void)
{
	return &soekris_governor;
}
#endif

static void soekris_clean_up(void)
{
	debugfs_remove_recursive(soekris_debugfs);
	soekris_writers_exit();
	soekris_tunables_exit();
	destroy_workqueue(soekris_wq);
}

static int __init soekris_module_init(void)
{
	struct cpufreq_policy *policy = NULL;
	int cpu, ret = 0;

	soekris_wq = alloc_workqueue("cpufreq_gov_wq", WQ_UNBOUND | WQ_FREEZABLE, 0);
	if (!soekris_wq)
		return -ENOMEM;

	soekris_board_find();

	/* If there is a driver, let the tunables be set before the first switch. */
	for_each_online_cpu(cpu) {
		policy = cpufreq_cpu_get(cpu);
		if (policy) {
			ret = soekris_tunables_publish(policy, NULL);
			cpufreq_cpu_put(policy);
			break;
		}
	}

	ret = ret ?: soekris_writers_init();
	ret = ret ?: cpufreq_register_governor(&soekris_governor);
	if (ret) {
		soekris_clean_up();
		return ret;
	}

	soekris_debugfs = debugfs_create_dir("soekris", NULL);
	soekris_log_publish(soekris_debugfs);
	soekris_tally_publish(soekris_debugfs);
	debugfs_create_file("samples", 0444, soekris_debugfs, NULL, &soekris_samples_fops);
	return 0;
}

/* Built in: after debugfs, and before any driver. */
postcore_initcall(soekris_module_init);

static void __exit soekris_module_exit(void)
{
	cpufreq_unregister_governor(&soekris_governor);
	soekris_clean_up();
}
module_exit(soekris_module_exit);

MODULE_DESCRIPTION("cpufreq governor for routers and small boxes");
MODULE_AUTHOR("The soekris developers");
MODULE_LICENSE("GPL");
MODULE_ALIAS("gov_soekris");
#ifdef SOEKRIS_VERSION
MODULE_VERSION(SOEKRIS_VERSION);
#endif
