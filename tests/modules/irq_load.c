// SPDX-License-Identifier: GPL-2.0-only
/* While it is loaded, the CPU that loaded it works in a hard interrupt, and in nothing else. */

#include <linux/hrtimer.h>
#include <linux/module.h>

#include "../../kernel/compat.h"
#include "board.h"

#define PERIOD_NS 200000
#define LEAD_IN_NS (300 * NSEC_PER_MSEC)

static unsigned int percent = 20;
module_param(percent, uint, 0444);
MODULE_PARM_DESC(percent, "the share of the top clock that it takes, after 300 ms");

static struct hrtimer source;

static enum hrtimer_restart interrupt(struct hrtimer *timer)
{
	ktime_t done = ktime_add_ns(ktime_get(), board_stretch_ns(PERIOD_NS / 100 * percent));

	while (ktime_before(ktime_get(), done))
		cpu_relax();
	hrtimer_forward_now(timer, PERIOD_NS);
	return HRTIMER_RESTART;
}

static int __init irq_load_init(void)
{
	hrtimer_setup(&source, interrupt, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&source, LEAD_IN_NS, HRTIMER_MODE_REL_PINNED_HARD);
	return 0;
}
module_init(irq_load_init);

static void __exit irq_load_exit(void)
{
	hrtimer_cancel(&source);
}
module_exit(irq_load_exit);

MODULE_DESCRIPTION("Load in hard interrupts");
MODULE_LICENSE("GPL");
