// SPDX-License-Identifier: GPL-2.0-only
/*
 * The CPU clocks that cpufreq-dt drives. A switch takes what tests/switches.list says,
 * and the new rate begins only after that. More files under board/:
 *
 *   sleeps     how often it sleeps; with 0 it spins
 *   switch_us  how long, each time
 *   lie        if set, the clock reads back as it was last asked to be
 */

#include <linux/clk-provider.h>
#include <linux/delay.h>
#include <linux/math64.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>

#include "board.h"

static struct cpu_clock {
	struct clk_hw hw;
	u32 cpu;
	u32 top_khz;
	u32 third_khz;
	u32 asked_khz;
	u32 khz;
	ktime_t settled_at;
} clocks[BOARD_CPUS];

static u32 sleeps, switch_us, settle_us;
static bool lie;

/* Set on a board whose clocks really slow its CPUs. */
static void (*slow_down)(unsigned int cpu, u32 top_khz, u32 khz);

static struct cpu_clock *clock_of(unsigned int cpu)
{
	while (cpu && !clocks[cpu].top_khz)
		cpu--;
	return &clocks[cpu];
}

static void set_clock(struct cpu_clock *clock, u32 khz)
{
	int cpu;

	if (slow_down && num_possible_cpus() == 1)
		board_meter_clock(khz);
	/* First, as the work so far is then metered, and at the old clock. */
	for_each_possible_cpu(cpu)
		if (slow_down && clock_of(cpu) == clock)
			slow_down(cpu, clock->top_khz, khz);
	WRITE_ONCE(clock->khz, khz);
	board_record(clock->cpu, khz);
}

int board_move(unsigned int cpu, u32 khz)
{
	if (cpu >= BOARD_CPUS || !clocks[cpu].top_khz || !khz)
		return -EINVAL;

	set_clock(&clocks[cpu], khz);
	return 0;
}

static void was_busy(unsigned int cpu, u32 ns)
{
	struct cpu_clock *clock = clock_of(cpu);

	board_meter_busy(clock->cpu, READ_ONCE(clock->khz), ns);
}

bool board_really_slows(void)
{
	return slow_down;
}
EXPORT_SYMBOL_GPL(board_really_slows);

u32 board_stretch_ns(u32 ns)
{
	struct cpu_clock *clock = clock_of(raw_smp_processor_id());
	u32 khz = READ_ONCE(clock->khz);

	if (!khz)
		return ns;

	ns = div_u64((u64)ns * clock->top_khz, khz);
	was_busy(clock->cpu, ns);
	return ns;
}
EXPORT_SYMBOL_GPL(board_stretch_ns);

static unsigned long clock_recalc_rate(struct clk_hw *hw, unsigned long parent_rate)
{
	struct cpu_clock *clock = container_of(hw, struct cpu_clock, hw);

	return (lie ? clock->asked_khz : clock->khz) * 1000UL;
}

static int clock_determine_rate(struct clk_hw *hw, struct clk_rate_request *request)
{
	return 0;
}

/* As the Armada 3720's clock driver does, to let the voltage rise. */
static void settle(struct cpu_clock *clock, u32 khz)
{
	bool from_low = clock->khz < clock->third_khz;

	if (khz == clock->third_khz)
		clock->settled_at = ktime_add_us(ktime_get(), from_low ? settle_us : 0);
	if (khz != clock->top_khz || clock->khz == khz ||
	    (!from_low && ktime_after(ktime_get(), clock->settled_at)))
		return;

	set_clock(clock, clock->third_khz);
	msleep(settle_us / USEC_PER_MSEC);
}

static int clock_set_rate(struct clk_hw *hw, unsigned long rate, unsigned long parent_rate)
{
	struct cpu_clock *clock = container_of(hw, struct cpu_clock, hw);
	u32 i;

	if (settle_us)
		settle(clock, rate / 1000);
	if (!sleeps)
		udelay(switch_us);
	for (i = 0; switch_us && i < sleeps; i++)
		usleep_range(switch_us, switch_us + 1);
	clock->asked_khz = rate / 1000;
	set_clock(clock, clock->asked_khz);
	return 0;
}

static const struct clk_ops clock_ops = {
	.recalc_rate = clock_recalc_rate,
	.determine_rate = clock_determine_rate,
	.set_rate = clock_set_rate,
};

static int clock_probe(struct platform_device *pdev)
{
	struct device_node *node = pdev->dev.of_node, *table, *opp;
	struct clk_init_data init = {
		.name = node->name,
		.ops = &clock_ops,
		.flags = CLK_GET_RATE_NOCACHE,
	};
	struct cpu_clock *clock;
	u32 cpu, boot_khz = 0, entries = 0;
	u64 hz;

	if (of_property_read_u32(node, "first-cpu", &cpu) || cpu >= BOARD_CPUS)
		return -EINVAL;

	clock = &clocks[cpu];
	clock->cpu = cpu;
	clock->hw.init = &init;

	of_property_read_u32(node, "sleeps", &sleeps);
	of_property_read_u32(node, "switch-us", &switch_us);
	of_property_read_u32(node, "settle-us", &settle_us);

	table = of_parse_phandle(node, "operating-points-v2", 0);
	for (opp = of_get_next_child(table, NULL); opp; opp = of_get_next_child(table, opp)) {
		if (of_property_read_u64(opp, "opp-hz", &hz))
			continue;
		if (++entries == 3)
			clock->third_khz = div_u64(hz, 1000);
		clock->top_khz = max_t(u32, clock->top_khz, div_u64(hz, 1000));
		if (!of_property_read_bool(opp, "turbo-mode"))
			boot_khz = max_t(u32, boot_khz, div_u64(hz, 1000));
	}
	of_node_put(table);

	clock->asked_khz = boot_khz;
	set_clock(clock, boot_khz);
	return devm_clk_hw_register(&pdev->dev, &clock->hw) ?:
		       devm_of_clk_add_hw_provider(&pdev->dev, of_clk_hw_simple_get, &clock->hw);
}

static const struct of_device_id clock_ids[] = { { .compatible = "soekris,cpu-clock" }, {} };

static struct platform_driver clock_driver = {
	.probe = clock_probe,
	.driver = { .name = "cpu-clock", .of_match_table = clock_ids },
};

int board_hardware_init(struct dentry *dir)
{
	struct device_node *timer = of_find_compatible_node(NULL, NULL, "soekris,scaled-timer");

	if (timer) {
		slow_down = symbol_get(scaled_timer_set_clock);
		*symbol_get(scaled_timer_was_busy) = was_busy;
	}
	of_node_put(timer);

	debugfs_create_u32("sleeps", 0644, dir, &sleeps);
	debugfs_create_u32("switch_us", 0644, dir, &switch_us);
	debugfs_create_bool("lie", 0644, dir, &lie);
	board_meter_init(dir);
	return platform_driver_register(&clock_driver);
}
