// SPDX-License-Identifier: GPL-2.0-only
/*
 * Load that no hook or tap tells of: hard interrupts, XDP and other softirqs, and sched_ext's
 * tasks. One timer for the whole system compares the kernel's idle time with the samples.
 */

#include <linux/kernel_stat.h>

#include "../gov_soekris.h"

/*
 * It shares any timer interrupt of its CPU after the first tenth of its second. For that
 * it must come first in its clock's queue, and few other timers use CLOCK_BOOTTIME.
 */
#define SOONEST_NS (NSEC_PER_SEC / 10)
#define SLACK_NS (NSEC_PER_SEC - SOONEST_NS)
/* Since Linux 7.2 a softirq may count as idle time. Lone packets are further apart than this. */
#define SOFTIRQ_GAP_US 8000

/* A CPU's counts, when the watchdog last read them. All wrap. */
struct soekris_watched {
	u32 at_us;
	u32 idle_us; /* the kernel's count of idle time */
	u32 nice_us; /* and of time in nice tasks */
	u32 seen_us; /* the samples' count of load */
	u32 softirqs;
};

static DEFINE_PER_CPU(struct soekris_watched, soekris_watched);
static struct hrtimer soekris_watchdog;

static struct soekris_watched soekris_read(unsigned int cpu, u32 seen_us)
{
	return (struct soekris_watched){
		.at_us = soekris_now_us(),
		/* With no wall time to fill in, this changes nothing in the kernel. */
		.idle_us = get_cpu_idle_time(cpu, NULL, 0),
		.nice_us = div_u64(kcpustat_cpu(cpu).cpustat[CPUTIME_NICE], NSEC_PER_USEC),
		.seen_us = seen_us,
		.softirqs = soekris_softirqs(cpu),
	};
}

/* Return whether the CPU has hidden load. */
static bool soekris_check_on(unsigned int cpu, struct soekris_voter *voter)
{
	u32 clock_khz = READ_ONCE(per_cpu(soekris_policy_of, cpu)->clock_khz);
	struct soekris_watched now = soekris_read(cpu, READ_ONCE(voter->seen_us));
	struct soekris_watched *last = per_cpu_ptr(&soekris_watched, cpu);
	u32 span_us = now.at_us - last->at_us, khz;
	u32 busy_us = span_us - (now.idle_us - last->idle_us);
	bool probe;

	if (READ_ONCE(soekris_tunables.ignore_nice_load))
		busy_us -= now.nice_us - last->nice_us;
	/* A long run hides nothing, and on a nohz_full CPU its samples are far apart. */
	if (READ_ONCE(voter->load.sample.run_us) > SOONEST_NS / NSEC_PER_USEC)
		busy_us = 0;
	khz = soekris_hidden_khz(voter->hidden_khz, clock_khz, span_us,
				 busy_us - (now.seen_us - last->seen_us));
	probe = khz || now.softirqs - last->softirqs > span_us / SOFTIRQ_GAP_US;

	*last = now;
	WRITE_ONCE(voter->hidden_khz, khz);
	if (probe || soekris_wants_sample(voter, cpu))
		soekris_sampler_wake(cpu, probe);
	return khz;
}

static enum hrtimer_restart soekris_watch(struct hrtimer *timer)
{
	u64 slack_ns = SLACK_NS;
	int cpu;

	/* Only the watchdog can tell when hidden load has ended. */
	for_each_online_cpu(cpu) {
		struct soekris_voter *voter = soekris_voter_of(cpu);

		if (voter && soekris_check_on(cpu, voter))
			slack_ns = 0;
	}

	hrtimer_set_expires_range_ns(timer, ktime_add_ns(ktime_get_boottime(), SOONEST_NS),
				     slack_ns);
	return HRTIMER_RESTART;
}

/* Before the policy's samplers start. */
void soekris_watchdog_reset(struct soekris_policy *sp)
{
	int cpu;

	for_each_cpu(cpu, sp->policy->cpus)
		per_cpu(soekris_watched, cpu) = soekris_read(cpu, 0);
}

/* From an unbound work item, so that the timer is on no isolated CPU. */
void soekris_watchdog_run(bool wanted)
{
	static bool running;

	if (wanted && !running) {
		hrtimer_setup(&soekris_watchdog, soekris_watch, CLOCK_BOOTTIME,
			      HRTIMER_MODE_REL_HARD);
		hrtimer_start_range_ns(&soekris_watchdog, SOONEST_NS, SLACK_NS,
				       HRTIMER_MODE_REL_HARD);
	} else if (running && !wanted) {
		hrtimer_cancel(&soekris_watchdog);
	}
	running = wanted;
}
