// SPDX-License-Identifier: GPL-2.0-only
/* From the CPUs' votes to the driver: who calls it, from where, and what if it fails. */

#include <linux/sched/rt.h>
#include <linux/smp.h>

#include "../gov_soekris.h"
#include "../core/rule.h"

/* The core logs every failed switch, so the wait after one doubles up to this. */
#define MAX_BACKOFF (60 * HZ)
/* What is left of the wait once the frequency has worked, and for how long. */
#define FORGIVEN_BACKOFF (HZ / 2)
#define FORGOTTEN_AFTER (2 * HZ)

/*
 * The core and the drivers drop a request for the frequency that they believe
 * is set. Of two different requests in a row, the second must reach the hardware.
 */
#define FULL_DOUBT 2

/* Each CPU's vote in kHz, under its policy's lock. */
static DEFINE_PER_CPU(u32, soekris_votes);

static void soekris_count(unsigned long *counter)
{
	WRITE_ONCE(*counter, *counter + 1);
}

static void soekris_elect(struct soekris_policy *sp)
{
	u32 khz = 0;
	int cpu;

	lockdep_assert_held(&sp->lock);

	for_each_cpu(cpu, sp->policy->cpus)
		khz = max(khz, per_cpu(soekris_votes, cpu));
	WRITE_ONCE(sp->target_khz, soekris_select(&sp->usable, khz));
}

/* With a single usable frequency there is no detour, and the doubts must wait. */
static bool soekris_doubting(const struct soekris_policy *sp)
{
	return sp->doubts && sp->usable.count > 1;
}

static bool soekris_pending(const struct soekris_policy *sp)
{
	return sp->running && (sp->target_khz != sp->written_khz || soekris_doubting(sp));
}

static bool soekris_limits_moved(const struct soekris_policy *sp)
{
	return READ_ONCE(sp->policy->min) != sp->usable.min_khz ||
	       READ_ONCE(sp->policy->max) != sp->usable.max_khz;
}

/* After a failed switch or a false reading, the core would drop our request. */
static bool soekris_core_is_wrong(const struct soekris_policy *sp)
{
	return !sp->doubts && sp->target_khz == READ_ONCE(sp->policy->cur);
}

/* Return the frequency to write next: the target, or a detour to it. */
static u32 soekris_next_khz(const struct soekris_policy *sp)
{
	if (sp->doubts == FULL_DOUBT || sp->target_khz == sp->written_khz ||
	    soekris_core_is_wrong(sp))
		return soekris_neighbour(&sp->usable, sp->target_khz);
	return sp->target_khz;
}

/* A lower frequency that keeps failing must not hold up a jump. */
static struct soekris_backoff *soekris_backoff_of(struct soekris_policy *sp, u32 khz)
{
	return khz == sp->usable.khz[sp->usable.count - 1] ? &sp->top_backoff : &sp->low_backoff;
}

/* Return the jiffies until the next write may be tried. */
static unsigned long soekris_backoff_left(struct soekris_policy *sp)
{
	const struct soekris_backoff *backoff = soekris_backoff_of(sp, soekris_next_khz(sp));
	unsigned long waited = jiffies - backoff->failed_at;

	return backoff->khz && waited < backoff->delay ? backoff->delay - waited : 0;
}

/* Try again at once, but remember enough not to flood the log if that fails too. */
static void soekris_forgive(struct soekris_backoff *backoff)
{
	backoff->khz = 0;
	backoff->delay = min_t(unsigned long, backoff->delay, FORGIVEN_BACKOFF);
}

static void soekris_failed(struct soekris_policy *sp, u32 khz)
{
	struct soekris_backoff *backoff = soekris_backoff_of(sp, khz);

	if (!backoff->khz && jiffies - backoff->failed_at > FORGOTTEN_AFTER)
		backoff->delay = 0;
	backoff->delay = clamp_t(unsigned long, 2 * backoff->delay, 1, MAX_BACKOFF);
	backoff->failed_at = jiffies;
	backoff->khz = khz;

	sp->written_khz = 0;
	/* It may be the detour that fails. Do not let that block the target. */
	sp->doubts = 0;
	soekris_count(&sp->counters.failed_switches);
}

static void soekris_succeeded(struct soekris_policy *sp, u32 khz)
{
	struct soekris_backoff *backoff = soekris_backoff_of(sp, khz);

	if (backoff->khz == khz)
		soekris_forgive(backoff);
	if (sp->doubts && khz != sp->written_khz)
		sp->doubts--;
	sp->written_khz = khz;
}

/* Call the driver once. For one that sleeps, the lock is dropped meanwhile. */
static void soekris_write(struct soekris_policy *sp, u32 khz) __must_hold(&sp->lock)
{
	ktime_t start = ktime_get();
	unsigned long us;
	bool done;

	sp->writes++;
	if (sp->worker) {
		raw_spin_unlock_irq(&sp->lock);
		done = !__cpufreq_driver_target(sp->policy, khz, CPUFREQ_RELATION_L);
		raw_spin_lock_irq(&sp->lock);
	} else {
		done = cpufreq_driver_fast_switch(sp->policy, khz);
	}

	us = ktime_us_delta(ktime_get(), start);
	WRITE_ONCE(sp->counters.slowest_switch_us, max(us, sp->counters.slowest_switch_us));

	if (done)
		soekris_succeeded(sp, khz);
	else
		soekris_failed(sp, khz);
}

static void soekris_retry_in(struct soekris_policy *sp, unsigned long delay)
{
	lockdep_assert_held(&sp->lock);

	if (soekris_pending(sp))
		mod_delayed_work(system_highpri_wq, &sp->retry, delay);
}

/*
 * Bring the driver to the target. A target that changes meanwhile is left for
 * another round, so that policy->rwsem is never held for more than two writes.
 */
static void soekris_program(struct soekris_policy *sp) __must_hold(&sp->lock)
{
	int i;

	lockdep_assert_held(&sp->lock);

	if (sp->switching)
		return;

	sp->switching = true;
	for (i = 0; i < FULL_DOUBT; i++) {
		/* The core would clamp our request to new limits, skipped or not. */
		if (!soekris_pending(sp) || soekris_limits_moved(sp) || soekris_backoff_left(sp))
			break;
		if (soekris_core_is_wrong(sp))
			sp->doubts = FULL_DOUBT;
		soekris_write(sp, soekris_next_khz(sp));
	}
	sp->switching = false;

	soekris_retry_in(sp, soekris_backoff_left(sp));
}

/*
 * Holding policy->rwsem keeps the limits still while the driver sleeps, and keeps
 * ->limits() out of the driver. ->stop() holds it and waits for us, so only try.
 */
static void soekris_program_sleeping(struct soekris_policy *sp)
{
	bool locked = down_read_trylock(&sp->policy->rwsem);

	raw_spin_lock_irq(&sp->lock);
	if (locked)
		soekris_program(sp);
	else
		soekris_retry_in(sp, soekris_backoff_left(sp) ?: 1);
	raw_spin_unlock_irq(&sp->lock);

	if (locked)
		up_read(&sp->policy->rwsem);
}

static void soekris_work(struct kthread_work *work)
{
	soekris_program_sleeping(container_of(work, struct soekris_policy, work));
}

static void soekris_assist(struct work_struct *work)
{
	soekris_program_sleeping(container_of(work, struct soekris_policy, assist));
}

/* On one of the policy's CPUs, with interrupts off. */
static void soekris_program_fast(void *data)
{
	struct soekris_policy *sp = data;

	raw_spin_lock(&sp->lock);
	soekris_program(sp);
	raw_spin_unlock(&sp->lock);
}

static void soekris_retry(struct work_struct *work)
{
	struct soekris_policy *sp = container_of(work, struct soekris_policy, retry.work);
	bool moved;

	raw_spin_lock_irq(&sp->lock);
	moved = soekris_limits_moved(sp);
	raw_spin_unlock_irq(&sp->lock);

	/*
	 * Toggling boost overwrites the limits, thermal ones too, and need not lead
	 * to ->limits(). Have the core work them out again, which does.
	 */
	if (moved)
		schedule_work(&sp->policy->update);
	else if (sp->worker)
		kthread_queue_work(sp->worker, &sp->work);
	else
		smp_call_function_any(sp->policy->cpus, soekris_program_fast, sp, true);
}

/*
 * No thread preempts a softirq, and one round of NET_RX can last 20 ms; nor does
 * the worker preempt every real-time task. Ask another CPU too: the first wins.
 */
static void soekris_ask_for_help(struct soekris_policy *sp)
{
	unsigned int cpu;

	if (!sp->policy->dvfs_possible_from_any_cpu || !(in_serving_softirq() || rt_task(current)))
		return;

	cpu = cpumask_any_but(cpu_active_mask, smp_processor_id());
	if (cpu < nr_cpu_ids)
		queue_work_on(cpu, system_highpri_wq, &sp->assist);
}

/* Cast this CPU's vote, from its timer interrupt. */
void soekris_switch_vote(struct soekris_policy *sp, u32 khz)
{
	u32 old_khz;

	raw_spin_lock(&sp->lock);
	old_khz = sp->target_khz;
	__this_cpu_write(soekris_votes, khz);
	soekris_elect(sp);
	if (sp->target_khz == old_khz)
		goto unlock;

	soekris_count(sp->target_khz > old_khz ? &sp->counters.jumps : &sp->counters.falls);
	if (soekris_backoff_left(sp)) {
		soekris_retry_in(sp, soekris_backoff_left(sp));
	} else if (!sp->worker) {
		soekris_program(sp);
	} else {
		kthread_queue_work(sp->worker, &sp->work);
		if (sp->target_khz > old_khz)
			soekris_ask_for_help(sp);
	}
unlock:
	raw_spin_unlock(&sp->lock);
}

/* Exchange the policy's list of usable frequencies with @usable. */
void soekris_switch_set_usable(struct soekris_policy *sp, struct soekris_usable *usable)
{
	bool moved;

	raw_spin_lock_irq(&sp->lock);
	moved = usable->min_khz != sp->usable.min_khz || usable->max_khz != sp->usable.max_khz;

	/* New limits may be thermal, and new skips may be the cure. Neither waits. */
	if (moved || usable->count != sp->usable.count) {
		soekris_forgive(&sp->top_backoff);
		soekris_forgive(&sp->low_backoff);
	}
	/* Hardware that picks its own clock learns of new limits only from a write. */
	if (moved && !sp->policy->freq_table)
		sp->written_khz = 0;

	swap(sp->usable, *usable);
	WRITE_ONCE(sp->floor_khz, sp->usable.khz[0]);
	soekris_elect(sp);
	raw_spin_unlock_irq(&sp->lock);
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
		return;
	}

	if (!sp->worker) {
		smp_call_function_any(sp->policy->cpus, soekris_program_fast, sp, true);
		return;
	}

	raw_spin_lock_irq(&sp->lock);
	soekris_program(sp);
	raw_spin_unlock_irq(&sp->lock);
}

void soekris_switch_soon(struct soekris_policy *sp)
{
	raw_spin_lock_irq(&sp->lock);
	soekris_retry_in(sp, soekris_backoff_left(sp));
	raw_spin_unlock_irq(&sp->lock);
}

/* Return the frequency that the hardware should be at, or 0 if it is in flux. */
u32 soekris_switch_settled(struct soekris_policy *sp, unsigned int *writes)
{
	u32 khz;

	raw_spin_lock_irq(&sp->lock);
	khz = sp->switching || soekris_pending(sp) ? 0 : sp->written_khz;
	*writes = sp->writes;
	raw_spin_unlock_irq(&sp->lock);
	return khz;
}

static void soekris_doubt(struct soekris_policy *sp)
{
	sp->written_khz = 0;
	sp->doubts = FULL_DOUBT;
}

/* The hardware is not where it was put. */
void soekris_switch_resync(struct soekris_policy *sp)
{
	raw_spin_lock_irq(&sp->lock);
	soekris_count(&sp->counters.resyncs);
	soekris_doubt(sp);
	soekris_retry_in(sp, soekris_backoff_left(sp));
	raw_spin_unlock_irq(&sp->lock);
}

void soekris_switch_start(struct soekris_policy *sp)
{
	int cpu;

	/* Some drivers need this, and it keeps a switch from waking other CPUs. */
	if (sp->worker)
		set_cpus_allowed_ptr(sp->worker->task, sp->policy->cpus);

	raw_spin_lock_irq(&sp->lock);
	for_each_cpu(cpu, sp->policy->cpus)
		per_cpu(soekris_votes, cpu) = SOEKRIS_VOTE_MAX;
	soekris_doubt(sp);
	sp->top_backoff = (struct soekris_backoff){};
	sp->low_backoff = (struct soekris_backoff){};
	sp->running = true;
	raw_spin_unlock_irq(&sp->lock);
}

void soekris_switch_stop(struct soekris_policy *sp)
{
	raw_spin_lock_irq(&sp->lock);
	sp->running = false;
	raw_spin_unlock_irq(&sp->lock);

	/* The retry queues the work, so it goes first. */
	cancel_delayed_work_sync(&sp->retry);
	cancel_work_sync(&sp->assist);
	if (sp->worker) {
		/* Do not wait for a thread that is stuck behind a real-time task. */
		set_cpus_allowed_ptr(sp->worker->task, cpu_possible_mask);
		kthread_cancel_work_sync(&sp->work);
	}
}

int soekris_switch_init(struct soekris_policy *sp)
{
	struct cpufreq_policy *policy = sp->policy;
	struct kthread_worker *worker;

	raw_spin_lock_init(&sp->lock);
	kthread_init_work(&sp->work, soekris_work);
	INIT_WORK(&sp->assist, soekris_assist);
	INIT_DELAYED_WORK(&sp->retry, soekris_retry);

	cpufreq_enable_fast_switch(policy);
	if (policy->fast_switch_enabled)
		return 0;

	worker = kthread_create_worker(0, "soekris:%u", cpumask_first(policy->related_cpus));
	if (IS_ERR(worker))
		return PTR_ERR(worker);

	sched_set_fifo(worker->task);
	wake_up_process(worker->task);
	/* A new thread resets its own affinity. Let it, before ->start() sets ours. */
	kthread_flush_worker(worker);
	sp->worker = worker;
	return 0;
}

void soekris_switch_exit(struct soekris_policy *sp)
{
	if (sp->worker)
		kthread_destroy_worker(sp->worker);
	cpufreq_disable_fast_switch(sp->policy);
}
