// SPDX-License-Identifier: GPL-2.0-only
/*
 * Check that a busy policy's clock is where it was put.
 *
 * cpufreq_get() takes policy->rwsem, so ->stop() must never wait for it. Hence
 * one work item for all policies, which holds on to none while it reads.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/smp.h>

#include "../gov_soekris.h"

/* Firmware that insists is corrected ever more seldom, down to 1/64 as often. */
#define MAX_RESYNC_SHIFT 6

/* A CPU of each policy that is due. */
static struct cpumask soekris_due;

/* Return a wrong reading, or 0. Some drivers measure the clock, and one reading is noise. */
static u32 soekris_wrong_reading(unsigned int cpu, u32 wanted_khz)
{
	u32 read_khz = cpufreq_get(cpu);
	int i, drift = soekris_drift(wanted_khz, read_khz);

	for (i = 1; drift && i < SOEKRIS_DRIFT_READINGS; i++)
		if (soekris_drift(wanted_khz, cpufreq_get(cpu)) != drift)
			return 0;
	return drift ? read_khz : 0;
}

static void soekris_judge(struct soekris_policy *sp, u32 wanted_khz, u32 read_khz)
{
	if (!read_khz) {
		WRITE_ONCE(sp->resync_shift, 0);
		return;
	}

	if (!READ_ONCE(sp->resyncs))
		pr_notice_ratelimited("CPU%u reads %u kHz, not %u; setting it again\n",
				      sp->policy->cpu, read_khz, wanted_khz);
	if (sp->resync_shift < MAX_RESYNC_SHIFT)
		WRITE_ONCE(sp->resync_shift, sp->resync_shift + 1);
	soekris_switch_resync(sp);
}

static void soekris_check(unsigned int cpu)
{
	unsigned int before, after;
	struct soekris_policy *sp;
	u32 wanted_khz, read_khz;

	mutex_lock(&soekris_mutex);
	sp = per_cpu(soekris_policy_of, cpu);
	wanted_khz = sp ? soekris_switch_settled(sp, &before) : 0;
	mutex_unlock(&soekris_mutex);
	if (!wanted_khz)
		return;

	read_khz = soekris_wrong_reading(cpu, wanted_khz);

	/* A reading that overlapped a switch proves nothing. */
	mutex_lock(&soekris_mutex);
	sp = per_cpu(soekris_policy_of, cpu);
	if (sp && soekris_switch_settled(sp, &after) == wanted_khz && after == before)
		soekris_judge(sp, wanted_khz, read_khz);
	mutex_unlock(&soekris_mutex);
}

static void soekris_check_due(struct work_struct *work)
{
	int cpu;

	for_each_possible_cpu(cpu)
		if (cpumask_test_and_clear_cpu(cpu, &soekris_due))
			soekris_check(cpu);
}

static DECLARE_WORK(soekris_check_work, soekris_check_due);

/* Called with each busy sample, so an idle policy is never checked. */
void soekris_resync_if_due(struct soekris_policy *sp)
{
	u32 interval_ms = READ_ONCE(soekris_tunables.resync_interval_ms);
	unsigned long interval = msecs_to_jiffies(interval_ms << READ_ONCE(sp->resync_shift));

	if (!interval || jiffies - READ_ONCE(sp->checked_at) < interval)
		return;
	/* Wait for a switch to end. The work asks again, under the lock. */
	if (READ_ONCE(sp->switching))
		return;

	WRITE_ONCE(sp->checked_at, jiffies);
	cpumask_set_cpu(smp_processor_id(), &soekris_due);
	queue_work(soekris_wq, &soekris_check_work);
}
