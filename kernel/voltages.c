// SPDX-License-Identifier: GPL-2.0-only
/* The voltages of a driver's table, from the kernel's table of operating points (OPPs). */

#include <linux/cpu.h>
#include <linux/pm_opp.h>

#include "../gov_soekris.h"

/* A driver rounds an OPP's rate down to kHz. */
static u32 soekris_voltage(struct device *dev, u32 khz)
{
	unsigned long hz = khz * 1000UL, uv;
	struct dev_pm_opp *opp = dev_pm_opp_find_freq_ceil(dev, &hz);

	if (IS_ERR(opp))
		return 0;

	uv = hz / 1000 == khz ? dev_pm_opp_get_voltage(opp) : 0;
	dev_pm_opp_put(opp);
	return uv;
}

/* Fill in @uv for each entry of the policy's table, as far as the kernel knows them. */
void soekris_read_voltages(struct cpufreq_policy *policy, u32 *uv)
{
	struct cpufreq_frequency_table *pos, *table = policy->freq_table;
	struct device *dev = get_cpu_device(policy->cpu);

	/* Looking for an OPP where there are none would log an error. */
	if (!table || !dev || dev_pm_opp_get_opp_count(dev) <= 0)
		return;

	cpufreq_for_each_valid_entry(pos, table)
		uv[pos - table] = soekris_voltage(dev, pos->frequency);
}
