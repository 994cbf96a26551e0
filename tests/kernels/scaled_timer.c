// SPDX-License-Identifier: GPL-2.0-only
/*
 * A timer that makes QEMU's CPUs really slow down. Built into the benchmark's
 * kernel, where it stands in for the ARM architected timer.
 *
 * Under -icount every instruction, of any CPU, advances the hardware counter by the
 * same amount. This driver divides that by the sum of clock / top clock over the CPUs
 * that are not idle. So at half the clock an instruction takes twice the time, for
 * programs, the kernel and the governor alike. That is exact while one CPU is busy.
 * Several that are busy at once each run at the mean of their clocks.
 *
 * A CPU can set only its own hardware timer. So whichever changes the scale sets that
 * for the next event of any CPU, and passes the interrupt on if it is another's.
 */

#include <clocksource/arm_arch_timer.h>
#include <linux/clockchips.h>
#include <linux/clocksource.h>
#include <linux/cpuhotplug.h>
#include <linux/delay.h>
#include <linux/export.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/of_irq.h>
#include <linux/sched_clock.h>

#include <asm/arch_timer.h>
#include <asm/proc-fns.h>
#include <asm/system_misc.h>

#define SCALE_SHIFT 15
#define NEVER U64_MAX

void scaled_timer_set_clock(unsigned int cpu, u32 top_khz, u32 khz);

/* If set, it is told how long a CPU has been busy, before it idles or its clock changes. */
void (*scaled_timer_was_busy)(unsigned int cpu, u32 ns);
EXPORT_SYMBOL_GPL(scaled_timer_was_busy);

struct scaled_cpu {
	struct clock_event_device event;
	u64 deadline, told_at;
	u32 speed;
	bool idle;
};

static DEFINE_PER_CPU(struct scaled_cpu, scaled_cpus) = {
	.deadline = NEVER,
	.speed = BIT(SCALE_SHIFT),
	.idle = true,
};

/* Bare, as a real timer costs next to nothing. */
static arch_spinlock_t scaled_lock = __ARCH_SPIN_LOCK_UNLOCKED;
static u64 raw_base, scaled_base;
static u32 slowdown = BIT(SCALE_SHIFT), speed = BIT(SCALE_SHIFT), scaled_hz;
static int scaled_irq;

static u64 notrace scale(u64 raw)
{
	return scaled_base + ((raw - raw_base) * slowdown >> SCALE_SHIFT);
}

static u64 notrace scaled_read(void)
{
	unsigned long flags;
	u64 now;

	raw_local_irq_save(flags);
	arch_spin_lock(&scaled_lock);
	now = scale(__arch_counter_get_cntvct());
	arch_spin_unlock(&scaled_lock);
	raw_local_irq_restore(flags);
	return now;
}

static void scaled_program(void)
{
	u64 raw = __arch_counter_get_cntvct(), now = scale(raw), first = NEVER;
	int cpu;

	for (cpu = 0; cpu < nr_cpu_ids; cpu++)
		first = min(first, per_cpu(scaled_cpus, cpu).deadline);
	if (first != NEVER)
		arch_timer_reg_write_cp15(ARCH_TIMER_VIRT_ACCESS, ARCH_TIMER_REG_CVAL,
					  raw + 1 +
						  ((max(first, now) - now) * speed >> SCALE_SHIFT));
	arch_timer_reg_write_cp15(ARCH_TIMER_VIRT_ACCESS, ARCH_TIMER_REG_CTRL,
				  first != NEVER ? ARCH_TIMER_CTRL_ENABLE : 0);
}

static void scaled_rescale(void)
{
	u64 raw = __arch_counter_get_cntvct();
	u32 sum = 0;
	int cpu;

	for (cpu = 0; cpu < nr_cpu_ids; cpu++)
		if (!per_cpu(scaled_cpus, cpu).idle)
			sum += per_cpu(scaled_cpus, cpu).speed;
	scaled_base = scale(raw);
	raw_base = raw;
	slowdown = BIT(2 * SCALE_SHIFT) / (sum ?: BIT(SCALE_SHIFT));
	speed = DIV_ROUND_UP(BIT(2 * SCALE_SHIFT), slowdown);
	scaled_program();
}

/* Just after a rescaling. One CPU alone is metered by its instructions instead. */
static void scaled_tell(unsigned int cpu, bool was_busy)
{
	struct scaled_cpu *sc = per_cpu_ptr(&scaled_cpus, cpu);
	u64 ticks = scaled_base - sc->told_at;

	sc->told_at = scaled_base;
	if (was_busy && scaled_timer_was_busy && nr_cpu_ids > 1)
		scaled_timer_was_busy(cpu, min_t(u64, ticks * (NSEC_PER_SEC / scaled_hz), U32_MAX));
}

void scaled_timer_set_clock(unsigned int cpu, u32 top_khz, u32 khz)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	arch_spin_lock(&scaled_lock);
	per_cpu(scaled_cpus, cpu).speed = div_u64((u64)khz << SCALE_SHIFT, top_khz);
	scaled_rescale();
	scaled_tell(cpu, !per_cpu(scaled_cpus, cpu).idle);
	arch_spin_unlock(&scaled_lock);
	raw_local_irq_restore(flags);
}
EXPORT_SYMBOL_GPL(scaled_timer_set_clock);

static void scaled_set_idle(bool idle)
{
	arch_spin_lock(&scaled_lock);
	this_cpu_ptr(&scaled_cpus)->idle = idle;
	scaled_rescale();
	scaled_tell(smp_processor_id(), idle);
	arch_spin_unlock(&scaled_lock);
}

static void scaled_idle(void)
{
	scaled_set_idle(true);
	cpu_do_idle();
	scaled_set_idle(false);
}

static int scaled_set_deadline(u64 delta)
{
	arch_spin_lock(&scaled_lock);
	this_cpu_ptr(&scaled_cpus)->deadline = delta == NEVER ?
						       NEVER :
						       scale(__arch_counter_get_cntvct()) + delta;
	scaled_program();
	arch_spin_unlock(&scaled_lock);
	return 0;
}

static int scaled_set_next_event(unsigned long delta, struct clock_event_device *event)
{
	return scaled_set_deadline(delta);
}

static int scaled_shutdown(struct clock_event_device *event)
{
	return scaled_set_deadline(NEVER);
}

static irqreturn_t scaled_interrupt(int irq, void *data)
{
	struct scaled_cpu *self = data;
	struct cpumask due = {};
	bool own;
	u64 now;
	int cpu;

	arch_spin_lock(&scaled_lock);
	now = scale(__arch_counter_get_cntvct());
	for (cpu = 0; cpu < nr_cpu_ids; cpu++) {
		if (per_cpu(scaled_cpus, cpu).deadline <= now) {
			per_cpu(scaled_cpus, cpu).deadline = NEVER;
			__cpumask_set_cpu(cpu, &due);
		}
	}
	scaled_program();
	arch_spin_unlock(&scaled_lock);

	own = cpumask_test_and_clear_cpu(smp_processor_id(), &due);
	if (!cpumask_empty(&due)) {
		tick_broadcast(&due);
		/* QEMU's CPUs take turns. */
		asm volatile("yield");
	}
	if (own)
		self->event.event_handler(&self->event);
	return IRQ_HANDLED;
}

static u64 scaled_source_read(struct clocksource *source)
{
	return scaled_read();
}

static struct clocksource scaled_source = {
	.name = "scaled",
	.rating = 400,
	.read = scaled_source_read,
	.mask = CLOCKSOURCE_MASK(56),
	.flags = CLOCK_SOURCE_IS_CONTINUOUS,
};

static unsigned long scaled_delay_read(void)
{
	return scaled_read();
}

static struct delay_timer scaled_delay = { .read_current_timer = scaled_delay_read };

static int scaled_starting(unsigned int cpu)
{
	struct clock_event_device *event = &this_cpu_ptr(&scaled_cpus)->event;

	*event = (struct clock_event_device){
		.name = "scaled",
		.features = CLOCK_EVT_FEAT_ONESHOT,
		.rating = 450,
		.cpumask = cpumask_of(cpu),
		.set_next_event = scaled_set_next_event,
		.set_state_shutdown = scaled_shutdown,
		.set_state_oneshot_stopped = scaled_shutdown,
	};
	scaled_set_idle(false);
	clockevents_config_and_register(event, scaled_hz, 16, INT_MAX);
	enable_percpu_irq(scaled_irq, irq_get_trigger_type(scaled_irq));
	return 0;
}

static int __init scaled_timer_init(struct device_node *node)
{
	int ret;

	scaled_irq = of_irq_get(node, ARCH_TIMER_VIRT_PPI);
	scaled_hz = arch_timer_get_cntfrq();
	ret = request_percpu_irq(scaled_irq, scaled_interrupt, "timer", &scaled_cpus);
	if (ret)
		return ret;

	if (num_possible_cpus() > 1)
		arm_pm_idle = scaled_idle;
	scaled_delay.freq = scaled_hz;
	register_current_timer_delay(&scaled_delay);
	sched_clock_register(scaled_read, 56, scaled_hz);
	ret = cpuhp_setup_state(CPUHP_AP_ARM_ARCH_TIMER_STARTING, "scaled", scaled_starting, NULL);
	return ret ?: clocksource_register_hz(&scaled_source, scaled_hz);
}
TIMER_OF_DECLARE(scaled_timer, "soekris,scaled-timer", scaled_timer_init);
