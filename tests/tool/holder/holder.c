// SPDX-License-Identifier: GPL-2.0-only
/* A driver with a floor and a cap of its own on CPU 0, which nothing in sysfs explains. */

#include <linux/cpufreq.h>
#include <linux/module.h>
#include <linux/pm_qos.h>

static int floor_khz = FREQ_QOS_MIN_DEFAULT_VALUE;
module_param(floor_khz, int, 0444);

static int cap_khz = FREQ_QOS_MAX_DEFAULT_VALUE;
module_param(cap_khz, int, 0444);

static struct freq_qos_request floor, cap;

static void holder_exit(void)
{
	if (freq_qos_request_active(&floor))
		freq_qos_remove_request(&floor);
	if (freq_qos_request_active(&cap))
		freq_qos_remove_request(&cap);
}

static int __init holder_init(void)
{
	struct cpufreq_policy *policy = cpufreq_cpu_get(0);
	int err;

	if (!policy)
		return -ENODEV;
	err = freq_qos_add_request(&policy->constraints, &floor, FREQ_QOS_MIN, floor_khz);
	if (err >= 0)
		err = freq_qos_add_request(&policy->constraints, &cap, FREQ_QOS_MAX, cap_khz);
	cpufreq_cpu_put(policy);
	if (err < 0)
		holder_exit();
	return min(err, 0);
}

module_init(holder_init);
module_exit(holder_exit);
MODULE_DESCRIPTION("Another driver's requests on a cpufreq policy");
MODULE_LICENSE("GPL");
