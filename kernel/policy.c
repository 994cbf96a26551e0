// SPDX-License-Identifier: GPL-2.0-only
/* What all policies share. */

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
