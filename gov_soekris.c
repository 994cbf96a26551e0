// SPDX-License-Identifier: GPL-2.0-only
/*
 * soekris: a cpufreq governor for routers and small boxes.
 *
 * This file is its lifecycle. Data flows one way through the others:
 * sampler -> load -> rule -> freq -> switch -> the driver.
 */

#include <linux/module.h>
#include <linux/slab.h>

#include "gov_soekris.h"

/* Guards the tunables, and the list of started policies. */
DEFINE_MUTEX(soekris_mutex);
LIST_HEAD(soekris_policies);

/* Return the started policy that @cpu belongs to, or NULL. */
struct soekris_policy *soekris_policy_of(unsigned int cpu)
{
	struct soekris_policy *sp;

	lockdep_assert_held(&soekris_mutex);

	list_for_each_entry(sp, &soekris_policies, node)
		if (cpumask_test_cpu(cpu, sp->policy->cpus))
			return sp;
	return NULL;
}

/* Derive anew all that depends on the limits or the tunables. */
void soekris_refresh(struct soekris_policy *sp, u32 min_khz, u32 max_khz)
{
	struct cpufreq_policy *policy = sp->policy;
	struct soekris_usable usable = {
		.min_khz = min_khz,
		.max_khz = max_khz,
		.khz = sp->spare_khz,
	};
	u32 period_us = soekris_tunables.sampling_rate;

	lockdep_assert_held(&soekris_mutex);

	if (!period_us)
		period_us = soekris_period_us(policy->cpuinfo.transition_latency,
					      policy->transition_delay_us);
	/* Without high-resolution timers, nothing is finer than the tick. */
	WRITE_ONCE(sp->period_us, max_t(u32, period_us, hrtimer_resolution / NSEC_PER_USEC));

	soekris_usable_fill(&usable, policy->freq_table, &soekris_tunables.skips);
	soekris_switch_set_usable(sp, &usable);
	sp->spare_khz = usable.khz;
}

static int soekris_init(struct cpufreq_policy *policy)
{
	unsigned int room = soekris_usable_room(policy->freq_table);
	struct soekris_policy *sp;
	int ret;

	ret = soekris_tunables_publish(policy);
	if (ret)
		return ret;

	sp = kzalloc(struct_size(sp, khz, 2 * room), GFP_KERNEL);
	if (!sp)
		return -ENOMEM;

	sp->policy = policy;
	sp->usable.khz = sp->khz;
	sp->spare_khz = sp->khz + room;
	policy->governor_data = sp;

	ret = soekris_switch_init(sp);
	if (ret)
		goto free;

	ret = soekris_sysfs_init(sp);
	if (ret)
		goto exit_switch;

	return 0;

exit_switch:
	soekris_switch_exit(sp);
free:
	policy->governor_data = NULL;
	kfree(sp);
	return ret;
}

static void soekris_exit(struct cpufreq_policy *policy)
{
	struct soekris_policy *sp = policy->governor_data;

	soekris_sysfs_exit(sp);
	soekris_switch_exit(sp);
	policy->governor_data = NULL;
	kfree(sp);
}

/* Also called at resume and hotplug. The core calls ->limits() next, which switches. */
static int soekris_start(struct cpufreq_policy *policy)
{
	struct soekris_policy *sp = policy->governor_data;

	soekris_switch_start(sp);

	mutex_lock(&soekris_mutex);
	sp->resync_shift = 0;
	sp->checked_at = jiffies;
	soekris_refresh(sp, policy->min, policy->max);
	list_add(&sp->node, &soekris_policies);
	soekris_sampler_start(sp);
	mutex_unlock(&soekris_mutex);
	return 0;
}

static void soekris_stop(struct cpufreq_policy *policy)
{
	struct soekris_policy *sp = policy->governor_data;

	/* Some kernels do not restart a governor whose driver failed to resume. */
	if (!sp->running)
		return;

	mutex_lock(&soekris_mutex);
	list_del(&sp->node);
	soekris_sampler_stop(sp);
	mutex_unlock(&soekris_mutex);

	soekris_switch_stop(sp);
}

static void soekris_limits(struct cpufreq_policy *policy)
{
	struct soekris_policy *sp = policy->governor_data;

	mutex_lock(&soekris_mutex);
	soekris_refresh(sp, policy->min, policy->max);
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

static int __init soekris_module_init(void)
{
	struct cpufreq_policy *policy = NULL;
	int cpu, ret = 0;

	/* If there is a driver, let the tunables be set before the first switch. */
	for_each_online_cpu(cpu) {
		policy = cpufreq_cpu_get(cpu);
		if (policy) {
			ret = soekris_tunables_publish(policy);
			cpufreq_cpu_put(policy);
			break;
		}
	}

	if (!ret)
		ret = cpufreq_register_governor(&soekris_governor);
	if (ret)
		soekris_tunables_exit();
	return ret;
}
core_initcall(soekris_module_init);

static void __exit soekris_module_exit(void)
{
	cpufreq_unregister_governor(&soekris_governor);
	soekris_resync_exit();
	soekris_tunables_exit();
}
module_exit(soekris_module_exit);

MODULE_DESCRIPTION("cpufreq governor for routers and small boxes");
MODULE_AUTHOR("The soekris developers");
MODULE_LICENSE("GPL");
MODULE_ALIAS("gov_soekris");
#ifdef SOEKRIS_VERSION
MODULE_VERSION(SOEKRIS_VERSION);
#endif
