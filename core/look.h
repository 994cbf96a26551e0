/* SPDX-License-Identifier: GPL-2.0-only */
/* When a CPU is looked at, and when its sampler parks. */
#ifndef _SOEKRIS_LOOK_H
#define _SOEKRIS_LOOK_H

#include "rule.h"

/* The scheduler tracks load in steps of 2^20 ns, and tells of a wakeup only once in each. */
#define SOEKRIS_DEAF_US 1049

/**
 * struct soekris_next - when to take the next sample
 * @us: after this long; if @park, 0 means never
 * @park: or as soon as the CPU has work
 */
struct soekris_next {
	u32 us;
	bool park;
};

/**
 * struct soekris_outlook - what may happen on a CPU without a call to a hook
 * @deaf_us: for this long a task may wake; from soekris_deaf_us()
 * @waking: a task has woken, and is about to run
 * @expected: other work may begin at any time
 */
struct soekris_outlook {
	u32 deaf_us;
	bool waking;
	bool expected;
};

u32 soekris_deaf_us(u32 since_hook_ns);
bool soekris_packet_pair(s64 *last_us, s64 now_us);
u32 soekris_first_look_us(u32 *seed, u32 period_us);
struct soekris_next soekris_next_look(u32 *seed, u32 period_us, const struct soekris_sample *sample,
				      const struct soekris_verdict *verdict,
				      const struct soekris_outlook *outlook);

#endif /* _SOEKRIS_LOOK_H */
