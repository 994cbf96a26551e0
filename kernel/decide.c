// SPDX-License-Identifier: GPL-2.0-only
/* One sample's way: from a snapshot, through the rule, to a vote and its reason. */

#include <linux/sched.h>
#include <linux/sched/deadline.h>
#include <linux/sched/isolation.h>

#include "../gov_soekris.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

/* After this much sleep, a task is no longer blamed for work that no sample has met. */
#define BLAME_US 30000
/* The clock stays up this long after a task that blocks the worker, or may resume unheard. */
#define TASK_HOLD_US (5 * USEC_PER_SEC)
/* The load that a sample meets at the top is taken to keep the clock there for this long. */
#define RECOUNT_US 8000

static struct soekris_budget soekris_budget;
/* The last task to raise a clock, for the CPUs that join it. A race can only garble the name. */
static struct soekris_reason soekris_last_riser;

void soekris_voter_start(struct soekris_voter *voter, unsigned int cpu)
{
	*voter = (struct soekris_voter){
		/* Nothing is known of the load, and too slow is the worse mistake. */
		.rule = soekris_new_rule(&soekris_budget, SOEKRIS_VOTE_MAX),
		.sampled_us = soekris_now_us(),
		.jitter = voter->jitter + cpu,
	};
}

/* Whether a parked CPU is waiting to fall, or has had a task to run since its last sample. */
bool soekris_wants_sample(const struct soekris_voter *voter, unsigned int cpu)
{
	return READ_ONCE(voter->rule.vote_khz) || soekris_ran_since(cpu, &voter->load.snapshot);
}

/* The kind of load that the last sample has met. */
static enum soekris_cause soekris_load_kind(const struct soekris_voter *voter)
{
	const struct soekris_sample *sample = &voter->load.sample;

	if (voter->joined)
		return SOEKRIS_FOR_TASK;
	if (voter->traffic && (softirq_count() || !sample->tasks))
		return SOEKRIS_FOR_PACKETS;
	if (is_idle_task(current) && sample->busy && !softirq_count())
		return SOEKRIS_FOR_IO;
	if (sample->tasks)
		return SOEKRIS_FOR_TASK;
	return READ_ONCE(voter->hidden_khz) ? SOEKRIS_FOR_IRQ : SOEKRIS_FOR_SOFTIRQ;
}

/* Why the vote has changed. */
static enum soekris_cause soekris_cause(const struct soekris_voter *voter)
{
	return voter->rule.vote_khz == SOEKRIS_VOTE_MAX ? soekris_load_kind(voter) :
							  SOEKRIS_FOR_FALL;
}

static bool soekris_in_task(const struct soekris_voter *voter)
{
	enum soekris_context context = voter->load.snapshot.context;

	return context == SOEKRIS_TASK || context == SOEKRIS_TASK_SOFTIRQ;
}

static void soekris_name_current(struct soekris_reason *reason)
{
	reason->pid = task_tgid_nr(current);
	memcpy(reason->comm, current->comm, TASK_COMM_LEN - 1);
}

static struct soekris_reason soekris_reason(const struct soekris_voter *voter,
					    enum soekris_cause cause)
{
	struct soekris_reason reason = { .cause = cause };

	/* The step that spends the budget may be over by the time that a sample finds it spent. */
	if (reason.cause == SOEKRIS_FOR_TASK && soekris_in_task(voter))
		soekris_name_current(&reason);
	else if (reason.cause == SOEKRIS_FOR_TASK)
		reason = voter->last_task;
	reason.cpu = smp_processor_id();
	return reason;
}

/* The vote is for the top, and only waits to fall. That time belongs to whatever set the wait. */
static void soekris_count_wait(struct soekris_policy *sp, struct soekris_voter *voter,
			       const struct soekris_setting *set)
{
	static const struct soekris_reason packets = { .cause = SOEKRIS_FOR_PACKETS };
	s64 held_at_us = atomic64_read(&sp->pace.held_at_us);

	if (READ_ONCE(soekris_tunables.sampling_down_factor)) {
		/* A later rise was another CPU's, and is counted there. */
		if (held_at_us > voter->recount_us)
			soekris_tally_load(sp, voter, NULL);
	} else if (set->now_us < held_at_us + soekris_slow_rise_hold_us(&sp->pace, set)) {
		soekris_tally_load(sp, voter, &packets);
	}
}

/* Tell the tally which load, if any, keeps this CPU's vote at the top. */
static void soekris_count_load(struct soekris_policy *sp, struct soekris_voter *voter,
			       const struct soekris_setting *set, bool rose)
{
	struct soekris_reason reason;

	if (voter->rule.vote_khz <= READ_ONCE(sp->second_khz)) {
		soekris_tally_load(sp, voter, NULL);
	} else if (!rose && set->fall_wait_us) {
		soekris_count_wait(sp, voter, set);
	} else if ((rose || voter->load.sample.busy) &&
		   (!voter->count || set->now_us >= voter->recount_us)) {
		reason = soekris_reason(voter, soekris_load_kind(voter));
		soekris_tally_load(sp, voter, &reason);
		voter->recount_us = set->now_us + RECOUNT_US;
	}
}

/* The scheduler calls no hook when one gets a new budget, so any amount of it may be hidden. */
static bool soekris_in_deadline_task(void)
{
	return dl_task(current) && !(current->flags & PF_KTHREAD);
}

/* This CPU has voted for the top, if only once more. */
static void soekris_hold(struct soekris_policy *sp, struct soekris_voter *voter,
			 const struct soekris_setting *set)
{
	soekris_pace_hold(&sp->pace, set, READ_ONCE(soekris_tunables.sampling_down_factor),
			  soekris_cause(voter) == SOEKRIS_FOR_PACKETS);
	if (soekris_in_deadline_task())
		voter->awake_until_us = set->now_us + TASK_HOLD_US;
	if (soekris_in_deadline_task() || soekris_worker_blocked(sp))
		voter->held_until_us = set->now_us + TASK_HOLD_US;
}

static void soekris_vote(struct soekris_policy *sp, const struct soekris_voter *voter)
{
	struct soekris_reason reason = soekris_reason(voter, soekris_cause(voter));

	if (reason.pid)
		soekris_last_riser = reason;
	soekris_switch_vote(sp, voter->rule.vote_khz, reason);
}

static struct soekris_setting soekris_setting(struct soekris_policy *sp,
					      const struct soekris_voter *voter)
{
	struct soekris_setting set = {
		.now_us = soekris_now_us(),
		.clock_khz = READ_ONCE(sp->clock_khz),
		.floor_khz = READ_ONCE(sp->floor_khz),
		.top_khz = READ_ONCE(sp->top_khz),
		.period_us = READ_ONCE(sp->period_us),
		.up_threshold = READ_ONCE(soekris_tunables.up_threshold),
		.slowdown = READ_ONCE(soekris_tunables.max_slowdown),
		.hidden_khz = READ_ONCE(voter->hidden_khz),
		.policy = READ_ONCE(sp->policy->cpu),
	};

	soekris_pace_apply(&sp->pace, &set, READ_ONCE(soekris_tunables.sampling_down_factor));
	set.fall_wait_us = max_t(s64, set.fall_wait_us, voter->held_until_us - set.now_us);
	if (soekris_in_deadline_task())
		set.hidden_khz = set.top_khz;
	return set;
}

static const struct soekris_sample *soekris_take_sample(struct soekris_policy *sp,
							struct soekris_voter *voter,
							const struct soekris_setting *set)
{
	u32 us = min_t(u64, set->now_us - voter->sampled_us, U32_MAX);
	const struct soekris_sample *sample = &voter->load.sample;
	struct soekris_snapshot snapshot;

	soekris_snapshot(sp, &snapshot);
	soekris_load_sample(&voter->load, &snapshot, us, set->period_us);
	if (sample->slept_us > BLAME_US)
		voter->last_task = (struct soekris_reason){ SOEKRIS_FOR_TASK };
	if (!sample->run_us && soekris_in_task(voter))
		soekris_name_current(&voter->last_task);
	voter->sampled_us = set->now_us;
	WRITE_ONCE(voter->seen_us, voter->seen_us + sample->busy_us);
	return sample;
}

/* Sample this CPU from its timer interrupt, and cast its vote. Return when to do so again. */
struct soekris_next soekris_decide(struct soekris_voter *voter, bool traffic, u32 blackout_us)
{
	struct soekris_policy *sp = this_cpu_read(soekris_policy_of);
	const struct soekris_setting set = soekris_setting(sp, voter);
	u32 last_khz = voter->rule.vote_khz, khz;
	const struct soekris_sample *sample = soekris_take_sample(sp, voter, &set);
	struct soekris_verdict verdict = soekris_recorded_step(voter, &soekris_budget, &set,
							       sample);
	struct soekris_outlook outlook = { .blackout_us = blackout_us };
	struct soekris_next next;

	khz = voter->rule.vote_khz;
	voter->traffic = traffic || (voter->traffic && sample->run_us);
	voter->joined = verdict.joined;
	if (verdict.joined)
		voter->last_task = soekris_last_riser;
	if (verdict.rose)
		soekris_hold(sp, voter, &set);
	soekris_switch_follow_limits(sp);
	if (khz != last_khz)
		soekris_vote(sp, voter);
	else if (sample->busy && sp->worker && soekris_has_work(sp->worker))
		soekris_worker_place(sp);
	soekris_count_load(sp, voter, &set, verdict.rose);
	if (sample->busy && !sample->slept_us)
		soekris_resync_if_due(sp);

	/* A task that is about to run has already called the hook, in vain. */
	outlook.waking = need_resched();
	outlook.expected = set.now_us < voter->awake_until_us;
	outlook.tickless = !housekeeping_cpu(smp_processor_id(), HK_TYPE_TICK);
	next = soekris_next_look(&voter->jitter, set.period_us, sample, &verdict, &outlook);
	if (trace_soekris_decision_enabled())
		trace_soekris_decision(sample, traffic, set.clock_khz, khz, verdict.debt_us,
				       next.park ? 0 : DIV_ROUND_UP(next.us, set.period_us),
				       khz != last_khz ? soekris_cause_name(soekris_cause(voter)) :
							 "none");
	return next;
}
