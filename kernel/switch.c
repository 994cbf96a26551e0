// SPDX-License-Identifier: GPL-2.0-only
/* From the CPUs' votes to the driver. core/distrust.c chooses each request. */

#include <linux/slab.h>
#include <linux/smp.h>

#include "../gov_soekris.h"

/* A target and the detour to it. More is left for another round, to let go of the locks. */
#define WRITES_IN_A_ROUND 2
#define NEXT_ROUND_US 100
/* The core is at work on the policy. */
#define CORE_BUSY_US 2000

/* Each CPU's vote in kHz, under its policy's lock. */
static DEFINE_PER_CPU(u32, soekris_votes);

static void soekris_log_cause(struct soekris_policy *sp, enum soekris_cause cause)
{
	sp->reason = (struct soekris_reason){ .cause = cause, .cpu = sp->policy->cpu };
}

static void soekris_note_clock(struct soekris_policy *sp)
{
	WRITE_ONCE(sp->clock_khz, min_not_zero(sp->target_khz, sp->distrust.written_khz));
	soekris_tally_clock(sp);
}

/* Return whether the target has changed. */
static bool soekris_elect(struct soekris_policy *sp)
{
	u32 old_khz = sp->target_khz, khz = 0;
	int cpu;

	lockdep_assert_held(&sp->lock);

	for_each_cpu(cpu, sp->policy->cpus)
		khz = max(khz, per_cpu(soekris_votes, cpu));
	WRITE_ONCE(sp->target_khz, soekris_select(&sp->usable, khz));
	soekris_note_clock(sp);
	return sp->target_khz != old_khz;
}

static bool soekris_limits_moved(const struct soekris_policy *sp)
{
	return READ_ONCE(sp->policy->min) != READ_ONCE(sp->usable.min_khz) ||
	       READ_ONCE(sp->policy->max) != READ_ONCE(sp->usable.max_khz) ||
	       soekris_boost_enabled(sp->policy) != READ_ONCE(sp->usable.boost);
}

/*
 * Toggling boost may overwrite the limits, thermal ones too, and need not lead to ->limits().
 * Not on this CPU's own queue: stuck there behind a real-time task, it would block every cap.
 */
void soekris_switch_follow_limits(struct soekris_policy *sp)
{
	if (soekris_limits_moved(sp))
		soekris_update_limits(sp->policy, soekris_wq);
}

static u32 soekris_next_khz(struct soekris_policy *sp, u64 now_us)
{
	/* The core passes every fast switch on. */
	return soekris_next_write(&sp->distrust, sp->target_khz,
				  sp->worker ? READ_ONCE(sp->policy->cur) : 0, now_us);
}

/* Call the driver once. For one that sleeps, the lock is dropped meanwhile. */
static void soekris_write(struct soekris_policy *sp, u32 khz) __must_hold(&sp->lock)
{
	const struct soekris_reason reason = sp->reason;
	u32 got_khz, us, from_khz = READ_ONCE(sp->policy->cur);
	u64 start_us = soekris_now_us();

	sp->writes++;
	if (sp->worker) {
		raw_spin_unlock_irq(&sp->lock);
		got_khz = __cpufreq_driver_target(sp->policy, khz, CPUFREQ_RELATION_L) ? 0 : khz;
		raw_spin_lock_irq(&sp->lock);
	} else {
		soekris_resolve_exactly(sp->policy, khz);
		got_khz = cpufreq_driver_fast_switch(sp->policy, khz);
		/* A driver without a table rounds as it must. */
		if (got_khz && !sp->policy->freq_table)
			got_khz = khz;
	}

	us = min_t(u64, soekris_now_us() - start_us, U32_MAX);
	soekris_pace_switched(&sp->pace, us, got_khz == sp->top_khz, start_us + us);
	if (us > sp->slowest_switch_us)
		WRITE_ONCE(sp->slowest_switch_us, us);

	if (!soekris_wrote(&sp->distrust, khz, got_khz, start_us + us))
		WRITE_ONCE(sp->failed_switches, sp->failed_switches + 1);
	soekris_note_clock(sp);
	if (got_khz && got_khz != from_khz)
		soekris_log(sp->policy, &reason, from_khz, got_khz, us);
}

/* A hard timer, as a work item could wait for ever behind the task that needs the switch. */
static void soekris_retry_in(struct soekris_policy *sp, u64 us)
{
	lockdep_assert_held(&sp->lock);

	if (sp->running)
		hrtimer_start(&sp->retry, ns_to_ktime(us * NSEC_PER_USEC),
			      HRTIMER_MODE_REL_PINNED_HARD);
}

/* Write what is due. Return the time until more will be, or 0. */
static u64 soekris_round(struct soekris_policy *sp) __must_hold(&sp->lock)
{
	u64 now_us, at_us;
	int writes;
	u32 khz;

	for (writes = 0; sp->running; writes++) {
		now_us = soekris_now_us();
		khz = soekris_next_khz(sp, now_us);
		if (!khz) {
			at_us = soekris_retry_at_us(&sp->distrust, sp->target_khz, now_us);
			if (at_us)
				soekris_log_cause(sp, SOEKRIS_FOR_RETRY);
			return at_us ? at_us - now_us : 0;
		}
		/* The core would clamp our request to new limits, skipped or not. */
		if (soekris_limits_moved(sp))
			return CORE_BUSY_US;
		/* A driver that wants a pause gets it, but not at the expense of a cap. */
		if (now_us < sp->pace.pause_until_us && READ_ONCE(sp->policy->cur) <= sp->top_khz)
			return sp->pace.pause_until_us - now_us;
		if (writes == WRITES_IN_A_ROUND)
			return NEXT_ROUND_US;
		soekris_write(sp, khz);
	}
	return 0;
}

static void soekris_program(struct soekris_policy *sp) __must_hold(&sp->lock)
{
	u64 wait_us;

	lockdep_assert_held(&sp->lock);

	/* Whoever is in the driver will see the new target when it returns. */
	if (sp->switching)
		return;

	WRITE_ONCE(sp->switching, true);
	wait_us = soekris_round(sp);
	WRITE_ONCE(sp->switching, false);
	if (wait_us)
		soekris_retry_in(sp, wait_us);
}

/*
 * Holding policy->rwsem keeps the limits still while the driver sleeps, and keeps
 * ->limits() out of the driver. ->stop() holds it and waits for us, so only try.
 */
static void soekris_work(struct kthread_work *work)
{
	struct soekris_policy *sp = container_of(work, struct soekris_policy, work);
	bool locked = down_read_trylock(&sp->policy->rwsem);

	raw_spin_lock_irq(&sp->lock);
	if (locked)
		soekris_program(sp);
	else
		soekris_retry_in(sp, CORE_BUSY_US);
	raw_spin_unlock_irq(&sp->lock);

	if (locked)
		up_read(&sp->policy->rwsem);
}

/* With interrupts off; and for a fast switch, on one of the policy's CPUs. */
static void soekris_kick(struct soekris_policy *sp) __must_hold(&sp->lock)
{
	if (!sp->worker) {
		soekris_program(sp);
	} else if (sp->running) {
		soekris_worker_place(sp);
		kthread_queue_work(sp->worker, &sp->work);
	}
}

static void soekris_kick_here(void *data)
{
	struct soekris_policy *sp = data;

	raw_spin_lock(&sp->lock);
	if (sp->running)
		soekris_switch_follow_limits(sp);
	soekris_kick(sp);
	raw_spin_unlock(&sp->lock);
}

static enum hrtimer_restart soekris_retry(struct hrtimer *timer)
{
	soekris_kick_here(container_of(timer, struct soekris_policy, retry));
	return HRTIMER_NORESTART;
}

/* Cast this CPU's vote, from its timer interrupt. */
void soekris_switch_vote(struct soekris_policy *sp, u32 khz, struct soekris_reason reason)
{
	raw_spin_lock(&sp->lock);
	__this_cpu_write(soekris_votes, khz);
	if (!soekris_elect(sp))
		goto unlock;

	sp->reason = reason;
	if (reason.cause == SOEKRIS_FOR_FALL) {
		soekris_pace_fall(&sp->pace, soekris_now_us());
		WRITE_ONCE(sp->falls, sp->falls + 1);
	} else {
		soekris_pace_rise(&sp->pace, reason.cause == SOEKRIS_FOR_PACKETS, soekris_now_us());
		WRITE_ONCE(sp->jumps, sp->jumps + 1);
	}
	soekris_kick(sp);
unlock:
	raw_spin_unlock(&sp->lock);
}

/* Derive anew all that depends on the limits or the tunables. */
void soekris_switch_refresh(struct soekris_policy *sp, enum soekris_cause cause)
{
	struct cpufreq_policy *policy = sp->policy;
	u32 period_us = soekris_tunables.sampling_rate ?:
				soekris_period_us(policy->cpuinfo.transition_latency,
						  policy->transition_delay_us);
	/* The limits are to be believed only in the core's callbacks. */
	bool moved = cause != SOEKRIS_FOR_TUNABLES && soekris_limits_moved(sp);

	lockdep_assert_held(&soekris_mutex);

	/* Without high-resolution timers, nothing is finer than the tick. */
	WRITE_ONCE(sp->period_us, max_t(u32, period_us, hrtimer_resolution / NSEC_PER_USEC));

	raw_spin_lock_irq(&sp->lock);
	if (moved) {
		WRITE_ONCE(sp->usable.min_khz, policy->min);
		WRITE_ONCE(sp->usable.max_khz, policy->max);
		WRITE_ONCE(sp->usable.boost, soekris_boost_enabled(policy));
	}
	sp->usable.thrifty = soekris_tunables.max_slowdown >= SOEKRIS_THRIFTY_SLOWDOWN;
	soekris_usable_fill(&sp->usable, policy->freq_table, &soekris_tunables.skips);
	WRITE_ONCE(sp->floor_khz, soekris_select(&sp->usable, 0));
	WRITE_ONCE(sp->second_khz, soekris_second_khz(&sp->usable));
	WRITE_ONCE(sp->top_khz, sp->usable.khz[sp->usable.count - 1]);

	if (moved || cause != SOEKRIS_FOR_LIMITS)
		soekris_clear_backoffs(&sp->distrust);
	/* Hardware that picks its own clock learns of new limits only from a write. */
	if (moved && !policy->freq_table)
		sp->distrust.written_khz = 0;
	if (soekris_elect(sp) || moved || cause == SOEKRIS_FOR_START)
		soekris_log_cause(sp, cause);
	raw_spin_unlock_irq(&sp->lock);
}

/* Switch if that is due, without waiting for a driver that sleeps. */
void soekris_switch_soon(struct soekris_policy *sp)
{
	smp_call_function_any(sp->policy->cpus, soekris_kick_here, sp, true);
}

/* Switch before returning, from ->limits(). */
void soekris_switch_now(struct soekris_policy *sp)
{
	lockdep_assert_held_write(&sp->policy->rwsem);

	/* Limits hold even if the core has not restarted us; see soekris_stop(). */
	if (!sp->running) {
		if (sp->policy->cur < sp->policy->min || sp->policy->cur > sp->policy->max)
			__cpufreq_driver_target(sp->policy, READ_ONCE(sp->target_khz),
						CPUFREQ_RELATION_L);
	} else if (sp->worker) {
		raw_spin_lock_irq(&sp->lock);
		soekris_program(sp);
		raw_spin_unlock_irq(&sp->lock);
	} else {
		soekris_switch_soon(sp);
	}
}

/* Return the frequency that the hardware should be at, or 0 if it is in flux. */
u32 soekris_switch_settled(struct soekris_policy *sp, unsigned int *writes)
{
	u32 khz;

	raw_spin_lock_irq(&sp->lock);
	khz = sp->switching || soekris_next_khz(sp, soekris_now_us()) ? 0 :
									sp->distrust.written_khz;
	*writes = sp->writes;
	raw_spin_unlock_irq(&sp->lock);
	return khz;
}

/* The hardware is not where it was put. */
void soekris_switch_resync(struct soekris_policy *sp)
{
	raw_spin_lock_irq(&sp->lock);
	WRITE_ONCE(sp->resyncs, sp->resyncs + 1);
	soekris_doubt(&sp->distrust);
	soekris_log_cause(sp, SOEKRIS_FOR_RESYNC);
	raw_spin_unlock_irq(&sp->lock);

	soekris_switch_soon(sp);
}

void soekris_switch_start(struct soekris_policy *sp)
{
	int cpu;

	soekris_worker_start(sp);

	raw_spin_lock_irq(&sp->lock);
	for_each_cpu(cpu, sp->policy->cpus)
		per_cpu(soekris_votes, cpu) = SOEKRIS_VOTE_MAX;
	soekris_doubt(&sp->distrust);
	sp->running = true;
	raw_spin_unlock_irq(&sp->lock);
}

void soekris_switch_stop(struct soekris_policy *sp)
{
	raw_spin_lock_irq(&sp->lock);
	sp->running = false;
	soekris_tally_stop(sp);
	raw_spin_unlock_irq(&sp->lock);

	/* The retry queues the work, so it goes first. */
	hrtimer_cancel(&sp->retry);
	soekris_worker_stop(sp);
}

int soekris_switch_init(struct soekris_policy *sp, unsigned int room)
{
	raw_spin_lock_init(&sp->lock);
	kthread_init_work(&sp->work, soekris_work);
	hrtimer_setup(&sp->retry, soekris_retry, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);

	sp->worker_prio = INT_MIN;
	sp->usable.khz = sp->entries;
	sp->usable.uv = sp->entries + room;
	sp->usable.table_uv = sp->entries + 2 * room;
	sp->distrust.usable = &sp->usable;
	sp->distrust.backoffs = kcalloc(room, sizeof(*sp->distrust.backoffs), GFP_KERNEL);
	if (!sp->distrust.backoffs)
		return -ENOMEM;

	cpufreq_enable_fast_switch(sp->policy);
	return sp->policy->fast_switch_enabled ? 0 : soekris_worker_init(sp);
}
