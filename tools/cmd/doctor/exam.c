// SPDX-License-Identifier: GPL-2.0-only
/* doctor's measurements: the machine as it is, and then pinned to each usable frequency. */

#include "cmd/doctor/exam.h"
#include "system/workload.h"
#include "txn/txn.h"
#include "util/output.h"
#include "util/process.h"

/* Time for a slow governor to notice the load, and for a slow driver to switch. */
#define WARM_UP_MS 250
#define SETTLE_MS 30
#define FOUND_SLICES 60
#define RETRIES 3

/* When a timing began, and how long this CPU had spent in interrupts by then. */
struct start {
	double time, interrupt_time;
};

static struct start start_timing(void)
{
	return (struct start){ time_now(), workload_interrupt_time() };
}

/* The kernel counts in ticks, so one tick proves nothing. */
static bool disturbed_since(struct start start)
{
	double lost = workload_interrupt_time() - start.interrupt_time;

	return lost > 0.015 && lost > (time_now() - start.time) / 16;
}

/* On x86 scaling_cur_freq is itself a measurement, but "performance" claims the top. */
static unsigned int claimed_clock(const struct policy *policy)
{
	if (!strcmp(policy->governor, "performance"))
		return policy_shown(policy, LIMIT_MAX);
	return policy_clock(policy);
}

/* Call it right after the load, as heat and under-voltage fade once the load ends. */
static void read_sensors(struct exam *exam)
{
	struct temperature now = thermal_temperature(&exam->policy);

	if (!is_known(exam->hottest.celsius) || now.celsius > exam->hottest.celsius)
		exam->hottest = now;
	exam->alarms |= thermal_firmware_alarm();
}

/* Writes nothing, since any write may be the one that cures the fault. */
static void time_as_found(struct exam *exam)
{
	const struct policy *policy = &exam->policy;
	struct start start = start_timing();

	workload_spin(WARM_UP_MS);
	for (int i = 0; i < FOUND_SLICES; i++) {
		unsigned int before = claimed_clock(policy), after;
		double speed = workload_slice();

		after = claimed_clock(policy);
		if (speed > exam->found.speed)
			exam->found = (struct reading){ MIN(before, after), speed };
	}
	exam->disturbed = disturbed_since(start);
	read_sensors(exam);
}

/* Limits that may be another driver's could not be put back, and a hot CPU needs no more load. */
static bool can_sweep(const struct exam *exam)
{
	return exam->reachable && exam->usable.count > 1 && policy_takes_governors(&exam->policy) &&
	       exam->policy.requests_known && !thermal_hides_limit(&exam->policy);
}

/* Updates only the requests in @exam->policy, whose other fields must stay as they were found. */
static int find_requests(struct exam *exam)
{
	if (exam->policy.requests_known || !policy_takes_governors(&exam->policy))
		return EXIT_OK;
	if (txn_find_requests(exam->live))
		return EXIT_FAILED;
	memcpy(exam->policy.request, exam->live->request, sizeof(exam->policy.request));
	exam->policy.requests_known = exam->live->requests_known;
	return EXIT_OK;
}

static void ask_driver(struct exam *exam)
{
	double khz = policy_number(&exam->policy, "cpuinfo_cur_freq");

	/* Keep it only if the clock is fixed, as a governor may have moved it since the timing. */
	if (khz > 0 && (exam->usable.count == 1 || !strcmp(exam->policy.governor, "performance")))
		exam->driver_khz = khz;
}

/*
 * The sweep pins the clock with limits, which every governor obeys. With the lower limit at the
 * top, the upper one alone moves the clock, in one step that passes over skipped entries.
 */
static int start_sweep(struct exam *exam)
{
	const struct freqs *usable = &exam->usable;
	struct policy *policy = exam->live;
	int code;

	exam->swept = true;
	/* Journal both limits first: without the module, our upper limit would hide the lower. */
	code = txn_remember_limit(policy, LIMIT_MAX) ?: txn_remember_limit(policy, LIMIT_MIN);
	/* A kernel that believes it is at the first step already would not program it. */
	if (!code)
		code = txn_limit(policy, LIMIT_MAX,
				 usable->khz[policy_clock(policy) < usable->khz[1]]);
	return code ?: txn_limit(policy, LIMIT_MIN, freqs_top(usable));
}

static bool is_boost(const struct policy *policy, unsigned int khz)
{
	if (policy->table.count)
		return freqs_has(&policy->boost, khz);
	/* Without a table, turbo is somewhere in the upper half of the range. */
	return policy->boost_on && khz > policy->lowest / 2 + policy->highest / 2;
}

static void time_step(struct exam *exam, unsigned int khz)
{
	struct reading reading = { khz, .boost = is_boost(&exam->policy, khz) };
	const struct reading *last = exam->count ? &exam->sweep[exam->count - 1] : &exam->found;
	struct policy *policy = exam->live;
	struct start start;

	workload_move_to(policy);
	start = start_timing();
	workload_spin(SETTLE_MS);
	/* A busy sibling thread can spoil a reading, so one that looks slow is taken again. */
	for (int i = 0; i < RETRIES; i++) {
		double speed = workload_speed();

		reading.speed = MAX(reading.speed, speed);
		if (!falls_short(reading.speed * last->khz, last->speed * khz))
			break;
	}
	exam->disturbed |= disturbed_since(start);
	read_sensors(exam);

	/* The reading counts only if the pin held. */
	policy_refresh(policy);
	if (falls_short(policy->limit[LIMIT_MAX], khz) || thermal_hides_limit(policy))
		exam->lowered_to = policy->limit[LIMIT_MAX];
	else if (policy->limit[LIMIT_MIN] >= policy->limit[LIMIT_MAX] &&
		 !falls_short(khz, policy->limit[LIMIT_MAX]))
		exam->sweep[exam->count++] = reading;
}

/* All policies climb together: some share a clock, which then follows the fastest. */
static int sweep(const struct visit *visit, unsigned int steps)
{
	for (unsigned int step = 0; step < steps; step++) {
		progress("Timing each frequency: %u of %u", step + 1, steps);
		for_each_exam(exam, visit)
			if (exam->swept && step < exam->usable.count &&
			    txn_limit(exam->live, LIMIT_MAX, exam->usable.khz[step]))
				return EXIT_FAILED;
		for_each_exam(exam, visit) {
			if (interrupted())
				return EXIT_FAILED;
			if (exam->swept && step < exam->usable.count)
				time_step(exam, exam->usable.khz[step]);
		}
	}
	return EXIT_OK;
}

int exams_take(struct visit *visit)
{
	unsigned int steps = 0;
	int code;

	visit->exams = xcalloc(visit->policies->count, sizeof(*visit->exams));
	visit->end = visit->exams + visit->policies->count;
	for_each_exam(exam, visit) {
		exam->live = &visit->policies->all[exam - visit->exams];
		exam->policy = *exam->live;
		/* Read these now, as the sweep's own writes replace them in the module's record. */
		exam->writers[KNOB_MIN] = writer_read(exam->live, KNOB_MIN);
		exam->writers[KNOB_MAX] = writer_read(exam->live, KNOB_MAX);
		progress("Timing policy%d as it is", exam->policy.id);
		exam->usable = plan_usable(&visit->plan, &exam->policy);
		exam->hottest.celsius = UNKNOWN;
		exam->throttle_events = thermal_throttle_events(&exam->policy);
		exam->reachable = workload_move_to(&exam->policy);
		if (exam->reachable)
			time_as_found(exam);
		if (interrupted() || find_requests(exam))
			return EXIT_FAILED;
		if (exam->reachable && !can_sweep(exam))
			ask_driver(exam);
	}
	for_each_exam(exam, visit) {
		if (!can_sweep(exam))
			continue;
		if (start_sweep(exam))
			return EXIT_FAILED;
		steps = MAX(steps, exam->usable.count);
	}
	code = sweep(visit, steps);
	for_each_exam(exam, visit) {
		/* Before the rollback, which could hide another writer's work. */
		policy_refresh(exam->live);
		exam->writers[KNOB_GOVERNOR] = writer_read(exam->live, KNOB_GOVERNOR);
		exam->throttle_events = thermal_throttle_events(&exam->policy) -
					exam->throttle_events;
		if (exam->count >= 2 && !exam->disturbed)
			exam->verdict = verdict_of(&exam->found, exam->sweep, exam->count);
	}
	return code;
}
