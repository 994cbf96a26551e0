// SPDX-License-Identifier: GPL-2.0-only
/* One CPU, its tasks and packets, and what kernel/ does around the rule, event by event. */

#include <math.h>

#include "../../core/pace.h"
#include "sim.h"

/* What the emulated kernel takes over each of these, at the top clock. */
#define WAKEUP_US 16
#define SAMPLE_US 3.5
#define SWITCH_US 22
#define INTERRUPT_US 5

#define RING 1024
#define NAPI_WEIGHT 64
#define NONE MAX_TASKS
#define NEVER INFINITY
#define CLOSE_US 0.000001

struct task {
	size_t step;
	double wake_us, due_us, left_us;
};

struct machine {
	const struct setup *setup;
	const struct load *load;
	struct result result;
	double now_us;
	unsigned int entry;
	/* Work in interrupts and the worker, which comes before all else. */
	double overhead_us;
	/* The present stretch without idle time, for the bound. */
	double stretch_us, stretch_work_us;

	struct task tasks[MAX_TASKS];
	size_t batch;
	double ring[RING], packet_left_us;
	u32 head, tail, round;

	bool parked, put_off;
	double timer_us, hook_us, sampled_us, packet_us, fell_us, spent_us;
	struct soekris_glimpse glimpse;
	struct soekris_load sampling;
	struct soekris_rule rule;
	struct soekris_usable usable;
	u32 target_khz, jitter;

	/* The switch under way: where to, and when the worker next wants the CPU. */
	u32 writing_khz, sleeps_left;
	double worker_us, began_us;
};

static int running_task(const struct machine *m)
{
	for (int i = MAX_TASKS; i--;)
		if (m->tasks[i].left_us)
			return i;
	return NONE;
}

static bool is_idle(const struct machine *m)
{
	return m->head == m->tail && running_task(m) == NONE;
}

static u32 clock_khz(const struct machine *m)
{
	return m->setup->table[m->entry].frequency;
}

static void set_clock(struct machine *m, u32 khz)
{
	for (m->entry = 0; clock_khz(m) != khz;)
		m->entry++;
}

static void note(double **array, size_t *count, double value)
{
	*array = grow(*array, *count, sizeof(value));
	(*array)[(*count)++] = value;
}

static void unpark(struct machine *m)
{
	if (m->parked)
		m->timer_us = m->now_us + SOEKRIS_FIRST_LOOK_US;
	m->parked = false;
}

/* The scheduler does so once in each of its steps. */
static void call_hook(struct machine *m)
{
	if (floor(m->now_us / SOEKRIS_DEAF_US) == floor(m->hook_us / SOEKRIS_DEAF_US))
		return;

	m->hook_us = m->now_us;
	if (!m->parked)
		return;

	unpark(m);
	m->put_off = !m->load->hz_1000 &&
		     soekris_rule_at_rest(&m->rule, &m->sampling, m->now_us - m->sampled_us,
					  fmin(m->now_us - m->fell_us, U32_MAX));
	m->timer_us += m->put_off * SOEKRIS_PUT_OFF_US;
}

static void sleep_task(struct machine *m, int i)
{
	struct task *task = &m->tasks[i];
	const struct step *step = &m->load->steps[i][task->step];

	task->left_us = 0;
	task->wake_us = NEVER;
	if (task->step == m->load->step_count[i])
		return;

	task->wake_us = step->gap_us + (step->absolute ? 0 : m->now_us);
	if (!task->step || step[-1].ends_burst)
		task->due_us = task->wake_us;
}

static void wake_task(struct machine *m, int i)
{
	m->glimpse.idle_exits += running_task(m) == NONE;
	m->tasks[i].left_us = m->load->steps[i][m->tasks[i].step].work_us + WAKEUP_US;
	m->tasks[i].wake_us = NEVER;
	call_hook(m);
}

static void end_step(struct machine *m, int i)
{
	if (m->load->steps[i][m->tasks[i].step++].ends_burst && !i)
		note(&m->result.took_us, &m->result.took_count, m->now_us - m->tasks[i].due_us);
	sleep_task(m, i);
	call_hook(m);
}

static void begin_packet(struct machine *m)
{
	m->packet_left_us = PACKET_US;
	m->glimpse.softirqs += !m->round++;
	if (!m->parked)
		return;

	if (m->now_us - m->packet_us < SOEKRIS_PACKET_PAIR_US)
		unpark(m);
	m->packet_us = m->now_us;
}

static void end_packet(struct machine *m)
{
	note(&m->result.took_us, &m->result.took_count, m->now_us - m->ring[m->tail++ % RING]);
	m->packet_left_us = 0;
	if (m->head == m->tail || m->round == NAPI_WEIGHT)
		m->round = 0;
}

static void arrive(struct machine *m)
{
	m->overhead_us += INTERRUPT_US;
	for (u32 i = m->load->batches[m->batch++].packets; i--;) {
		if (m->head - m->tail == RING)
			m->result.drops++;
		else
			m->ring[m->head++ % RING] = m->now_us;
	}
}

/* Without a second CPU the worker waits for each round of packets to end. */
static bool worker_may_run(const struct machine *m)
{
	return !m->round || m->load->second_cpu;
}

static void run_worker(struct machine *m)
{
	if (!m->writing_khz) {
		m->worker_us = NEVER;
		if (m->target_khz == clock_khz(m))
			return;
		m->writing_khz = m->target_khz;
		m->sleeps_left = m->setup->sleeps;
		m->began_us = m->now_us;
		m->overhead_us += SWITCH_US;
	}
	m->glimpse.idle_exits += is_idle(m);

	if (m->sleeps_left) {
		m->sleeps_left--;
		m->worker_us = m->now_us + m->setup->sleep_us +
			       SWITCH_US * m->setup->top_khz / clock_khz(m) / m->setup->sleeps;
		return;
	}
	if (!m->setup->sleeps)
		m->overhead_us += m->setup->sleep_us * (double)clock_khz(m) / m->setup->top_khz;

	set_clock(m, m->writing_khz);
	m->writing_khz = 0;
	m->worker_us = m->now_us;
	m->spent_us += m->now_us - m->began_us;
	if (m->now_us >= m->load->from_us) {
		m->result.switching_us += max(m->setup->sleeps, 1U) * m->setup->sleep_us;
		note(&m->result.switched_at_us, &m->result.switches, m->now_us);
	}
}

static struct soekris_setting setting(const struct machine *m)
{
	struct soekris_setting set = {
		.clock_khz = m->target_khz,
		.floor_khz = m->usable.khz[0],
		.top_khz = m->usable.khz[m->usable.count - 1],
		.period_us = m->setup->period_us,
		.up_threshold = m->load->up_threshold ?: 80,
		.hold_us = m->load->hold_us,
		.since_fall_us = fmin(m->now_us - m->fell_us, U32_MAX),
	};

	if (!set.hold_us)
		set.fall_wait_us = soekris_fall_wait_us(soekris_fall_gap_us(m->setup->fragile, 0),
							m->spent_us, set.since_fall_us);
	return set;
}

/* Return whether that has woken the worker. */
static bool vote(struct machine *m)
{
	u32 old_khz = m->target_khz;

	m->target_khz = soekris_select(&m->usable, m->rule.vote_khz);
	if (m->target_khz < old_khz) {
		m->fell_us = m->now_us;
		m->spent_us = 0;
	}
	if (m->target_khz != old_khz && !m->writing_khz)
		m->worker_us = m->now_us;
	return m->target_khz != old_khz;
}

static struct soekris_next decide(struct machine *m, double at_us)
{
	const struct soekris_setting set = setting(m);
	int task = running_task(m);
	struct soekris_sample sample;
	struct soekris_next next;

	if (m->round)
		m->glimpse.context = task == NONE ? SOEKRIS_IDLE_SOFTIRQ : SOEKRIS_TASK_SOFTIRQ;
	else
		m->glimpse.context = task == NONE ? SOEKRIS_IDLE : SOEKRIS_TASK;
	m->glimpse.task = task == NONE ? 0 : task + 1;

	sample = soekris_load_sample(&m->sampling, &m->glimpse,
				     fmin(round(at_us - m->sampled_us), U32_MAX), set.period_us);
	next = soekris_rule_step(&m->rule, &set, &sample);
	if (vote(m) && next.park)
		next = (struct soekris_next){ .us = set.period_us };
	m->sampled_us = at_us;
	return next;
}

static void take_sample(struct machine *m)
{
	u32 deaf_us = ceil(fmax(m->hook_us + SOEKRIS_DEAF_US - m->now_us, 0));
	struct soekris_next next;

	if (m->put_off && running_task(m) != NONE &&
	    m->glimpse.idle_exits - m->sampling.last.idle_exits == 1)
		decide(m, m->now_us - SOEKRIS_PUT_OFF_US);
	m->put_off = false;

	next = decide(m, m->now_us);
	if (next.park && deaf_us && !m->load->hz_1000)
		next = (struct soekris_next){ min(next.us ?: deaf_us, deaf_us), .exact = true };

	m->result.samples += m->now_us >= m->load->from_us;
	m->overhead_us += SAMPLE_US;
	m->parked = next.park;
	m->sampling.parked = next.park;
	/* So that the time before it cannot show in the time after. */
	if (m->now_us < m->load->from_us)
		m->jitter = 0;
	if (next.park)
		m->timer_us = next.us ? m->now_us + next.us : NEVER;
	else
		m->timer_us = m->now_us + soekris_delay_ns(&m->jitter, next) / 1000.0 +
			      SAMPLE_US * m->setup->top_khz / clock_khz(m);
}

static void end_stretch(struct machine *m)
{
	m->result.bound += least_energy(m->setup, &m->usable, m->stretch_work_us, m->stretch_us);
	m->stretch_us = 0;
	m->stretch_work_us = 0;
}

static void account(struct machine *m, double us, bool busy, double work_us)
{
	if (m->now_us < m->load->from_us)
		return;

	m->result.energy += us * (busy ? m->setup->busy_power : m->setup->idle_power)[m->entry];
	m->result.floor_us += clock_khz(m) == m->usable.khz[0] ? us : 0;
	m->result.seconds += us / 1e6;
	if (is_idle(m) && m->stretch_work_us)
		end_stretch(m);
	m->stretch_us += us;
	m->stretch_work_us += work_us;
	if (is_idle(m))
		end_stretch(m);
}

/* Only one that finds a task on a parked CPU matters. */
static double next_tick_us(const struct machine *m)
{
	if (!m->load->hz_1000 || !m->parked || running_task(m) == NONE)
		return NEVER;
	return ceil((floor(m->hook_us / SOEKRIS_DEAF_US) + 1) * SOEKRIS_DEAF_US / 1000) * 1000;
}

static double next_event_us(const struct machine *m)
{
	double us = fmin(m->timer_us, worker_may_run(m) ? m->worker_us : NEVER);

	us = fmin(us, next_tick_us(m));
	for (int i = 0; i < MAX_TASKS; i++)
		us = fmin(us, m->tasks[i].wake_us);
	if (m->batch < m->load->batch_count)
		us = fmin(us, m->load->batches[m->batch].at_us);
	if (m->now_us < m->load->from_us)
		us = fmin(us, m->load->from_us);
	if (m->now_us < m->load->until_us)
		us = fmin(us, m->load->until_us);
	return fmax(us, m->now_us);
}

/* Do the most urgent work until it is done, or the next event. */
static void advance(struct machine *m)
{
	double speed = (double)clock_khz(m) / m->setup->top_khz, *left_us = NULL;
	double until_us = next_event_us(m), us;
	int task = running_task(m);

	if (m->overhead_us)
		left_us = &m->overhead_us;
	else if (m->packet_left_us)
		left_us = &m->packet_left_us;
	else if (task != NONE)
		left_us = &m->tasks[task].left_us;

	if (left_us)
		until_us = fmin(until_us, m->now_us + *left_us / speed);
	us = until_us - m->now_us;
	account(m, us, left_us, left_us && left_us != &m->overhead_us ? us * speed : 0);
	m->now_us = until_us;
	if (!left_us)
		return;

	*left_us -= us * speed;
	if (*left_us > CLOSE_US)
		return;
	if (left_us == &m->overhead_us)
		m->overhead_us = 0;
	else if (left_us == &m->packet_left_us)
		end_packet(m);
	else
		end_step(m, task);
}

static void handle_events(struct machine *m)
{
	while (m->worker_us <= m->now_us && worker_may_run(m))
		run_worker(m);
	for (int i = 0; i < MAX_TASKS; i++)
		if (m->tasks[i].wake_us <= m->now_us)
			wake_task(m, i);
	while (m->batch < m->load->batch_count && m->load->batches[m->batch].at_us <= m->now_us)
		arrive(m);
	if (m->head != m->tail && !m->packet_left_us)
		begin_packet(m);
	if (next_tick_us(m) <= m->now_us)
		call_hook(m);
	if (m->timer_us <= m->now_us)
		take_sample(m);
}

static bool finished(const struct machine *m)
{
	return m->tasks[0].step == m->load->step_count[0] && m->now_us >= m->load->until_us &&
	       m->batch == m->load->batch_count && m->head == m->tail;
}

/* Under soekris if @governed, or else at the top clock throughout. */
struct result simulate(const struct setup *setup, const struct load *load, bool governed)
{
	struct cpufreq_frequency_table table[MAX_ENTRIES + 1];
	u32 usable_khz[MAX_ENTRIES + 1];
	struct machine m = {
		.setup = setup,
		.load = load,
		.rule = SOEKRIS_RULE_START,
		.usable = { .max_khz = setup->top_khz, .khz = usable_khz },
		.target_khz = setup->top_khz,
		.timer_us = governed ? 0 : NEVER,
		.worker_us = NEVER,
		.hook_us = -NEVER,
		.packet_us = -NEVER,
		.fell_us = -NEVER,
	};

	memcpy(table, setup->table, sizeof(table));
	soekris_usable_fill(&m.usable, table, &setup->skips);
	set_clock(&m, setup->top_khz);
	for (int i = 0; i < MAX_TASKS; i++)
		sleep_task(&m, i);

	while (!finished(&m)) {
		handle_events(&m);
		advance(&m);
	}
	end_stretch(&m);
	return m.result;
}

void result_free(struct result *result)
{
	free(result->took_us);
	free(result->switched_at_us);
}
