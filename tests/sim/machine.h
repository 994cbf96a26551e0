/* SPDX-License-Identifier: GPL-2.0-only */
/* What machine.c, which does the work, shares with governor.c, which stands in for kernel/. */
#ifndef _SIM_MACHINE_H
#define _SIM_MACHINE_H

#include <math.h>

#include "../../core/look.h"
#include "../../core/pace.h"
#include "sim.h"

#define RING 1024
#define NEVER INFINITY
/* What the emulated kernel takes over an interrupt, at the top clock. */
#define INTERRUPT_US 5

struct task {
	/* Its present step, or 0 after the last. */
	u32 step;
	double wake_us, left_us;
	struct cpu *cpu;
	/* An alarm goes off on the CPU that has set it, which then interrupts the task's. */
	struct cpu *alarm_on;
};

struct policy {
	const struct cluster *cluster;
	unsigned int entry;
	u32 room[USABLE_ROOM], target_khz;
	struct soekris_usable usable;
	struct soekris_pace pace;

	/* The switch under way: where to, and when the worker next wants a CPU. */
	u32 writing_khz, sleeps_left;
	double worker_us, began_us, switching_us;
	struct cpu *voter;
};

struct cpu {
	struct policy *policy;
	/* Work in interrupts and the worker, which comes before all else. */
	double overhead_us;
	/* The present stretch without idle time, for the bound. */
	double stretch_us, stretch_work_us;
	struct task *running;
	/* With @waking, the interrupt that has woken that task has not yet left the idle task. */
	bool reschedule, waking;

	double ring[RING], packet_left_us;
	u32 head, tail, round;

	struct soekris_snapshot snapshot;
	struct soekris_load load;
	struct soekris_rule rule;
	bool parked;
	double timer_us, hook_us, sampled_us;
	struct soekris_lone_packets lone;
	u32 jitter;
};

struct machine {
	const struct setup *setup;
	const struct load *load;
	struct result result;
	double now_us, wake_us;
	struct cpu cpus[MAX_CPUS];
	struct policy policies[MAX_POLICIES];
	struct soekris_budget budget;

	struct task *tasks;
	/* By a step's number: its task's next one. */
	u32 *next_step;
	u32 steps_left;
	size_t batch;
};

static inline u32 clock_khz(const struct policy *policy)
{
	return policy->cluster->table[policy->entry].frequency;
}

static inline double speed_of(const struct cpu *cpu)
{
	return (double)clock_khz(cpu->policy) / cpu->policy->cluster->top_khz;
}

/* governor.c */
void governor_start(struct machine *m, bool governed);
void governor_hook(struct machine *m, struct cpu *cpu);
void governor_packet(struct machine *m, struct cpu *cpu);
double governor_next_us(struct machine *m);
void governor_run(struct machine *m);

#endif /* _SIM_MACHINE_H */
