// SPDX-License-Identifier: GPL-2.0-only
/*
 * When each CPU is sampled: a timer that runs while the CPU has work, and what
 * unparks it: the scheduler's hook, a packet, or a slow watchdog.
 */

#include <linux/interrupt.h>
#include <linux/kernel_stat.h>
#include <linux/pid_namespace.h>
#include <linux/sched/clock.h>
#include <linux/sched/cpufreq.h>
#include <linux/sched/deadline.h>
#include <linux/smp.h>

#include "../gov_soekris.h"

#define FIRST_LOOK_NS (SOEKRIS_FIRST_LOOK_US * NSEC_PER_USEC)
#define PUT_OFF_NS (SOEKRIS_PUT_OFF_US * NSEC_PER_USEC)
#define DEAF_NS (SOEKRIS_DEAF_US * NSEC_PER_USEC)

/* The watchdog shares any timer interrupt in the second half of its second. */
#define WATCHDOG_NS (NSEC_PER_SEC / 2)
#define WATCHDOG_SLACK_NS (NSEC_PER_SEC / 2)
/* It has a parked CPU sampled after this many softirqs, and for that long. */
#define WATCHDOG_SOFTIRQS 20
#define WATCHDOG_PROBE_MS 1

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
 * @packet_at: when it last found the sampler parked
 * @voter: what the samples so far have left behind
 * @net_rx: the count of NET_RX softirqs at the last of them
 * @put_off: the first look since parking comes late
 * @awake_until: it does not park before this
 * @deadline_pid: nor while this deadline task, if any, may resume unheard
 * @jitter: the state of the generator that varies the period
 * @neighbour: the CPU that this one last looked in on
 * @watched: the softirq count that the watchdog last saw, and the lone packets since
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
	ktime_t packet_at;

	struct soekris_voter voter;
	u32 net_rx;
	bool put_off;
	ktime_t awake_until;
	pid_t deadline_pid;
	u32 jitter;
	unsigned int neighbour;
	u32 watched;
};

static DEFINE_PER_CPU(struct soekris_cpu, soekris_cpus);
static struct hrtimer soekris_watchdog;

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

/* Have another CPU sampled, if it is parked. With @probe, for load that one look may miss. */
static void soekris_rouse(struct soekris_cpu *sc, bool probe)
{
	if (soekris_move(sc, SOEKRIS_PARKED, SOEKRIS_CALLED)) {
		if (probe)
			sc->awake_until = ktime_add_ms(ktime_get(), WATCHDOG_PROBE_MS);
		soekris_call(sc);
	}
}

/* Whether a parked CPU is in a hold, or has had a task to run since its last sample. */
static bool soekris_wants_sample(struct soekris_cpu *sc)
{
	return READ_ONCE(sc->voter.rule.vote_khz) ||
	       soekris_ran_since(sc->cpu, &sc->voter.load.last);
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
		soekris_rouse(other, false);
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

/* Whether a timer can find a task that woke unheard before the task's first tick does. */
static bool soekris_deafness_matters(void)
{
	return hrtimer_resolution <= FIRST_LOOK_NS && HZ < NSEC_PER_SEC / DEAF_NS;
}

/* For how much longer a task may wake without a call to the hook. */
static u32 soekris_deaf_us(const struct soekris_cpu *sc)
{
	u32 ns = (u32)local_clock() - READ_ONCE(sc->hook_at);

	if (ns >= DEAF_NS || !soekris_deafness_matters())
		return 0;
	return DIV_ROUND_UP(DEAF_NS - ns, NSEC_PER_USEC);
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
static struct soekris_next soekris_sample(struct soekris_cpu *sc, ktime_t now)
{
	bool traffic = soekris_traffic(sc);
	struct soekris_next next;
	u32 deaf_us;

	/* A look in good time would have found what this one does. */
	if (sc->put_off && soekris_woke_once_since(&sc->voter.load.last))
		soekris_decide(sc->sp, &sc->voter, ktime_sub_ns(now, PUT_OFF_NS), traffic);
	sc->put_off = false;

	next = soekris_decide(sc->sp, &sc->voter, now, traffic);
	if (traffic)
		soekris_look_in_on_neighbour(sc);

	if (sc->voter.rule.run_us && dl_task(current) && !soekris_deadline_task_due(sc))
		sc->deadline_pid = current->pid;
	/* A task that is about to run has already called the hook, in vain. */
	if (next.park &&
	    (need_resched() || ktime_before(now, sc->awake_until) || soekris_deadline_task_due(sc)))
		next = (struct soekris_next){ .us = READ_ONCE(sc->sp->period_us) };
	deaf_us = soekris_deaf_us(sc);
	if (next.park && deaf_us)
		next = (struct soekris_next){ .us = min_not_zero(next.us, deaf_us), .exact = true };
	return next;
}

static void soekris_park(struct soekris_cpu *sc, u32 us)
{
	sc->voter.load.parked = true;
	if (us)
		hrtimer_start(&sc->alarm, ktime_add_us(sc->voter.sampled_at, us),
			      HRTIMER_MODE_ABS_PINNED_HARD);
	else
		hrtimer_try_to_cancel(&sc->alarm);
	/* From here on the hook may start the timer: do not touch it. */
	soekris_move(sc, SOEKRIS_ARMED, SOEKRIS_PARKED);
}

static void soekris_unpark(struct soekris_cpu *sc, u64 delay_ns)
{
	unsigned int cpu = smp_processor_id();

	/* A timer started on a CPU that is going offline may never fire. */
	if (!cpu_online(cpu) || !soekris_move(sc, SOEKRIS_PARKED, SOEKRIS_ARMED))
		return;

	sc->put_off = delay_ns > FIRST_LOOK_NS;
	hrtimer_start(cpu == sc->cpu ? &sc->timer : &sc->relay, delay_ns,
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
	u32 deaf_us = soekris_deaf_us(sc);

	if (soekris_wants_sample(sc) || READ_ONCE(sc->hooked)) {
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
	soekris_unpark(container_of(alarm, struct soekris_cpu, alarm), 0);
	return HRTIMER_NORESTART;
}

static enum hrtimer_restart soekris_timer(struct hrtimer *timer)
{
	struct soekris_cpu *sc = container_of(timer, struct soekris_cpu, timer);
	struct soekris_next next;
	u64 ns;

	if (atomic_read(&sc->state) != SOEKRIS_ARMED)
		return HRTIMER_NORESTART;

	next = soekris_sample(sc, ktime_get());
	if (next.park) {
		soekris_park(sc, next.us);
		return HRTIMER_NORESTART;
	}

	/* From now, so that even a very slow CPU has time for more than this. */
	ns = soekris_delay_ns(&sc->jitter, next);
	hrtimer_set_expires(timer, ktime_add_ns(ktime_get(), ns));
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
	       ktime_before(ktime_get(), ktime_add_ns(sc->voter.sampled_at, TICK_NSEC / 2));
}

/* If so, one look after the deaf time serves for the first one too. */
static bool soekris_at_rest(const struct soekris_cpu *sc)
{
	ktime_t now = ktime_get();

	return soekris_deafness_matters() && sc->cpu == smp_processor_id() &&
	       soekris_rule_at_rest(&sc->voter.rule, &sc->voter.load,
				    ktime_us_delta(now, sc->voter.sampled_at),
				    ktime_to_us(now) - atomic64_read(&sc->sp->fell_at_us));
}

/* Runs under a runqueue lock, where a hard timer is all that can be started. */
static void soekris_hook(struct update_util_data *hook, u64 time, unsigned int flags)
{
	struct soekris_cpu *sc = container_of(hook, struct soekris_cpu, hook);

	WRITE_ONCE(sc->hook_at, time);
	if (atomic_read(&sc->state) == SOEKRIS_PARKED && !soekris_parked_in_this_tick(sc))
		soekris_unpark(sc, FIRST_LOOK_NS + (soekris_at_rest(sc) ? PUT_OFF_NS : 0));
}

/* Called for every packet, on the CPU that handles it. Jiffies may stand still here. */
void soekris_sampler_packet(void)
{
	struct soekris_cpu *sc = raw_cpu_ptr(&soekris_cpus);
	ktime_t now;

	sc->hooked = true;
	if (likely(atomic_read(&sc->state) != SOEKRIS_PARKED))
		return;

	preempt_disable();
	now = ktime_get();
	if (ktime_before(now, ktime_add_us(sc->packet_at, SOEKRIS_PACKET_PAIR_US)))
		soekris_unpark(sc, FIRST_LOOK_NS);
	sc->packet_at = now;
	/* The watchdog need not look for what the hook sees. A lost update costs one look. */
	WRITE_ONCE(sc->watched, READ_ONCE(sc->watched) + 1);
	preempt_enable();
}

/*
 * Other softirqs that wake no task call neither hook, nor does XDP or sched_ext.
 * One timer for the whole system looks for such load on parked CPUs.
 */
static enum hrtimer_restart soekris_watch(struct hrtimer *timer)
{
	int cpu;

	for_each_online_cpu(cpu) {
		struct soekris_cpu *sc = per_cpu_ptr(&soekris_cpus, cpu);
		u32 softirqs = soekris_softirqs(cpu);
		bool probe = (s32)(softirqs - READ_ONCE(sc->watched)) >= WATCHDOG_SOFTIRQS;

		WRITE_ONCE(sc->watched, softirqs);
		if (probe || soekris_wants_sample(sc))
			soekris_rouse(sc, probe);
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
		sc->voter = (struct soekris_voter){
			.rule = SOEKRIS_RULE_START,
			.sampled_at = ktime_get(),
		};
		sc->put_off = false;
		sc->jitter += cpu;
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
		soekris_worker_note(cpu, SOEKRIS_CPU_IDLE);
	}

	if (list_empty(&soekris_policies))
		hrtimer_cancel(&soekris_watchdog);
}
