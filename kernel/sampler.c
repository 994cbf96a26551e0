// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each CPU's timer, which runs while the CPU has work, and what unparks it: the
 * scheduler's hook, a packet, or the watchdog. core/look.c chooses the times.
 */

#include <linux/interrupt.h>
#include <linux/kernel_stat.h>
#include <linux/sched/clock.h>
#include <linux/sched/cpufreq.h>
#include <linux/smp.h>

#include "../gov_soekris.h"

/* A probe lasts this long. */
#define PROBE_US 1000

/* Whoever moves a sampler out of PARKED is alone in starting a timer for it. */
enum soekris_state {
	SOEKRIS_STOPPED,
	SOEKRIS_PARKED, /* its timer may still be set, for when the vote can fall */
	SOEKRIS_RELAYED, /* another CPU is about to find out whether it has work */
	SOEKRIS_CALLED, /* an IPI is on its way to start the timer */
	SOEKRIS_ARMED,
};

/* One CPU's sampler. From @voter on, the fields belong to whoever has unparked it. */
struct soekris_cpu {
	struct update_util_data hook; /* called, on any CPU, when this one's load changes */
	u32 hook_at; /* when it last was, by the scheduler's clock */
	atomic_t state;
	struct hrtimer timer; /* takes the samples; hard, and only started on its own CPU */
	struct hrtimer relay; /* stands in for @timer on another CPU, where the hook ran */
	call_single_data_t call; /* starts @timer on its own CPU */
	unsigned int cpu;
	bool tapped; /* the tap has seen a packet since the last sample */
	struct soekris_lone_packets lone; /* those that have found the sampler parked */

	struct soekris_voter voter;
	u32 net_rx; /* the count of NET_RX softirqs at the last sample */
	unsigned int neighbour; /* the CPU that this one last looked in on */
};

static DEFINE_PER_CPU(struct soekris_cpu, soekris_cpus);
DEFINE_PER_CPU(struct soekris_policy *, soekris_policy_of);

static bool soekris_coarse_timers(void)
{
	return hrtimer_resolution > NSEC_PER_USEC;
}

static bool soekris_move(struct soekris_cpu *sc, enum soekris_state from, enum soekris_state to)
{
	return atomic_read(&sc->state) == from && atomic_cmpxchg(&sc->state, from, to) == from;
}

static void soekris_start_timer(struct hrtimer *timer, u32 us)
{
	hrtimer_start(timer, (u64)us * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_HARD);
}

static void soekris_called(void *data)
{
	struct soekris_cpu *sc = data;

	atomic_set(&sc->state, SOEKRIS_ARMED);
	soekris_start_timer(&sc->timer, 0);
}

/* The caller has moved the sampler to CALLED. */
static void soekris_call(struct soekris_cpu *sc)
{
	if (smp_call_function_single_async(sc->cpu, &sc->call))
		atomic_set(&sc->state, SOEKRIS_PARKED);
}

/* Have a CPU sampled, if it is parked. With @probe, for load that one look may miss. */
void soekris_sampler_wake(unsigned int cpu, bool probe)
{
	struct soekris_cpu *sc = per_cpu_ptr(&soekris_cpus, cpu);

	/* A relay would look only for work of the CPU's own. */
	if (soekris_move(sc, SOEKRIS_PARKED, SOEKRIS_CALLED) ||
	    soekris_move(sc, SOEKRIS_RELAYED, SOEKRIS_CALLED)) {
		if (probe)
			sc->voter.awake_until_us = soekris_now_us() + PROBE_US;
		soekris_call(sc);
	}
}

/* Return NULL if the CPU is not ours. With interrupts off, and good until they are on again. */
struct soekris_voter *soekris_voter_of(unsigned int cpu)
{
	struct soekris_cpu *sc = per_cpu_ptr(&soekris_cpus, cpu);

	/* Pairs with the release in soekris_sampler_start(). */
	return atomic_read_acquire(&sc->state) == SOEKRIS_STOPPED ? NULL : &sc->voter;
}

/*
 * Under RPS the tap runs on the CPU that a packet is steered to, and not on
 * the one that drives the device. So a CPU with packets looks in on the others in turn.
 */
static void soekris_look_in_on_neighbour(struct soekris_cpu *sc)
{
	unsigned int cpu = cpumask_next(sc->neighbour, cpu_online_mask);
	struct soekris_cpu *other;

	sc->neighbour = cpu < nr_cpu_ids ? cpu : cpumask_first(cpu_online_mask);
	other = per_cpu_ptr(&soekris_cpus, sc->neighbour);
	if (READ_ONCE(other->net_rx) != kstat_softirqs_cpu(NET_RX_SOFTIRQ, sc->neighbour))
		soekris_sampler_wake(sc->neighbour, false);
}

/* Have one CPU of each policy that is below the top sampled. Isolated CPUs are left alone. */
static void soekris_wake_other_policies(void)
{
	const struct cpumask *shared = soekris_shared_cpus();
	struct soekris_policy *sp = NULL;
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (!soekris_voter_of(cpu) || per_cpu(soekris_policy_of, cpu) == sp ||
		    !soekris_may_disturb(cpu, shared))
			continue;

		sp = per_cpu(soekris_policy_of, cpu);
		if (READ_ONCE(sp->target_khz) < READ_ONCE(sp->top_khz))
			soekris_sampler_wake(cpu, false);
	}
}

/* For how much longer a task may wake without a call to the hook, if a timer can find it. */
static u32 soekris_blackout_left_us(u32 hook_at)
{
	return soekris_coarse_timers() ? 0 : soekris_hook_blackout_us(local_clock() - hook_at);
}

static void soekris_unpark(struct soekris_cpu *sc)
{
	bool here = smp_processor_id() == sc->cpu;
	u32 us;

	/* A timer started on a CPU that is going offline may never fire. */
	if (!cpu_online(smp_processor_id()) ||
	    !soekris_move(sc, SOEKRIS_PARKED, here ? SOEKRIS_ARMED : SOEKRIS_RELAYED))
		return;

	us = READ_ONCE(per_cpu(soekris_policy_of, sc->cpu)->period_us);
	soekris_start_timer(here ? &sc->timer : &sc->relay,
			    soekris_first_look_us(&sc->voter.jitter, us));
}

/*
 * The caller read @hook_at before it found nothing to do. The move is a full barrier, and pairs
 * with the one in soekris_hook(): a later call finds the sampler parked, or is noticed here.
 */
static void soekris_park(struct soekris_cpu *sc, enum soekris_state from, u32 hook_at)
{
	if (soekris_move(sc, from, SOEKRIS_PARKED) && READ_ONCE(sc->hook_at) != hook_at)
		soekris_unpark(sc);
}

/*
 * The hook ran on another CPU. It does that for a remote wakeup, but also to
 * decay the load of a sleeping CPU, which must be left asleep. Then we stay
 * until the hook's blackout is over, and listen for packets too.
 */
static enum hrtimer_restart soekris_relay(struct hrtimer *relay)
{
	struct soekris_cpu *sc = container_of(relay, struct soekris_cpu, relay);
	u32 hook_at = READ_ONCE(sc->hook_at), blackout_us = soekris_blackout_left_us(hook_at);

	if (soekris_wants_sample(&sc->voter, sc->cpu) || READ_ONCE(sc->tapped)) {
		if (soekris_move(sc, SOEKRIS_RELAYED, SOEKRIS_CALLED))
			soekris_call(sc);
	} else if (blackout_us && atomic_read(&sc->state) == SOEKRIS_RELAYED) {
		soekris_start_timer(relay, blackout_us);
	} else {
		soekris_park(sc, SOEKRIS_RELAYED, hook_at);
	}
	return HRTIMER_NORESTART;
}

static enum hrtimer_restart soekris_timer(struct hrtimer *timer)
{
	struct soekris_cpu *sc = container_of(timer, struct soekris_cpu, timer);
	u32 hook_at = READ_ONCE(sc->hook_at), net_rx = kstat_softirqs_cpu(NET_RX_SOFTIRQ, sc->cpu);
	bool traffic = sc->tapped || net_rx != sc->net_rx;
	struct soekris_next next;

	if (atomic_read(&sc->state) != SOEKRIS_ARMED &&
	    !soekris_move(sc, SOEKRIS_PARKED, SOEKRIS_ARMED))
		return HRTIMER_NORESTART;

	sc->tapped = false;
	WRITE_ONCE(sc->net_rx, net_rx);
	next = soekris_decide(&sc->voter, traffic, soekris_blackout_left_us(hook_at));
	if (traffic)
		soekris_look_in_on_neighbour(sc);
	if (next.wake_others)
		soekris_wake_other_policies();

	/* From now, so that even a very slow CPU has time for more than this. */
	if (next.us)
		soekris_start_timer(timer, next.us);
	sc->voter.load.parked = next.park;
	if (next.park)
		soekris_park(sc, SOEKRIS_ARMED, hook_at);
	return HRTIMER_NORESTART;
}

/*
 * Without high-resolution timers a sample takes a tick, whose load balancing
 * calls the hook even on an idle CPU. Heeding that would keep the tick going for
 * good. If a task has woken as well, its own tick calls the hook again.
 */
static bool soekris_parked_in_this_tick(const struct soekris_cpu *sc)
{
	return soekris_coarse_timers() && sc->cpu == smp_processor_id() &&
	       soekris_now_us() < sc->voter.sampled_us + TICK_NSEC / NSEC_PER_USEC / 2;
}

/* Runs under a runqueue lock, where a hard timer is all that can be started. */
static void soekris_hook(struct update_util_data *hook, u64 time, unsigned int flags)
{
	struct soekris_cpu *sc = container_of(hook, struct soekris_cpu, hook);

	/* Pairs with the move in soekris_park(). */
	smp_store_mb(sc->hook_at, time);
	if (atomic_read(&sc->state) == SOEKRIS_PARKED && !soekris_parked_in_this_tick(sc))
		soekris_unpark(sc);
}

/* Called for every packet, on the CPU that handles it. Jiffies may stand still here. */
void soekris_sampler_packet(const struct net_device *dev)
{
	struct soekris_cpu *sc = raw_cpu_ptr(&soekris_cpus);

	sc->tapped = true;
	if (likely(atomic_read(&sc->state) != SOEKRIS_PARKED))
		return;

	preempt_disable();
	if (soekris_packet_pair(&sc->lone, dev, soekris_now_us()))
		soekris_unpark(sc);
	preempt_enable();
}

void soekris_sampler_start(struct soekris_policy *sp)
{
	int cpu;

	lockdep_assert_held(&soekris_mutex);

	for_each_cpu(cpu, sp->policy->cpus) {
		struct soekris_cpu *sc = per_cpu_ptr(&soekris_cpus, cpu);

		per_cpu(soekris_policy_of, cpu) = sp;
		sc->cpu = cpu;
		sc->call.func = soekris_called;
		sc->call.info = sc;
		soekris_voter_start(&sc->voter, cpu);
		hrtimer_setup(&sc->timer, soekris_timer, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
		hrtimer_setup(&sc->relay, soekris_relay, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);

		/* Pairs with the acquire in soekris_voter_of(). */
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
		       !soekris_move(sc, SOEKRIS_RELAYED, SOEKRIS_STOPPED) &&
		       !soekris_move(sc, SOEKRIS_ARMED, SOEKRIS_STOPPED))
			cpu_relax();
	}

	/* Whoever won the right to start a timer does so unpreempted, as the watchdog runs. */
	synchronize_rcu();

	for_each_cpu(cpu, sp->policy->cpus) {
		hrtimer_cancel(&per_cpu(soekris_cpus, cpu).timer);
		hrtimer_cancel(&per_cpu(soekris_cpus, cpu).relay);
		per_cpu(soekris_policy_of, cpu) = NULL;
	}
}
