// SPDX-License-Identifier: GPL-2.0-only
/* The P-state register that acpi-cpufreq drives, read back after each of its switches. */

#include <linux/io.h>
#include <linux/module.h>

#include <trace/events/power.h>

#include "board.h"

#define PSTATE_PORT 0x3ff

static unsigned int pstates[16], pstate_count;
module_param_array(pstates, uint, &pstate_count, 0444);
MODULE_PARM_DESC(pstates, "the frequency of each P-state in kHz, descending");

static u32 register_khz(void)
{
	u8 state = inb(PSTATE_PORT);

	return state < pstate_count ? pstates[state] : 1;
}

static void switched(void *unused, unsigned int khz, unsigned int cpu)
{
	/* The event fires for each CPU of the one policy. */
	if (!cpu)
		board_record(0, register_khz());
}

int board_move(unsigned int cpu, u32 khz)
{
	unsigned int state;

	for (state = 0; state < pstate_count; state++) {
		if (pstates[state] == khz) {
			outb(state, PSTATE_PORT);
			board_record(0, register_khz());
			return 0;
		}
	}
	return -EINVAL;
}

bool board_really_slows(void)
{
	return false;
}
EXPORT_SYMBOL_GPL(board_really_slows);

u32 board_stretch_ns(u32 ns)
{
	return pstate_count ? div_u64((u64)ns * pstates[0], register_khz()) : ns;
}
EXPORT_SYMBOL_GPL(board_stretch_ns);

int board_hardware_init(struct dentry *dir)
{
	/* Without P-states there is only the log, for another driver to write. */
	if (!pstate_count)
		return 0;

	return board_move(0, pstates[0]) ?: register_trace_cpu_frequency(switched, NULL);
}
