// SPDX-License-Identifier: GPL-2.0-only
/* A fixed loop whose speed depends on the clock and on nothing else. */

#include <sched.h>
#include <unistd.h>

#include "system/workload.h"
#include "util/file.h"

#define STEPS_PER_ROUND 32
/* Chunks grow: a fast CPU then seldom reads the time, and a slow one does not overrun by much. */
#define FIRST_CHUNK_STEPS (8 * 1024)
#define LAST_CHUNK_STEPS (256 * 1024)
/* Short enough to fit between other tasks' turns. */
#define SLICE_SECONDS 0.001
#define SLICES 30

#define STAT_LIMIT (1024 * 1024)

/* Fails if this process may use none of the policy's CPUs. */
bool workload_move_to(const struct policy *policy)
{
	/* The last CPU is the least likely to be serving interrupts. */
	for (unsigned int i = policy->nr_cpus; i--;) {
		cpu_set_t set = { 0 };

		CPU_SET(policy->cpus[i], &set);
		if (!sched_setaffinity(0, sizeof(set), &set))
			return true;
	}
	return false;
}

/* Each step needs the result of the last, and the compiler may neither merge nor drop them. */
void workload_run(double steps)
{
	unsigned int a = 1, b = 2;

	for (unsigned long rounds = steps / STEPS_PER_ROUND; rounds; rounds--) {
#pragma GCC unroll 16
		for (int i = 0; i < STEPS_PER_ROUND / 2; i++) {
			a += b;
			__asm__ __volatile__("" : "+r"(a));
			b ^= a;
			__asm__ __volatile__("" : "+r"(b));
		}
	}
}

static double run_for(double seconds)
{
	double start = time_now(), elapsed;
	unsigned int chunk = FIRST_CHUNK_STEPS;
	double steps = 0;

	do {
		workload_run(chunk);
		steps += chunk;
		chunk = MIN(2 * chunk, LAST_CHUNK_STEPS);
		elapsed = time_now() - start;
	} while (elapsed < seconds);
	return steps / elapsed;
}

void workload_spin(unsigned int ms)
{
	run_for(ms / 1e3);
}

double workload_slice(void)
{
	return run_for(SLICE_SECONDS);
}

/* Other work can only make a slice slower, so the fastest one is the CPU's own speed. */
double workload_speed(void)
{
	double best = 0;

	for (int i = 0; i < SLICES; i++) {
		double speed = workload_slice();

		best = MAX(best, speed);
	}
	return best;
}

/* How long the CPU that this runs on has spent in interrupts, which slow every slice. */
double workload_interrupt_time(void)
{
	__freed char *text = read_file("/proc/stat", STAT_LIMIT, NULL);
	struct brief name = brief_format("\ncpu%d ", sched_getcpu());
	char *field = strstr(text, name.text);
	double hz = sysconf(_SC_CLK_TCK);

	/* user, nice, system, idle and iowait come before irq and softirq. */
	return field ? sum_columns(field + strlen(name.text), 1 << 5 | 1 << 6) / hz : 0;
}
