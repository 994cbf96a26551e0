// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each CPU's timer, which runs while the CPU has work, and what unparks it: the
 * scheduler's hook, a packet, or the watchdog. core/look.c chooses the times.
 */

#include <linux/interrupt.h>
#include <linux/kernel_stat.h>
#include <linux/pid_namespace.h>
#include <linux/sched/clock.h>
#include <linux/sched/cpufreq.h>
#include <linux/sched/deadline.h>
#include <linux/smp.h>

#include "../gov_soekris.h"

/* A probe lasts this long. */
#define PROBE_MS 1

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
 * @hook_at: when it last was, by the scheduler's clock
 * @state: an enum soekris_state
 * @timer: takes the samples; hard, and only ever started on its own CPU
 * @relay: stands in for @timer on another CPU, where the hook ran
 * @alarm: unparks a sampler that parked during a hold, when that ends
 * @call: starts @timer on its own CPU
 * @sp: the CPU's policy
 * @cpu: its number
 * @hooked: the packet hook has run since the last sample
 * @packet_us: when it last found the sampler parked
 * @voter: what the samples so far have left behind
 * @net_rx: the count of NET_RX softirqs at the last of them
 * @awake_until: it does not park before this
 * @deadline_pid: nor while this deadline task, if any, may resume unheard
 * @neighbour: the CPU that this one last looked in on
 *
 * From @voter on, the fields belong to whoever owns the timer.
 */
struct soekris_cpu {
	struct update_util_data hook;
	u32 hook_at;
	atomic_t state;
	struct hrtimer timer;
	struct hrtimer relay;
	struct hrtimer alarm;
	call_single_data_t call;
	struct soekris_policy *sp;
	unsigned int cpu;
	bool hooked;
	s64 packet_us;

	struct soekris_voter voter;
	u32 net_rx;
	ktime_t awake_until;
	pid_t deadline_pid;
	unsigned int neighbour;
};

static DEFINE_PER_CPU(struct soekris_cpu, soekris_cpus);

static bool soekris_coarse_timers(void)
{
	return hrtimer_resolution > NSEC_PER_USEC;
}

static bool soekris_move(struct soekris_cpu *sc, enum soekris_state from, enum soekris_state to)
{
	return atomic_read(&sc->state) == from && atomic_cmpxchg(&sc->state, from, to) == from;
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

/* Have a CPU sampled, if it is parked. With @probe, for load that one look may miss. */
void soekris_sampler_rouse(unsigned int cpu, bool probe)
{
	struct soekris_cpu *sc = per_cpu_ptr(&soekris_cpus, cpu);

	if (soekris_move(sc, SOEKRIS_PARKED, SOEKRIS_CALLED)) {
		if (probe)
			sc->awake_until = ktime_add_ms(ktime_get(), PROBE_MS);
		soekris_call(sc);
	}
}

/* Return NULL if the CPU is not ours. With interrupts off, and good until they are on again. */
struct soekris_voter *soekris_sampler_voter(unsigned int cpu, struct soekris_policy **sp)
{
	struct soekris_cpu *sc = per_cpu_ptr(&soekris_cpus, cpu);

	/* Pairs with the release in soekris_sampler_start(). */
	if (atomic_read_acquire(&sc->state) == SOEKRIS_STOPPED)
		return NULL;

	*sp = sc->sp;
	return &sc->voter;
}

/*
 * Under RPS the packet hook runs on the CPU that a packet is steered to, and not on
 * the one that drives the device. So a CPU with packets looks in on the others in turn.
 */
static void soekris_look_in_on_neighbour(struct soekris_cpu *sc)
{
	unsigned int cpu = cpumask_next(sc->neighbour, cpu_online_mask);
	struct soekris_cpu *other;

	sc->neighbour = cpu < nr_cpu_ids ? cpu : cpumask_first(cpu_online_mask);
	other = per_cpu_ptr(&soekris_cpus, sc->neighbour);
	if (READ_ONCE(other->net_rx) != kstat_softirqs_cpu(NET_RX_SOFTIRQ, sc->neighbour))
		soekris_sampler_rouse(sc->neighbour, false);
}

/* Whether packets have come since this was last asked. */
static bool soekris_traffic(struct soekris_cpu *sc)
{
	u32 net_rx = kstat_softirqs_cpu(NET_RX_SOFTIRQ, sc->cpu);
	bool traffic = sc->hooked || net_rx != sc->net_rx;

	sc->hooked = false;
	WRITE_ONCE(sc->net_rx, net_rx);
	return traffic;
}

/* For how much longer a task may wake without a call to the hook, if a timer can find it. */
static u32 soekris_deaf_for_us(const struct soekris_cpu *sc)
{
	return soekris_coarse_timers() ? 0 :
					 soekris_deaf_us(local_clock() - READ_ONCE(sc->hook_at));
}

/*
 * Whether a deadline task that ran here may resume without a call to the hook. It does so
 * for as long as it keeps its bandwidth: while it waits for a budget, which after an
 * overrun takes many periods, and early in a sleep.
 */
static bool soekris_deadline_task_due(struct soekris_cpu *sc)
{
	struct task_struct *task;
	bool due;

	if (!sc->deadline_pid)
		return false;

	rcu_read_lock();
	task = pid_task(find_pid_ns(sc->deadline_pid, &init_pid_ns), PIDTYPE_PID);
	due = task && dl_task(task) && task_cpu(task) == sc->cpu &&
	      (READ_ONCE(task->on_rq) || task->dl.dl_non_contending);
	rcu_read_unlock();

	if (!due)
		sc->deadline_pid = 0;
	return due;
}

/* Sample this CPU. Return when to do so again. */
static struct soekris_next soekris_sample(struct soekris_cpu *sc)
{
	ktime_t now = ktime_get();
	const struct soekris_outlook outlook = {
		.deaf_us = soekris_deaf_for_us(sc),
		.expected = soekris_deadline_task_due(sc) || ktime_before(now, sc->awake_until),
	};
	bool traffic = soekris_traffic(sc);
	struct soekris_next next = soekris_decide(sc->sp, &sc->voter, now, traffic, outlook);

	if (traffic)
		soekris_look_in_on_neighbour(sc);
	if (sc->voter.load.sample.run_us && dl_task(current) && !sc->deadline_pid)
		sc->deadline_pid = current->pid;
	return next;
}

static void soekris_park(struct soekris_cpu *sc, u32 us)
{
	ktime_t at = ktime_add_us(sc->voter.sampled_at, us);

	sc->voter.load.parked = true;
	/* Between short steps it would be set to the same time again. Early does no harm. */
	if (!us)
		hrtimer_try_to_cancel(&sc->alarm);
	else if (!hrtimer_is_queued(&sc->alarm) || at < hrtimer_get_expires(&sc->alarm))
		hrtimer_start(&sc->alarm, at, HRTIMER_MODE_ABS_PINNED_HARD);
	/* From here on the hook may start the timer: do not touch it. */
	soekris_move(sc, SOEKRIS_ARMED, SOEKRIS_PARKED);
}

static void soekris_unpark(struct soekris_cpu *sc, bool at_once)
{
	unsigned int cpu = smp_processor_id();
	u32 us = 0;

	/* A timer started on a CPU that is going offline may never fire. */
	if (!cpu_online(cpu) || !soekris_move(sc, SOEKRIS_PARKED, SOEKRIS_ARMED))
		return;

	if (!at_once)
		us = soekris_first_look_us(&sc->voter.jitter, READ_ONCE(sc->sp->period_us));
	hrtimer_start(cpu == sc->cpu ? &sc->timer : &sc->relay, (u64)us * NSEC_PER_USEC,
		      HRTIMER_MODE_REL_PINNED_HARD);
}

/*
 * The hook ran on another CPU. It does that for a remote wakeup, but also to
 * decay the load of a sleeping CPU, which must be left asleep. Then we stay
 * for as long as the hook is deaf, and listen for packets too.
 */
static enum hrtimer_restart soekris_relay(struct hrtimer *relay)
{
	struct soekris_cpu *sc = container_of(relay, struct soekris_cpu, relay);
	u32 deaf_us = soekris_deaf_for_us(sc);

	if (soekris_wants_sample(&sc->voter, sc->cpu) || READ_ONCE(sc->hooked)) {
		if (soekris_move(sc, SOEKRIS_ARMED, SOEKRIS_CALLED))
			soekris_call(sc);
		return HRTIMER_NORESTART;
	}
	if (deaf_us && atomic_read(&sc->state) == SOEKRIS_ARMED) {
		hrtimer_set_expires(relay, ktime_add_us(ktime_get(), deaf_us));
		return HRTIMER_RESTART;
	}
	soekris_move(sc, SOEKRIS_ARMED, SOEKRIS_PARKED);
	return HRTIMER_NORESTART;
}

static enum hrtimer_restart soekris_alarm(struct hrtimer *alarm)
{
	soekris_unpark(container_of(alarm, struct soekris_cpu, alarm), true);
	return HRTIMER_NORESTART;
}

static enum hrtimer_restart soekris_timer(struct hrtimer *timer)
{
	struct soekris_cpu *sc = container_of(timer, struct soekris_cpu, timer);
	struct soekris_next next;

	if (atomic_read(&sc->state) != SOEKRIS_ARMED)
		return HRTIMER_NORESTART;

	next = soekris_sample(sc);
	if (next.park) {
		soekris_park(sc, next.us);
		return HRTIMER_NORESTART;
	}

	/* From now, so that even a very slow CPU has time for more than this. */
	hrtimer_set_expires(timer, ktime_add_us(ktime_get(), next.us));
	return HRTIMER_RESTART;
}

/*
 * Without high-resolution timers a sample takes a tick, whose load balancing
 * calls the hook even on an idle CPU. Heeding that would keep the tick going for
 * good. If a task has woken as well, its own tick calls the hook again.
 */
static bool soekris_parked_in_this_tick(const struct soekris_cpu *sc)
{
	return soekris_coarse_timers() && sc->cpu == smp_processor_id() &&
	       ktime_before(ktime_get(), ktime_add_ns(sc->voter.sampled_at, TICK_NSEC / 2));
}

/* Runs under a runqueue lock, where a hard timer is all that can be started. */
static void soekris_hook(struct update_util_data *hook, u64 time, unsigned int flags)
{
	struct soekris_cpu *sc = container_of(hook, struct soekris_cpu, hook);

	WRITE_ONCE(sc->hook_at, time);
	if (atomic_read(&sc->state) == SOEKRIS_PARKED && !soekris_parked_in_this_tick(sc))
		soekris_unpark(sc, false);
}

/* Called for every packet, on the CPU that handles it. Jiffies may stand still here. */
void soekris_sampler_packet(void)
{
	struct soekris_cpu *sc = raw_cpu_ptr(&soekris_cpus);

	sc->hooked = true;
	if (likely(atomic_read(&sc->state) != SOEKRIS_PARKED))
		return;

	preempt_disable();
	if (soekris_packet_pair(&sc->packet_us, soekris_now_us()))
		soekris_unpark(sc, false);
	preempt_enable();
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
		soekris_voter_start(&sc->voter, cpu);
		hrtimer_setup(&sc->timer, soekris_timer, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
		hrtimer_setup(&sc->relay, soekris_relay, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
		hrtimer_setup(&sc->alarm, soekris_alarm, CLOCK_MONOTONIC,
			      HRTIMER_MODE_ABS_PINNED_HARD);

		/* After the fields; see soekris_sampler_voter(). */
		atomic_set_release(&sc->state, SOEKRIS_CALLED);
		soekris_call(sc);
		cpufreq_add_update_util_hook(cpu, &sc->hook, soekris_hook);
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

	/* Whoever won the right to start a timer does so unpreempted, as the watchdog runs. */
	synchronize_rcu();

	for_each_cpu(cpu, sp->policy->cpus) {
		hrtimer_cancel(&per_cpu(soekris_cpus, cpu).timer);
		hrtimer_cancel(&per_cpu(soekris_cpus, cpu).relay);
		hrtimer_cancel(&per_cpu(soekris_cpus, cpu).alarm);
		soekris_worker_note(cpu, SOEKRIS_CPU_IDLE);
	}
}
