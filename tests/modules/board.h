/* SPDX-License-Identifier: GPL-2.0-only */
/* The emulated board: its real clocks, as opposed to what the kernel believes. */
#ifndef _BOARD_H
#define _BOARD_H

#include <linux/debugfs.h>
#include <linux/types.h>

/* board_log.c. A policy is known by its first CPU. */
void board_record(unsigned int cpu, u32 khz);

/* The hardware: board_clock.c on ARM, board_port.c on x86. */
int board_hardware_init(struct dentry *dir);
int board_move(unsigned int cpu, u32 khz);

/* How much longer than at the top clock work should take on this CPU, in 1/1024. */
u32 board_work_scale(void);

/* board_meter.c */
void board_meter_init(struct dentry *dir);
void board_meter_clock(u32 khz);

/* In the benchmark's kernel only. */
void scaled_timer_set_clock(u32 top_khz, u32 khz);

#endif /* _BOARD_H */
