// SPDX-License-Identifier: GPL-2.0-only
/* The timers and the worker that kernel/ puts around core/. Nothing is decided here. */

#include "machine.h"

/* What the emulated kernel takes over each of these, at the top clock. */
#define SAMPLE_US 7
#define SWITCH_US 22

static void set_clock(struct policy *policy, u32 khz)
{
	for (policy->entry = 0; clock_khz(policy) != khz;)
		policy->entry++;
}

void governor_start(struct machine *m, bool governed)
{
	for (unsigned int i = 0; i < m->setup->policies; i++) {
		const struct cluster *cluster = &m->setup->clusters[i];
		struct policy *policy = &m->policies[i];

		*policy = (struct policy){
			.cluster = cluster,
			.target_khz = cluster->top_khz,
			.worker_us = NEVER,
		};
		policy->usable = usable_of(m->setup, *cluster, slowdown_of(m->load), policy->room);
		soekris_pace_start(&policy->pace, m->setup->fragile, 0, 0);
		set_clock(policy, cluster->top_khz);
		for (unsigned int cpu = cluster->first_cpu; cpu < m->setup->cpus; cpu++)
			m->cpus[cpu].policy = policy;
	}
	for (unsigned int i = 0; i < m->setup->cpus; i++) {
		m->cpus[i].rule = soekris_new_rule(&m->budget, SOEKRIS_VOTE_MAX);
		m->cpus[i].timer_us = governed ? 0 : NEVER;
		m->cpus[i].hook_us = -SECONDS;
		m->cpus[i].lone.at_us = -SECONDS;
		m->cpus[i].jitter = m->load->luck * MAX_CPUS + i;
	}
}

/* The hooks run at the end of the interrupt that has brought the work. */
static void unpark(struct machine *m, struct cpu *cpu)
{
	cpu->timer_us = m->now_us + cpu->overhead_us / speed_of(cpu) +
			soekris_first_look_us(&cpu->jitter, cpu->policy->cluster->period_us);
	cpu->parked = false;
}

/* A task has woken or gone to sleep. The scheduler tells of that once in each of its steps. */
void governor_hook(struct machine *m, struct cpu *cpu)
{
	if (floor(m->now_us / SOEKRIS_HOOK_BLACKOUT_US) ==
	    floor(cpu->hook_us / SOEKRIS_HOOK_BLACKOUT_US))
		return;

	cpu->hook_us = m->now_us;
	if (cpu->parked)
		unpark(m, cpu);
}

void governor_packet(struct machine *m, struct cpu *cpu)
{
	if (cpu->parked && soekris_packet_pair(&cpu->lone, m, m->now_us))
		unpark(m, cpu);
}

/* No thread preempts a round of packets. */
static struct cpu *workers_cpu(struct machine *m, const struct policy *policy)
{
	if (!policy->voter->round)
		return policy->voter;
	for (unsigned int i = 0; i < m->setup->cpus; i++)
		if (!m->cpus[i].round)
			return &m->cpus[i];
	return NULL;
}

static void end_switch(struct machine *m, struct policy *policy)
{
	set_clock(policy, policy->writing_khz);
	soekris_pace_switched(&policy->pace, m->now_us - policy->began_us,
			      policy->writing_khz == policy->cluster->top_khz, m->now_us);
	policy->writing_khz = 0;
	policy->worker_us = m->now_us;
	if (m->now_us < m->load->from_us)
		return;

	policy->switching_us += max(m->setup->sleeps, 1U) * m->setup->sleep_us;
	m->result.switching_us = fmax(m->result.switching_us, policy->switching_us);
	note(&m->result.switches[policy - m->policies], m->now_us);
}

static void run_worker(struct machine *m, struct policy *policy, struct cpu *cpu)
{
	if (!policy->writing_khz) {
		policy->worker_us = NEVER;
		if (policy->target_khz == clock_khz(policy))
			return;
		policy->writing_khz = policy->target_khz;
		policy->sleeps_left = m->setup->sleeps;
		policy->began_us = m->now_us;
		cpu->overhead_us += SWITCH_US;
	}
	cpu->snapshot.idle_exits += !cpu->running;

	if (policy->sleeps_left) {
		policy->sleeps_left--;
		policy->worker_us = m->now_us + m->setup->sleep_us +
				    SWITCH_US / speed_of(cpu) / m->setup->sleeps;
		return;
	}
	if (!m->setup->sleeps)
		cpu->overhead_us += m->setup->sleep_us * speed_of(cpu);
	end_switch(m, policy);
}

/* Return whether that has woken the worker. */
static bool vote(struct machine *m, struct cpu *cpu)
{
	struct policy *policy = cpu->policy;
	u32 old_khz = policy->target_khz, khz = 0;

	for (unsigned int i = 0; i < m->setup->cpus; i++)
		if (m->cpus[i].policy == policy)
			khz = max(khz, m->cpus[i].rule.vote_khz);
	policy->target_khz = soekris_select(&policy->usable, khz);
	if (policy->target_khz == old_khz)
		return false;

	if (policy->target_khz < old_khz)
		soekris_pace_fall(&policy->pace, m->now_us);
	else
		soekris_pace_rise(&policy->pace, cpu->round, m->now_us);
	policy->voter = cpu;
	if (!policy->writing_khz)
		policy->worker_us = m->now_us;
	return true;
}

static void wake_other_policies(struct machine *m)
{
	for (struct policy *policy = m->policies; policy < m->policies + m->setup->policies;
	     policy++) {
		struct cpu *cpu = &m->cpus[policy->cluster->first_cpu];

		if (cpu->parked && policy->target_khz < policy->cluster->top_khz) {
			cpu->timer_us = m->now_us + INTERRUPT_US / speed_of(cpu);
			cpu->parked = false;
		}
	}
}

static struct soekris_setting setting(const struct machine *m, const struct policy *policy)
{
	struct soekris_setting set = {
		.now_us = m->now_us,
		.clock_khz = min(policy->target_khz, clock_khz(policy)),
		.floor_khz = soekris_select(&policy->usable, 0),
		.top_khz = policy->usable.khz[policy->usable.count - 1],
		.period_us = policy->cluster->period_us,
		.up_threshold = m->load->up_threshold ?: 80,
		.slowdown = slowdown_of(m->load),
		.policy = policy - m->policies,
	};

	soekris_pace_apply(&policy->pace, &set, m->load->hold_periods);
	return set;
}

static void take_sample(struct machine *m, struct cpu *cpu)
{
	const struct soekris_setting set = setting(m, cpu->policy);
	u32 us = fmin(round(m->now_us - cpu->sampled_us), U32_MAX), old_khz = cpu->rule.vote_khz;
	struct soekris_outlook outlook = {
		.blackout_us =
			soekris_hook_blackout_us(fmin((m->now_us - cpu->hook_us) * 1000, U32_MAX)),
	};
	struct soekris_verdict verdict;
	struct soekris_sample sample;
	struct soekris_next next;

	if (cpu->round)
		cpu->snapshot.context = cpu->running ? SOEKRIS_TASK_SOFTIRQ : SOEKRIS_IDLE_SOFTIRQ;
	else
		cpu->snapshot.context = cpu->running && !cpu->waking ? SOEKRIS_TASK : SOEKRIS_IDLE;
	cpu->snapshot.task = cpu->running ? cpu->running - m->tasks + 1 : 0;

	sample = soekris_load_sample(&cpu->load, &cpu->snapshot, us, set.period_us);
	verdict = soekris_rule_step(&cpu->rule, &m->budget, &set, &sample);
	if (verdict.rose)
		soekris_pace_hold(&cpu->policy->pace, &set, m->load->hold_periods, cpu->round);
	outlook.waking = (cpu->rule.vote_khz != old_khz && vote(m, cpu)) || cpu->waking;
	next = soekris_next_look(&cpu->jitter, set.period_us, &sample, &verdict, &outlook);
	if (next.wake_others)
		wake_other_policies(m);

	m->result.samples += m->now_us >= m->load->from_us;
	cpu->sampled_us = m->now_us;
	cpu->overhead_us += SAMPLE_US;
	cpu->parked = next.park;
	cpu->load.parked = next.park;
	cpu->timer_us = next.us ? m->now_us + next.us + SAMPLE_US / speed_of(cpu) : NEVER;
}

double governor_next_us(struct machine *m)
{
	double us = NEVER;

	for (unsigned int i = 0; i < m->setup->policies; i++)
		if (m->policies[i].worker_us < us && workers_cpu(m, &m->policies[i]))
			us = m->policies[i].worker_us;
	for (unsigned int i = 0; i < m->setup->cpus; i++)
		us = min(us, m->cpus[i].timer_us);
	return us;
}

/* Do what is due. */
void governor_run(struct machine *m)
{
	for (unsigned int i = 0; i < m->setup->policies; i++) {
		struct policy *policy = &m->policies[i];

		while (policy->worker_us <= m->now_us && workers_cpu(m, policy))
			run_worker(m, policy, workers_cpu(m, policy));
	}
	for (unsigned int i = 0; i < m->setup->cpus; i++)
		if (m->cpus[i].timer_us <= m->now_us)
			take_sample(m, &m->cpus[i]);
}
