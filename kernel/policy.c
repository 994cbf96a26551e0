// SPDX-License-Identifier: GPL-2.0-only
/* The started policies, and what follows for each from its limits and the tunables. */

#include "../gov_soekris.h"

/* Guards the tunables, and the list of started policies. */
DEFINE_MUTEX(soekris_mutex);
LIST_HEAD(soekris_policies);

struct soekris_tunables soekris_tunables = {
	.up_threshold = 80,
	.resync_interval_ms = 1000,
};

/* For work that takes locks under which the core calls us. Unbound, so no hog holds it up. */
struct workqueue_struct *soekris_chores;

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
void soekris_refresh(struct soekris_policy *sp, u32 min_khz, u32 max_khz, enum soekris_cause cause)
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
	soekris_switch_set_usable(sp, &usable, cause);
	sp->spare_khz = usable.khz;
}
