// SPDX-License-Identifier: GPL-2.0-only
/*
 * board/meter. Writing a number restarts it that many milliseconds later, when the
 * writer has gone to sleep. A read gives, since then:
 *
 *   since MICROSECONDS
 *   interrupts CPU COUNT
 *   level KHZ NANOSECONDS INSTRUCTIONS
 *   busy POLICY KHZ NANOSECONDS
 *
 * The energy model needs the true busy time, which the kernel's own accounting
 * gets wrong during softirqs. Under -icount QEMU's PMU counts every instruction
 * of every CPU, and each takes a fixed number of cycles. With several CPUs that
 * tells nothing of any one, and the last line gives the time that a policy's CPUs were
 * busy at that clock: all of it if the clocks really slow them, or else the packets'.
 */

#include <linux/hrtimer.h>
#include <linux/kernel_stat.h>
#include <linux/seq_file.h>
#include <linux/smp.h>
#include <linux/timer.h>

#include "../../kernel/compat.h"
#include "board.h"

#define PMU_INSTRUCTIONS 0x08

static struct level {
	u32 khz;
	u64 ns;
	u64 instructions;
} levels[32], *level = levels;

static struct busy {
	u32 khz;
	atomic64_t ns;
} busy[BOARD_CPUS][32];

static u64 since_ns, last_ns;
static u32 last_count;
static DEFINE_PER_CPU(unsigned long, interrupts_before);
static struct hrtimer restart;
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

void board_meter_busy(unsigned int cpu, u32 khz, u32 ns)
{
	struct busy *slot = busy[cpu];

	while (slot < &busy[cpu][ARRAY_SIZE(*busy) - 1] && READ_ONCE(slot->khz) != khz &&
	       cmpxchg(&slot->khz, 0, khz))
		slot++;
	atomic64_add(ns, &slot->ns);
}

/* The counter wraps after 8 busy seconds. Being deferrable, this wakes nothing. */
static void unwrap_counter(struct timer_list *timer)
{
	local_irq_disable();
	update(NULL);
	local_irq_enable();
	mod_timer(timer, jiffies + 2 * HZ);
}

static enum hrtimer_restart restart_now(struct hrtimer *timer)
{
	int i;

	update(NULL);
	since_ns = last_ns;
	for (i = 0; i < ARRAY_SIZE(levels); i++)
		levels[i] = (struct level){ .khz = levels[i].khz };
	memset(busy, 0, sizeof(busy));
	for_each_online_cpu(i)
		per_cpu(interrupts_before, i) = kstat_cpu_irqs_sum(i);
	return HRTIMER_NORESTART;
}

static void restart_later(void *ms)
{
	hrtimer_start(&restart, ms_to_ktime(*(u32 *)ms), HRTIMER_MODE_REL_PINNED);
	if (!timer_pending(&unwrap))
		mod_timer(&unwrap, jiffies + 2 * HZ);
}

static ssize_t meter_write(struct file *file, const char __user *text, size_t len, loff_t *pos)
{
	u32 ms;

	if (kstrtou32_from_user(text, len, 10, &ms))
		return -EINVAL;
	return smp_call_function_single(0, restart_later, &ms, true) ?: len;
}

static int meter_show(struct seq_file *file, void *unused)
{
	int cpu, i;

	smp_call_function_single(0, update, NULL, true);
	seq_printf(file, "since %lld\n", ktime_to_us(since_ns));
	for_each_online_cpu(i)
		seq_printf(file, "interrupts %d %lu\n", i,
			   kstat_cpu_irqs_sum(i) - per_cpu(interrupts_before, i));
	for (i = 0; i < ARRAY_SIZE(levels); i++)
		if (levels[i].ns)
			seq_printf(file, "level %u %llu %llu\n", levels[i].khz, levels[i].ns,
				   levels[i].instructions);
	for_each_possible_cpu(cpu)
		for (i = 0; i < ARRAY_SIZE(*busy) && busy[cpu][i].khz; i++)
			seq_printf(file, "busy %d %u %lld\n", cpu, busy[cpu][i].khz,
				   atomic64_read(&busy[cpu][i].ns));
	return 0;
}

static int meter_open(struct inode *inode, struct file *file)
{
	return single_open(file, meter_show, NULL);
}

static const struct file_operations meter_fops = {
	.owner = THIS_MODULE,
	.open = meter_open,
	.read = seq_read,
	.write = meter_write,
	.llseek = seq_lseek,
	.release = single_release,
};

void board_meter_init(struct dentry *dir)
{
	smp_call_function_single(0, pmu_start, NULL, true);
	timer_setup(&unwrap, unwrap_counter, TIMER_DEFERRABLE | TIMER_PINNED);
	hrtimer_setup(&restart, restart_now, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED);
	debugfs_create_file("meter", 0644, dir, NULL, &meter_fops);
}
