// SPDX-License-Identifier: GPL-2.0-only
/* A board's CPUs at their tasks and packets, event by event. */

#include "machine.h"

/* What the emulated kernel takes over each of these, at the top clock. */
#define WAKEUP_US 3
#define SLEEP_US 8

#define NAPI_WEIGHT 64
#define CLOSE_US 0.000001

static const struct step *step_of(const struct machine *m, u32 number)
{
	return &m->load->steps[number - 1];
}

/* Set the task's alarm, once the step that it waits for has ended. */
static void release(struct machine *m, struct task *task)
{
	const struct step *step = step_of(m, task->step);

	if (step->after && !m->result.ended_us[step->after])
		return;

	task->wake_us = m->result.ended_us[step->after] + step->wait_us;
	m->result.due_us[task->step] = task->wake_us;
	if (step->after && step->wait_us && step_of(m, step->after)->cpu != step->cpu)
		task->alarm_on = &m->cpus[step_of(m, step->after)->cpu];
	m->wake_us = min(m->wake_us, task->wake_us);
}

static void end_step(struct machine *m, struct task *task)
{
	u32 number = task->step;

	m->result.ended_us[number] = m->now_us;
	m->steps_left -= !!step_of(m, number)->job;
	task->step = m->next_step[number];
	task->left_us = 0;
	task->cpu->overhead_us += SLEEP_US;
	task->cpu->reschedule = true;
	governor_hook(m, task->cpu);

	for (struct task *other = m->tasks; other < m->tasks + m->load->tasks; other++)
		if (other->step && (other == task || step_of(m, other->step)->after == number))
			release(m, other);
}

static void wake_tasks(struct machine *m)
{
	m->wake_us = NEVER;
	for (struct task *task = m->tasks; task < m->tasks + m->load->tasks; task++) {
		if (task->wake_us <= m->now_us && task->alarm_on) {
			task->alarm_on->overhead_us += INTERRUPT_US;
			task->wake_us += INTERRUPT_US / speed_of(task->alarm_on);
			task->alarm_on = NULL;
		} else if (task->wake_us <= m->now_us) {
			task->cpu = &m->cpus[step_of(m, task->step)->cpu];
			task->left_us = step_of(m, task->step)->work_us + WAKEUP_US;
			task->wake_us = NEVER;
			task->cpu->overhead_us += INTERRUPT_US;
			task->cpu->reschedule = true;
			governor_hook(m, task->cpu);
		}
		m->wake_us = min(m->wake_us, task->wake_us);
	}
}

/* The task with the least work left, as one that has just woken mostly preempts a long one. */
static void schedule(struct machine *m, struct cpu *cpu)
{
	struct task *next = NULL;

	for (struct task *task = m->tasks; task < m->tasks + m->load->tasks; task++)
		if (task->left_us && task->cpu == cpu && (!next || task->left_us < next->left_us))
			next = task;
	cpu->snapshot.idle_exits += next && !cpu->running;
	cpu->waking |= next && !cpu->running;
	cpu->running = next;
	cpu->reschedule = false;
}

static void arrive(struct machine *m, struct cpu *cpu, u32 packets)
{
	cpu->overhead_us += INTERRUPT_US;
	while (packets--) {
		if (cpu->head - cpu->tail == RING)
			m->result.drops++;
		else
			cpu->ring[cpu->head++ % RING] = m->now_us;
	}
}

static void begin_packet(struct machine *m, struct cpu *cpu)
{
	cpu->packet_left_us = PACKET_US;
	cpu->snapshot.softirqs += !cpu->round++;
	governor_packet(m, cpu);
}

static void end_packet(struct machine *m, struct cpu *cpu)
{
	double came_us = cpu->ring[cpu->tail++ % RING];

	if (came_us >= m->load->from_us)
		note(&m->result.packet_waits, m->now_us - came_us);
	cpu->packet_left_us = 0;
	if (cpu->head == cpu->tail || cpu->round == NAPI_WEIGHT)
		cpu->round = 0;
}

static double next_batch_us(const struct machine *m)
{
	return m->batch < m->load->batch_count ? m->load->batches[m->batch].at_us : NEVER;
}

static void handle_events(struct machine *m)
{
	struct cpu *cpu, *end = m->cpus + m->setup->cpus;

	if (m->wake_us <= m->now_us)
		wake_tasks(m);
	for (cpu = m->cpus; cpu < end; cpu++)
		if (cpu->reschedule)
			schedule(m, cpu);
	/* Before the next round of packets begins, which would keep the worker out. */
	governor_run(m);

	for (; next_batch_us(m) <= m->now_us; m->batch++)
		for (cpu = m->load->everywhere ? m->cpus : end - 1; cpu < end; cpu++)
			arrive(m, cpu, m->load->batches[m->batch].packets);
	for (cpu = m->cpus; cpu < end; cpu++)
		if (cpu->head != cpu->tail && !cpu->packet_left_us)
			begin_packet(m, cpu);
}

/* What is left of the CPU's most urgent work; NULL if it is idle. */
static double *work_in_hand(struct cpu *cpu)
{
	if (cpu->overhead_us)
		return &cpu->overhead_us;
	if (cpu->packet_left_us)
		return &cpu->packet_left_us;
	return cpu->running ? &cpu->running->left_us : NULL;
}

static double next_event_us(struct machine *m)
{
	double us = min(governor_next_us(m), min(m->wake_us, next_batch_us(m)));

	if (m->now_us < m->load->from_us)
		us = min(us, m->load->from_us);
	if (m->now_us < m->load->until_us)
		us = min(us, m->load->until_us);
	for (struct cpu *cpu = m->cpus; cpu < m->cpus + m->setup->cpus; cpu++)
		if (work_in_hand(cpu))
			us = min(us, m->now_us + *work_in_hand(cpu) / speed_of(cpu));
	return max(us, m->now_us);
}

static void end_stretch(struct machine *m, struct cpu *cpu)
{
	m->result.bound += least_energy(cpu->policy->cluster, &cpu->policy->usable,
					cpu->stretch_work_us, cpu->stretch_us);
	cpu->stretch_us = 0;
	cpu->stretch_work_us = 0;
}

static void account(struct machine *m, struct cpu *cpu, double us)
{
	const struct policy *policy = cpu->policy;
	const struct cluster *cluster = policy->cluster;
	bool loaded = cpu->packet_left_us || cpu->running;

	m->result.energy += us * (work_in_hand(cpu) ? cluster->busy_power :
						      cluster->idle_power)[policy->entry];
	if (clock_khz(policy) == soekris_select(&policy->usable, 0))
		m->result.floor_us += us / m->setup->cpus;

	if (loaded != !!cpu->stretch_work_us)
		end_stretch(m, cpu);
	cpu->stretch_us += us;
	cpu->stretch_work_us += loaded && !cpu->overhead_us ? us * speed_of(cpu) : 0;
}

static void work(struct machine *m, struct cpu *cpu, double us)
{
	double *left_us = work_in_hand(cpu);

	if (!left_us)
		return;

	*left_us -= us * speed_of(cpu);
	if (*left_us > CLOSE_US)
		return;
	if (left_us == &cpu->overhead_us) {
		cpu->overhead_us = 0;
		cpu->waking = false;
	} else if (left_us == &cpu->packet_left_us) {
		end_packet(m, cpu);
	} else {
		end_step(m, cpu->running);
	}
}

static void advance(struct machine *m)
{
	double until_us = next_event_us(m), us = until_us - m->now_us;
	bool counts = m->now_us >= m->load->from_us;

	m->result.seconds += counts * us / SECONDS;
	m->now_us = until_us;
	for (struct cpu *cpu = m->cpus; cpu < m->cpus + m->setup->cpus; cpu++) {
		if (counts)
			account(m, cpu, us);
		work(m, cpu, us);
	}
}

static bool finished(const struct machine *m)
{
	if (m->steps_left || m->now_us < m->load->until_us || m->batch < m->load->batch_count)
		return false;
	for (unsigned int i = 0; i < m->setup->cpus; i++)
		if (m->cpus[i].head != m->cpus[i].tail)
			return false;
	return true;
}

static void start_tasks(struct machine *m)
{
	for (u32 number = m->load->step_count; number; number--) {
		struct task *task = &m->tasks[step_of(m, number)->task];

		m->next_step[number] = task->step;
		task->step = number;
		m->steps_left += !!step_of(m, number)->job;
	}
	for (struct task *task = m->tasks; task < m->tasks + m->load->tasks; task++) {
		task->wake_us = NEVER;
		if (task->step)
			release(m, task);
	}
}

/* Under soekris if @governed, or else at the top clock throughout. */
struct result simulate(const struct setup *setup, const struct load *load, bool governed)
{
	struct machine m = {
		.setup = setup,
		.load = load,
		.result.due_us = zeroed(load->step_count + 1, sizeof(double)),
		.result.ended_us = zeroed(load->step_count + 1, sizeof(double)),
		.wake_us = NEVER,
		.tasks = zeroed(load->tasks + 1, sizeof(struct task)),
		.next_step = zeroed(load->step_count + 1, sizeof(u32)),
	};

	governor_start(&m, governed);
	start_tasks(&m);
	while (!finished(&m)) {
		handle_events(&m);
		advance(&m);
	}
	for (unsigned int i = 0; i < setup->cpus; i++)
		end_stretch(&m, &m.cpus[i]);
	free(m.tasks);
	free(m.next_step);
	return m.result;
}

void result_free(struct result *result)
{
	free(result->due_us);
	free(result->ended_us);
	free(result->packet_waits.us);
	for (int i = 0; i < MAX_POLICIES; i++)
		free(result->switches[i].us);
}
