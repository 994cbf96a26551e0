// SPDX-License-Identifier: GPL-2.0-only
/*
 * debugfs's timer_cost: the nanoseconds spent in timer interrupts on all CPUs since
 * it was last read.
 *
 * Under -icount the CPUs take turns, so a handler that is cut short seems to last
 * through the others' turns. Those are counted at the mean length of the rest.
 */

#include <linux/debugfs.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/math64.h>
#include <linux/module.h>
#include <linux/of_irq.h>
#include <linux/sched/clock.h>

#define VIRTUAL_TIMER 2
#define CUT_SHORT_NS 20000

static irq_handler_t handler;
static atomic_t all, whole, whole_ns;

static irqreturn_t timed_handler(int irq, void *data)
{
	u64 ns = sched_clock();
	irqreturn_t ret = handler(irq, data);

	ns = sched_clock() - ns;
	atomic_inc(&all);
	if (ns < CUT_SHORT_NS) {
		atomic_inc(&whole);
		atomic_add(ns, &whole_ns);
	}
	return ret;
}

static int cost_get(void *unused, u64 *ns)
{
	*ns = div_u64((u64)atomic_xchg(&whole_ns, 0) * atomic_xchg(&all, 0),
		      atomic_xchg(&whole, 0) ?: 1);
	return 0;
}
DEFINE_SIMPLE_ATTRIBUTE(cost_fops, cost_get, NULL, "%llu\n");

static int __init cost_init(void)
{
	int irq = of_irq_get(of_find_node_by_path("/timer"), VIRTUAL_TIMER);
	struct irqaction *action;

	if (irq <= 0)
		return -ENODEV;

	action = irq_data_to_desc(irq_get_irq_data(irq))->action;
	handler = action->handler;
	smp_store_release(&action->handler, timed_handler); /* after handler is set */
	debugfs_create_file("timer_cost", 0444, NULL, NULL, &cost_fops);
	return 0;
}
module_init(cost_init);

MODULE_DESCRIPTION("Time spent in timer interrupts");
MODULE_LICENSE("GPL");
