/* SPDX-License-Identifier: GPL-2.0-only */
/* When a CPU is looked at, and when its sampler parks. */
#ifndef _SOEKRIS_LOOK_H
#define _SOEKRIS_LOOK_H

#include "rule.h"

/*
 * The scheduler tracks load in steps of 2^20 ns, and calls our hook for a wakeup only once in
 * each. For that long after a call, a task may wake unnoticed: that is the hook's blackout.
 */
#define SOEKRIS_HOOK_BLACKOUT_US 1049

/* When to take the next sample. */
struct soekris_next {
	u32 us; /* after this long; if @park, 0 means never */
	bool park; /* or as soon as the CPU has work */
	bool wake_others; /* and of a CPU of each other policy, at once */
};

/* What the next look depends on, beside the sample. */
struct soekris_outlook {
	u32 blackout_us; /* what is left of the hook's blackout */
	bool waking; /* a task has woken, and is about to run */
	bool expected; /* other work may begin unheard at any time */
	bool tickless; /* the owner wants the CPU's one task left alone */
};

/* The latest packets to find a sampler parked. */
struct soekris_lone_packets {
	s64 at_us; /* when the last one did */
	unsigned int count;
	const void *devs[4]; /* the devices that they have passed, which are only compared */
};

u32 soekris_hook_blackout_us(u32 since_hook_ns);
bool soekris_packet_pair(struct soekris_lone_packets *lone, const void *dev, s64 now_us);
u32 soekris_first_look_us(u32 *seed, u32 period_us);
struct soekris_next soekris_next_look(u32 *seed, u32 period_us, const struct soekris_sample *sample,
				      const struct soekris_verdict *verdict,
				      const struct soekris_outlook *outlook);

#endif /* _SOEKRIS_LOOK_H */
