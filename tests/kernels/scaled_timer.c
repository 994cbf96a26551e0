// SPDX-License-Identifier: GPL-2.0-only
/*
 * A timer that makes QEMU's CPU really slow down. Built into the benchmark's
 * kernel, where it stands in for the ARM architected timer on one-CPU boards.
 *
 * Under -icount every instruction advances the hardware counter by the same
 * amount. This driver multiplies that by top clock / present clock, so at half
 * the clock an instruction takes twice the time, for programs, the kernel and
 * the governor alike.
 */

#include <clocksource/arm_arch_timer.h>
#include <linux/clockchips.h>
#include <linux/clocksource.h>
#include <linux/delay.h>
#include <linux/export.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/of_irq.h>
#include <linux/sched_clock.h>

#include <asm/arch_timer.h>

#define SCALE_SHIFT 16

void scaled_timer_set_clock(u32 top_khz, u32 khz);

static u64 raw_base, scaled_base, deadline;
static u32 slowdown = BIT(SCALE_SHIFT), speed = BIT(SCALE_SHIFT);

static u64 notrace scaled_read(void)
{
	unsigned long flags;
	u64 now;

	raw_local_irq_save(flags);
	now = scaled_base + ((__arch_counter_get_cntvct() - raw_base) * slowdown >> SCALE_SHIFT);
	raw_local_irq_restore(flags);
	return now;
}

static void scaled_control(u32 value)
{
	arch_timer_reg_write_cp15(ARCH_TIMER_VIRT_ACCESS, ARCH_TIMER_REG_CTRL, value);
}

static void scaled_program(void)
{
	s64 left = max_t(s64, deadline - scaled_read(), 0);

	arch_timer_reg_write_cp15(ARCH_TIMER_VIRT_ACCESS, ARCH_TIMER_REG_CVAL,
				  __arch_counter_get_cntvct() + (left * speed >> SCALE_SHIFT));
}

void scaled_timer_set_clock(u32 top_khz, u32 khz)
{
	u32 new_slowdown = div_u64((u64)top_khz << SCALE_SHIFT, khz);
	unsigned long flags;
	u64 raw;

	if (!deadline)
		return;

	local_irq_save(flags);
	raw = __arch_counter_get_cntvct();
	scaled_base += (raw - raw_base) * slowdown >> SCALE_SHIFT;
	raw_base = raw;
	slowdown = new_slowdown;
	speed = DIV_ROUND_UP_ULL(BIT_ULL(2 * SCALE_SHIFT), slowdown);
	scaled_program();
	local_irq_restore(flags);
}
EXPORT_SYMBOL_GPL(scaled_timer_set_clock);

static int scaled_set_next_event(unsigned long delta, struct clock_event_device *event)
{
	deadline = scaled_read() + delta;
	scaled_program();
	scaled_control(ARCH_TIMER_CTRL_ENABLE);
	return 0;
}

static int scaled_shutdown(struct clock_event_device *event)
{
	scaled_control(0);
	return 0;
}

static struct clock_event_device scaled_event = {
	.name = "scaled",
	.features = CLOCK_EVT_FEAT_ONESHOT,
	.rating = 450,
	.set_next_event = scaled_set_next_event,
	.set_state_shutdown = scaled_shutdown,
	.set_state_oneshot_stopped = scaled_shutdown,
};

static irqreturn_t scaled_interrupt(int irq, void *unused)
{
	scaled_control(0);
	scaled_event.event_handler(&scaled_event);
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
static DEFINE_PER_CPU(int, scaled_irq_cookie);

static int __init scaled_timer_init(struct device_node *node)
{
	int irq = of_irq_get(node, ARCH_TIMER_VIRT_PPI);
	u32 hz = arch_timer_get_cntfrq();
	int ret;

	ret = request_percpu_irq(irq, scaled_interrupt, "timer", &scaled_irq_cookie);
	if (ret)
		return ret;

	scaled_delay.freq = hz;
	register_current_timer_delay(&scaled_delay);
	sched_clock_register(scaled_read, 56, hz);
	scaled_event.cpumask = cpumask_of(0);
	clockevents_config_and_register(&scaled_event, hz, 16, INT_MAX);
	enable_percpu_irq(irq, irq_get_trigger_type(irq));
	return clocksource_register_hz(&scaled_source, hz);
}
TIMER_OF_DECLARE(scaled_timer, "soekris,scaled-timer", scaled_timer_init);
