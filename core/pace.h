/* SPDX-License-Identifier: GPL-2.0-only */
/* How often a policy is sampled, and how often it may switch. */
#ifndef _SOEKRIS_PACE_H
#define _SOEKRIS_PACE_H

#include <linux/types.h>

u32 soekris_period_us(u32 latency_ns, u32 driver_delay_us);
u32 soekris_fall_gap_us(bool fragile, u32 driver_delay_us);
u32 soekris_fall_wait_us(u32 gap_us, u32 switching_us, u32 since_fall_us);

#endif /* _SOEKRIS_PACE_H */
