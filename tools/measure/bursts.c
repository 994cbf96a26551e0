// SPDX-License-Identifier: GPL-2.0-only
/* compare's measurement: the same bursts at the same times, under whichever governor runs. */

#include <sys/prctl.h>

#include "measure/bursts.h"
#include "measure/contrast.h"
#include "measure/workload.h"
#include "system/residency.h"
#include "util/signals.h"

/* For what has no counter: readings, each weighted by the time that it stands for. */
struct samples {
	bool clock, power;
	double khz_seconds, joules, seconds;
};

static void sample(struct samples *samples, const struct policy *policy, const struct meter *meter,
		   double seconds)
{
	samples->seconds += seconds;
	if (samples->clock)
		samples->khz_seconds += policy_clock(policy) * seconds;
	if (samples->power) {
		double watts = meter_watts(meter);

		samples->joules += watts * seconds;
		samples->power = watts >= 0;
	}
}

/* From 3/4 to 5/4 of the period, so that bursts do not keep step with a governor's timer. */
static double gap(const struct load *load, unsigned int burst)
{
	double turns = 0.5 + 0.618 * burst;

	return load->period_ms / 1e3 * (0.75 + (turns - (int)turns) / 2);
}

/* Returns false if interrupted. */
bool bursts_run(const struct load *load, const struct policy *policy, double top_speed,
		struct meter *meter, struct outcome *outcome)
{
	double steps = top_speed * load->work_ms / 1000, latency_ms[MAX_BURSTS];
	struct samples samples = { .power = meter->kind == METER_POWER };
	double began, due, idle_since, busy = 0;
	struct residency *before = residency_read(policy->id);

	*outcome = (struct outcome){ .joules = -1 };
	prctl(PR_SET_TIMERSLACK, 1UL);
	samples.clock = !before->freqs->count;
	meter_start(meter);
	began = time_now();
	due = began;
	idle_since = began;

	for (unsigned int i = 0; i < load->bursts; i++) {
		double start, took;

		/* A governor too slow to keep the timetable still gets a rest. */
		due += gap(load, i);
		if (due < idle_since + gap(load, i) / 4)
			due = idle_since + gap(load, i) / 4;
		/* Halfway, as reading a sensor is itself load. */
		if ((samples.clock || samples.power) && sleep_until((idle_since + due) / 2))
			sample(&samples, policy, meter, due - idle_since);
		if (!sleep_until(due))
			return false;

		start = time_now();
		workload_run(steps);
		idle_since = time_now();
		took = idle_since > start ? idle_since - start : 1 / 1e9;
		sample(&samples, policy, meter, idle_since - due);

		busy += took;
		latency_ms[i] = (idle_since - due) * 1e3;
		if (steps / took > outcome->best_speed)
			outcome->best_speed = steps / took;
	}

	outcome->seconds = time_now() - began;
	if (meter->kind == METER_COUNTER)
		outcome->joules = meter_joules(meter);
	else if (samples.power && samples.joules > 0)
		outcome->joules = samples.joules;
	outcome->mean_khz = samples.clock ? samples.khz_seconds / samples.seconds :
					    residency_mean_since(before, policy->id);
	outcome->speed = steps * load->bursts / busy;
	outcome->median_ms = percentile(latency_ms, load->bursts, 0.5);
	outcome->worst_ms = percentile(latency_ms, load->bursts, 1);
	return true;
}
