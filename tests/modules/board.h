/* SPDX-License-Identifier: GPL-2.0-only */
/* The emulated board: its real clocks, as opposed to what the kernel believes. */
#ifndef _BOARD_H
#define _BOARD_H

#include <linux/debugfs.h>
#include <linux/types.h>

#define BOARD_CPUS 16

/* board_log.c. A policy is known by its first CPU. */
void board_record(unsigned int cpu, u32 khz);

/* The hardware: board_clock.c on ARMv7 and arm64, board_port.c on x86. */
int board_hardware_init(struct dentry *dir);
int board_move(unsigned int cpu, u32 khz);

/* Whether the clock slows the CPU's instructions. If not, a load must stretch its own work. */
bool board_really_slows(void);
/* How long work of @ns at the top clock takes on this CPU now. The meter counts it as done. */
u32 board_stretch_ns(u32 ns);

/* board_meter.c, which reads ARMv7's PMU. */
#ifdef CONFIG_ARM
void board_meter_init(struct dentry *dir);
void board_meter_clock(u32 khz);
void board_meter_busy(unsigned int cpu, u32 khz, u32 ns);
#else
static inline void board_meter_init(struct dentry *dir)
{
}

static inline void board_meter_clock(u32 khz)
{
}

static inline void board_meter_busy(unsigned int cpu, u32 khz, u32 ns)
{
}
#endif

/* In the benchmark's kernel only. */
void scaled_timer_set_clock(unsigned int cpu, u32 top_khz, u32 khz);
extern void (*scaled_timer_was_busy)(unsigned int cpu, u32 ns);

#endif /* _BOARD_H */
