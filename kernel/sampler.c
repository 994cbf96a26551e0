// SPDX-License-Identifier: GPL-2.0-only
/*
 * When each CPU is sampled: a timer that runs while the CPU has work, and the
 * two things that unpark it, the scheduler's hook and a slow watchdog.
 */

#include <linux/interrupt.h>
#include <linux/kernel_stat.h>
#include <linux/sched/cpufreq.h>
#include <linux/smp.h>
#include <linux/tick.h>

#include "../gov_soekris.h"
#include "../core/load.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

/* Long enough for the woken task to be running, and for trivial ones to be done. */
#define FIRST_LOOK_NS (100 * NSEC_PER_USEC)

/* The watchdog shares any timer interrupt in the second half of its second. */
#define WATCHDOG_NS (NSEC_PER_SEC / 2)
#define WATCHDOG_SLACK_NS (NSEC_PER_SEC / 2)
/* After this many softirqs it takes that many samples of a parked CPU. */
#define WATCHDOG_SOFTIRQS 20
#define WATCHDOG_SAMPLES 8

/* Whoever moves a sampler out of PARKED or CALLED is alone in starting its timer. */
enum soekris_state {
	SOEKRIS_STOPPED,
	SOEKRIS_PARKED,
	SOEKRIS_CALLED, /* an IPI is on its way to start the timer */
	SOEKRIS_ARMED,
};

/**
 * struct soekris_cpu - one CPU's sampler
 * @hook: called by the scheduler, on any CPU, when this one's load changes
 * @state: an enum soekris_state
 * @timer: takes the samples; hard, and only ever started on its own CPU
 * @relay: stands in for @timer on another CPU, where the hook ran
 * @alarm: unparks a sampler that parked during a hold, when that ends
 * @call: starts @timer on its own CPU
 * @sp: the CPU's policy
 * @cpu: its number
 * @idle_task: its idle task, once a sample has met it
 * @load: the previous sample
 * @rule: the rule's state
 * @parked_at: when the sampler parked
 * @periods: the time that @timer was set for; 0 when it was parked
 * @probes: samples still to take before it may park
 * @jitter: the state of the generator that varies the period
 * @watched: the softirq count that the watchdog last saw; the watchdog's own
 *
 * From @idle_task on, the fields belong to whoever owns the timer.
 */
struct soekris_cpu {
	struct update_util_data hook;
	atomic_t state;
	struct hrtimer timer;
	struct hrtimer relay;
	struct hrtimer alarm;
	call_single_data_t call;
	struct soekris_policy *sp;
	unsigned int cpu;

	struct task_struct *idle_task;
	struct soekris_load load;
	struct soekris_rule rule;
	ktime_t parked_at;
	u32 periods;
	u32 probes;
	u32 jitter;
	u32 watched;
};

static DEFINE_PER_CPU(struct soekris_cpu, soekris_cpus);
static struct hrtimer soekris_watchdog;

static bool soekris_move(struct soekris_cpu *sc, enum soekris_state from, enum soekris_state to)
{
	return atomic_read(&sc->state) == from && atomic_cmpxchg(&sc->state, from, to) == from;
}

static u32 soekris_softirqs(unsigned int cpu)
{
	u32 nr, sum = 0;

	for (nr = 0; nr < NR_SOFTIRQS; nr++)
		if (nr != SCHED_SOFTIRQ && nr != RCU_SOFTIRQ)
			sum += kstat_softirqs_cpu(nr, cpu);
	return sum;
}

static enum soekris_context soekris_context(const struct soekris_policy *sp)
{
	if (in_serving_softirq())
		return is_idle_task(current) ? SOEKRIS_IDLE_SOFTIRQ : SOEKRIS_TASK_SOFTIRQ;
	if (is_idle_task(current))
		return SOEKRIS_IDLE;
	if (sp->worker && current == sp->worker->task)
		return SOEKRIS_OWN_WORKER;
	if (READ_ONCE(soekris_tunables.ignore_nice_load) && task_nice(current) > 0)
		return SOEKRIS_IGNORED_TASK;
	return current->flags & PF_KTHREAD ? SOEKRIS_KTHREAD : SOEKRIS_TASK;
}

static u64 soekris_iowait_us(unsigned int cpu)
{
	u64 us = get_cpu_iowait_time_us(cpu, NULL);

	/* Where the tick never stops, only the tick counts it. */
	if (us == U64_MAX)
		return div_u64(kcpustat_cpu(cpu).cpustat[CPUTIME_IOWAIT], NSEC_PER_USEC);
	return us;
}

static void soekris_glimpse(struct soekris_cpu *sc, struct soekris_glimpse *now)
{
	/* Not is_idle_task(): that is also true of idle injectors, which can exit. */
	if (!current->pid)
		WRITE_ONCE(sc->idle_task, current);

	now->context = soekris_context(sc->sp);
	now->task = current->pid;
	now->idle_exits = sc->idle_task ? sc->idle_task->nivcsw : 0;
	now->softirqs = in_serving_softirq() ? soekris_softirqs(sc->cpu) : 0;
	now->net_rx = kstat_softirqs_cpu(NET_RX_SOFTIRQ, sc->cpu);
	now->iowait_us = READ_ONCE(soekris_tunables.io_is_busy) ? soekris_iowait_us(sc->cpu) : 0;
}

/* Sample this CPU and vote. Return the periods until the next sample, or 0 to park. */
static u32 soekris_sample(struct soekris_cpu *sc, u32 period_us)
{
	struct soekris_policy *sp = sc->sp;
	const struct soekris_setting set = {
		.clock_khz = READ_ONCE(sp->target_khz),
		.floor_khz = READ_ONCE(sp->floor_khz),
		.up_threshold = READ_ONCE(soekris_tunables.up_threshold),
		.hold = READ_ONCE(soekris_tunables.sampling_down_factor),
	};
	u32 next, old_vote = sc->rule.vote_khz;
	struct soekris_glimpse now;
	struct soekris_sample sample;

	soekris_glimpse(sc, &now);
	soekris_load_sample(&sc->load, &now, max(sc->periods, 1U) * period_us, &sample);

	if (sc->periods) {
		sample.periods = sc->periods;
		if (sample.busy)
			soekris_resync_if_due(sp);
	} else {
		u64 parked = div_u64(ktime_us_delta(ktime_get(), sc->parked_at), period_us);

		soekris_load_unpark(&sc->load, parked, set.hold, old_vote, &sample);
	}

	next = soekris_rule_step(&sc->rule, &set, &sample);
	trace_soekris_decision(sc->cpu, &sample, &sc->rule, next);
	if (sc->rule.vote_khz != old_vote)
		soekris_switch_vote(sp, sc->rule.vote_khz);

	if (sc->probes)
		sc->probes--;
	/* A task that is about to run has already called the hook, in vain. */
	return next ?: sc->probes || need_resched();
}

/* Whether a parked CPU is in a hold, or has had a task to run since its last sample. */
static bool soekris_wants_sample(struct soekris_cpu *sc)
{
	struct task_struct *idle = READ_ONCE(sc->idle_task);

	return !idle || READ_ONCE(sc->rule.vote_khz) ||
	       READ_ONCE(sc->load.last.context) != SOEKRIS_IDLE ||
	       (u32)READ_ONCE(idle->nivcsw) != READ_ONCE(sc->load.last.idle_exits) ||
	       test_tsk_need_resched(idle);
}

static void soekris_called(void *data)
{
	struct soekris_cpu *sc = data;

	atomic_set(&sc->state, SOEKRIS_ARMED);
	hrtimer_start(&sc->timer, 0, HRTIMER_MODE_REL_PINNED_HARD);
}

/* The caller has moved the sampler to CALLED. */
static void soekris_call(struct soekris_cpu *sc)
{
	if (smp_call_function_single_async(sc->cpu, &sc->call))
		atomic_set(&sc->state, SOEKRIS_PARKED);
}

/* Vary the period by a quarter either way, so that periodic load cannot hide. */
static u64 soekris_jittered_ns(struct soekris_cpu *sc, u32 us)
{
	sc->jitter = sc->jitter * 1664525 + 1013904223;
	return (u64)us * (750 + ((sc->jitter >> 16) * 500 >> 16));
}

static void soekris_park(struct soekris_cpu *sc, u32 period_us)
{
	u64 left_us = (u64)sc->rule.hold_left * period_us;

	sc->parked_at = ktime_get();
	if (sc->rule.vote_khz)
		hrtimer_start(&sc->alarm, ktime_add_us(sc->parked_at, left_us),
			      HRTIMER_MODE_ABS_PINNED_HARD);
	/* From here on the hook may start the timer: do not touch it. */
	soekris_move(sc, SOEKRIS_ARMED, SOEKRIS_PARKED);
}

static void soekris_unpark(struct soekris_cpu *sc, u64 delay_ns)
{
	unsigned int cpu = smp_processor_id();

	/* A timer started on a CPU that is going offline may never fire. */
	if (cpu_online(cpu) && soekris_move(sc, SOEKRIS_PARKED, SOEKRIS_ARMED))
		hrtimer_start(cpu == sc->cpu ? &sc->timer : &sc->relay, delay_ns,
			      HRTIMER_MODE_REL_PINNED_HARD);
}

/*
 * The hook ran on another CPU. It does that for a remote wakeup, but also to
 * decay the load of a sleeping CPU, which must be left asleep.
 */
static enum hrtimer_restart soekris_relay(struct hrtimer *relay)
{
	struct soekris_cpu *sc = container_of(relay, struct soekris_cpu, relay);

	if (!soekris_wants_sample(sc))
		soekris_move(sc, SOEKRIS_ARMED, SOEKRIS_PARKED);
	else if (soekris_move(sc, SOEKRIS_ARMED, SOEKRIS_CALLED))
		soekris_call(sc);
	return HRTIMER_NORESTART;
}

static enum hrtimer_restart soekris_alarm(struct hrtimer *alarm)
{
	soekris_unpark(container_of(alarm, struct soekris_cpu, alarm), 0);
	return HRTIMER_NORESTART;
}

static enum hrtimer_restart soekris_timer(struct hrtimer *timer)
{
	struct soekris_cpu *sc = container_of(timer, struct soekris_cpu, timer);
	u32 period_us = READ_ONCE(sc->sp->period_us);

	if (atomic_read(&sc->state) != SOEKRIS_ARMED)
		return HRTIMER_NORESTART;

	sc->periods = soekris_sample(sc, period_us);
	if (!sc->periods) {
		soekris_park(sc, period_us);
		return HRTIMER_NORESTART;
	}

	hrtimer_set_expires(timer, ktime_add_ns(ktime_get(),
						soekris_jittered_ns(sc, sc->periods * period_us)));
	return HRTIMER_RESTART;
}

/*
 * Without high-resolution timers a sample takes a tick, whose load balancing
 * calls the hook even on an idle CPU. Heeding that would keep the tick going for
 * good. If a task has woken as well, its own tick calls the hook again.
 */
static bool soekris_parked_in_this_tick(const struct soekris_cpu *sc)
{
	return hrtimer_resolution > FIRST_LOOK_NS && sc->cpu == smp_processor_id() &&
	       ktime_before(ktime_get(), ktime_add_ns(sc->parked_at, TICK_NSEC / 2));
}

/* Runs under a runqueue lock, where a hard timer is all that can be started. */
static void soekris_hook(struct update_util_data *hook, u64 time, unsigned int flags)
{
	struct soekris_cpu *sc = container_of(hook, struct soekris_cpu, hook);

	if (atomic_read(&sc->state) == SOEKRIS_PARKED && !soekris_parked_in_this_tick(sc))
		soekris_unpark(sc, FIRST_LOOK_NS);
}

/*
 * Softirqs that wake no task never call the hook, and neither does sched_ext.
 * One timer for the whole system looks for such load on parked CPUs.
 */
static enum hrtimer_restart soekris_watch(struct hrtimer *timer)
{
	int cpu;

	for_each_online_cpu(cpu) {
		struct soekris_cpu *sc = per_cpu_ptr(&soekris_cpus, cpu);
		u32 softirqs = soekris_softirqs(cpu);
		bool probe = softirqs - sc->watched >= WATCHDOG_SOFTIRQS;

		sc->watched = softirqs;
		if ((probe || soekris_wants_sample(sc)) &&
		    soekris_move(sc, SOEKRIS_PARKED, SOEKRIS_CALLED)) {
			sc->probes = probe ? WATCHDOG_SAMPLES : 0;
			soekris_call(sc);
		}
	}

	hrtimer_set_expires_range_ns(timer, ktime_add_ns(ktime_get(), WATCHDOG_NS),
				     WATCHDOG_SLACK_NS);
	return HRTIMER_RESTART;
}

void soekris_sampler_start(struct soekris_policy *sp)
{
	int cpu;

	lockdep_assert_held(&soekris_mutex);

	for_each_cpu(cpu, sp->policy->cpus) {
		struct soekris_cpu *sc = per_cpu_ptr(&soekris_cpus, cpu);

		sc->sp = sp;
		sc->cpu = cpu;
		sc->call.func = soekris_called;
		sc->call.info = sc;
		sc->load.busy = false;
		sc->periods = 1;
		sc->jitter += cpu;
		soekris_rule_reset(&sc->rule);
		hrtimer_setup(&sc->timer, soekris_timer, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
		hrtimer_setup(&sc->relay, soekris_relay, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
		hrtimer_setup(&sc->alarm, soekris_alarm, CLOCK_MONOTONIC,
			      HRTIMER_MODE_ABS_PINNED_HARD);

		atomic_set(&sc->state, SOEKRIS_CALLED);
		soekris_call(sc);
		cpufreq_add_update_util_hook(cpu, &sc->hook, soekris_hook);
	}

	if (list_is_singular(&soekris_policies)) {
		hrtimer_setup(&soekris_watchdog, soekris_watch, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_HARD);
		hrtimer_start_range_ns(&soekris_watchdog, WATCHDOG_NS, WATCHDOG_SLACK_NS,
				       HRTIMER_MODE_REL_HARD);
	}
}

void soekris_sampler_stop(struct soekris_policy *sp)
{
	int cpu;

	lockdep_assert_held(&soekris_mutex);

	for_each_cpu(cpu, sp->policy->cpus) {
		struct soekris_cpu *sc = per_cpu_ptr(&soekris_cpus, cpu);

		cpufreq_remove_update_util_hook(cpu);
		/* An IPI cannot be taken back, so let it arrive. */
		while (!soekris_move(sc, SOEKRIS_PARKED, SOEKRIS_STOPPED) &&
		       !soekris_move(sc, SOEKRIS_ARMED, SOEKRIS_STOPPED))
			cpu_relax();
	}

	/* Whoever won the right to start a timer does so without being preempted. */
	synchronize_rcu();

	for_each_cpu(cpu, sp->policy->cpus) {
		hrtimer_cancel(&per_cpu(soekris_cpus, cpu).timer);
		hrtimer_cancel(&per_cpu(soekris_cpus, cpu).relay);
		hrtimer_cancel(&per_cpu(soekris_cpus, cpu).alarm);
	}

	if (list_empty(&soekris_policies))
		hrtimer_cancel(&soekris_watchdog);
}
