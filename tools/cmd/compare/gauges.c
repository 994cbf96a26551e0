// SPDX-License-Identifier: GPL-2.0-only
/* What the machine did during one slice. Reading is load, so the clock is read nearest to it. */

#include "cmd/compare/live.h"
#include "system/thermal.h"
#include "util/file.h"

#define DEV_LIMIT (16 * 1024 * 1024)

/* The columns of /proc/net/dev. The first includes full backlogs, and what the NIC missed. */
#define RX_DROP 3
#define RX_FIFO 4
#define TX_DROP 11

/* Packets that the machine could not keep up with, or -1. What a shaper drops is not here. */
static double network_drops(void)
{
	__freed char *text = read_file("/proc/net/dev", DEV_LIMIT, NULL);
	char *field = text;
	double drops = *field ? 0 : -1;

	while ((field = strchr(field, ':')))
		drops += sum_columns(++field, 1 << RX_DROP | 1 << RX_FIFO | 1 << TX_DROP);
	return drops;
}

static double count_switches(const struct policies *policies)
{
	double switches = 0;

	for_each_policy(policy, policies)
		switches += if_known(residency_switches(policy->id));
	return switches;
}

void gauges_start(struct gauges *gauges, struct trial *trial)
{
	const struct policies *policies = trial->policies;

	*gauges = (struct gauges){
		.trial = trial,
		.residencies = xcalloc(policies->count, sizeof(*gauges->residencies)),
		.drops = if_known(network_drops()),
		.sample_power = trial->meter.kind == METER_POWER,
	};
	meter_start(&trial->meter);
	for (size_t i = 0; i < policies->count; i++) {
		gauges->residencies[i] = residency_read(policies->all[i].id);
		gauges->sample_clock |= !gauges->residencies[i].freqs.count;
	}
	gauges->switches = count_switches(policies);
	gauges->began = time_now();
}

/* Over all CPUs: at this moment if there are no statistics, or else since the start. */
static double mean_khz(const struct gauges *gauges)
{
	const struct policies *policies = gauges->trial->policies;
	double sum = 0, cpus = 0, khz;

	for_each_policy(policy, policies) {
		if (gauges->sample_clock)
			khz = policy_clock(policy);
		else
			khz = residency_mean_since(&gauges->residencies[policy - policies->all],
						   policy->id);
		sum += policy->nr_cpus * (khz > 0 ? khz : UNKNOWN);
		cpus += policy->nr_cpus;
	}
	return sum / cpus;
}

void gauges_sample(struct gauges *gauges)
{
	gauges->samples++;
	if (gauges->sample_clock)
		gauges->khz += mean_khz(gauges);
	if (gauges->sample_power)
		gauges->watts += if_known(meter_watts(&gauges->trial->meter));
}

/* A count that has gone down was reset, or its interface is gone. */
void gauges_stop(struct gauges *gauges, double *figures)
{
	const struct trial *trial = gauges->trial;
	double seconds = time_now() - gauges->began;

	figures[SWITCHES_PER_S] = if_known(count_switches(trial->policies) - gauges->switches) /
				  seconds;
	figures[CLOCK_KHZ] = gauges->sample_clock ? gauges->khz / gauges->samples :
						    mean_khz(gauges);
	figures[WATTS] = gauges->sample_power ? gauges->watts / gauges->samples :
						if_known(meter_joules(&trial->meter)) / seconds;
	figures[DROPPED] = if_known(network_drops() - gauges->drops);
	free(gauges->residencies);
	figures[CELSIUS] = UNKNOWN;
	for_each_policy(policy, trial->policies) {
		double celsius = thermal_temperature(policy).celsius;

		if (is_known(celsius) && !(celsius < figures[CELSIUS]))
			figures[CELSIUS] = celsius;
	}
}
