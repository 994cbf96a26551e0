// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the machine did during one turn. Reading a file is itself load, so the clock's statistics
 * are read late at the start of the turn, and early at its end.
 */

#include "cmd/compare/trial.h"
#include "system/thermal.h"

#define DEV_LIMIT (16 * 1024 * 1024)

/* The columns of /proc/net/dev. */
#define RX_FIFO 4
#define TX_DROP 11

/* The second column, in hexadecimal, counts what did not fit in a CPU's backlog. */
static double backlog_drops(void)
{
	__freed char *text = read_file("/proc/net/softnet_stat", DEV_LIMIT, NULL);
	char *rest = text, *line;
	double drops = 0;

	while ((line = strsep(&rest, "\n")))
		drops += strtoul(strchrnul(line, ' '), NULL, 16);
	return drops;
}

/*
 * Packets that the machine could not keep up with, or -1. What a shaper drops is not here.
 * Nor is an interface's rx_dropped, which counts each frame of an unknown protocol or VLAN.
 */
static double network_drops(void)
{
	__freed char *text = read_file("/proc/net/dev", DEV_LIMIT, NULL);
	char *field = text;
	double drops = backlog_drops();

	while ((field = strchr(field, ':')))
		drops += sum_columns(++field, 1 << RX_FIFO | 1 << TX_DROP);
	for_each_path(path, "/sys/class/net/*/statistics/rx_missed_errors")
		drops += strtod(read_attr("%s", *path).text, NULL);
	return *text ? drops : -1;
}

static double count_switches(const struct policies *policies)
{
	double switches = 0;

	for_each_policy(policy, policies)
		switches += if_known(residency_switches(policy->id));
	return switches;
}

void gauges_start(struct gauges *gauges, struct trial *trial, const struct policy *only)
{
	const struct policies *policies = trial->policies;

	*gauges = (struct gauges){
		.trial = trial,
		.only = only,
		.residencies = xcalloc(policies->count, sizeof(*gauges->residencies)),
		.drops = if_known(network_drops()),
		.sample_power = trial->meter.sampled,
	};
	meter_start(&trial->meter);
	for (size_t i = 0; i < policies->count; i++) {
		gauges->residencies[i] = residency_read(policies->all[i].id);
		gauges->sample_clock |= !gauges->residencies[i].freqs.count;
	}
	gauges->switches = count_switches(policies);
	gauges->began = time_now();
}

/* The CPUs' mean clock: since gauges_start(), or at this moment if there are no statistics. */
static double mean_khz(const struct gauges *gauges)
{
	const struct policies *policies = gauges->trial->policies;
	double sum = 0, cpus = 0, khz;

	for_each_policy(policy, policies) {
		struct residency time;

		if (gauges->only && policy != gauges->only)
			continue;
		if (gauges->sample_clock) {
			khz = policy_clock(policy);
		} else {
			time = residency_read(policy->id);
			residency_subtract(&time, &gauges->residencies[policy - policies->all]);
			khz = residency_mean_khz(&time);
		}
		sum += policy->nr_cpus * (khz > 0 ? khz : UNKNOWN);
		cpus += policy->nr_cpus;
	}
	return sum / cpus;
}

void gauges_sample(struct gauges *gauges, double weight)
{
	gauges->weight += weight;
	if (gauges->sample_clock)
		gauges->khz += weight * mean_khz(gauges);
	if (gauges->sample_power)
		gauges->watts += weight * meter_watts(&gauges->trial->meter);
}

/* A count that has gone down is UNKNOWN: it was reset, or its interface is gone. */
void gauges_stop(struct gauges *gauges, double *figures)
{
	const struct trial *trial = gauges->trial;
	double seconds = time_now() - gauges->began;

	gauges->seconds = seconds;
	figures[SWITCHES_PER_S] = if_known(count_switches(trial->policies) - gauges->switches) /
				  seconds;
	figures[CLOCK_KHZ] = gauges->sample_clock ? gauges->khz / gauges->weight : mean_khz(gauges);
	figures[WATTS] = gauges->sample_power ? gauges->watts / gauges->weight :
						meter_joules(&trial->meter) / seconds;
	figures[DROPPED] = if_known(network_drops() - gauges->drops);
	free(gauges->residencies);
	figures[CELSIUS] = UNKNOWN;
	for_each_policy(policy, trial->policies) {
		double celsius = thermal_temperature(policy).celsius;

		if (is_known(celsius) && !(celsius < figures[CELSIUS]))
			figures[CELSIUS] = celsius;
	}
}
