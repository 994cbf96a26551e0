// SPDX-License-Identifier: GPL-2.0-only
/*
 * board/meter: "kHz nanoseconds instructions" for each frequency, since boot.
 *
 * The energy model needs the true busy time, which the kernel's own accounting
 * gets wrong during softirqs. Under -icount QEMU's PMU counts every instruction
 * of every CPU, and each takes a fixed number of cycles.
 */

#include <linux/ktime.h>
#include <linux/seq_file.h>
#include <linux/smp.h>
#include <linux/timer.h>

#include "board.h"

#define PMU_INSTRUCTIONS 0x08

static struct level {
	u32 khz;
	u64 ns;
	u64 instructions;
} levels[32], *level = levels;

static u64 last_ns;
static u32 last_count;
static struct timer_list unwrap;

static void pmu_start(void *unused)
{
	asm volatile("mcr p15, 0, %0, c9, c12, 5" : : "r"(0)); /* PMSELR */
	asm volatile("mcr p15, 0, %0, c9, c13, 1" : : "r"(PMU_INSTRUCTIONS)); /* PMXEVTYPER */
	asm volatile("mcr p15, 0, %0, c9, c12, 1" : : "r"(1)); /* PMCNTENSET */
	asm volatile("mcr p15, 0, %0, c9, c12, 0" : : "r"(1)); /* PMCR */
}

/* On CPU 0, with interrupts off. */
static void update(void *unused)
{
	u64 ns = ktime_get_ns();
	u32 count;

	asm volatile("mrc p15, 0, %0, c9, c13, 2" : "=r"(count)); /* PMXEVCNTR */
	level->ns += ns - last_ns;
	level->instructions += count - last_count;
	last_ns = ns;
	last_count = count;
}

/* Only one-CPU boards call this; on others, all time is counted under 0 kHz. */
void board_meter_clock(u32 khz)
{
	unsigned long flags;

	local_irq_save(flags);
	update(NULL);
	for (level = levels; level < &levels[ARRAY_SIZE(levels) - 1]; level++)
		if (!level->khz || level->khz == khz)
			break;
	level->khz = khz;
	local_irq_restore(flags);
}

/* The counter wraps after 8 busy seconds. Being deferrable, this wakes nothing. */
static void unwrap_counter(struct timer_list *timer)
{
	local_irq_disable();
	update(NULL);
	local_irq_enable();
	mod_timer(timer, jiffies + 2 * HZ);
}

static int meter_show(struct seq_file *file, void *unused)
{
	struct level *each;

	smp_call_function_single(0, update, NULL, true);
	if (!timer_pending(&unwrap))
		add_timer_on(&unwrap, 0);

	for (each = levels; each < levels + ARRAY_SIZE(levels) && each->ns; each++)
		seq_printf(file, "%u %llu %llu\n", each->khz, each->ns, each->instructions);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(meter);

void board_meter_init(struct dentry *dir)
{
	smp_call_function_single(0, pmu_start, NULL, true);
	timer_setup(&unwrap, unwrap_counter, TIMER_DEFERRABLE | TIMER_PINNED);
	debugfs_create_file("meter", 0444, dir, NULL, &meter_fops);
}
