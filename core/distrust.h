/* SPDX-License-Identifier: GPL-2.0-only */
/* What to ask of a driver that may refuse, drop or misreport a switch. */
#ifndef _SOEKRIS_DISTRUST_H
#define _SOEKRIS_DISTRUST_H

#include "freq.h"

/* This many readings in a row, all too high or all too low, prove that the clock is wrong. */
#define SOEKRIS_DRIFT_READINGS 10

/* The wait after the driver has refused a frequency. */
struct soekris_backoff {
	u64 until_us; /* it is not asked for again before this */
	u32 delay_us; /* the length of that wait */
};

/* What is known of a policy's hardware. */
struct soekris_distrust {
	const struct soekris_usable *usable; /* the frequencies that may be asked for */
	struct soekris_backoff *backoffs; /* one for each of them */
	u32 written_khz; /* the last frequency that the driver took; 0 if that is unknown */
	bool proven; /* a write has certainly reached the hardware since it was last doubted */
};

void soekris_doubt(struct soekris_distrust *d);
void soekris_clear_backoffs(struct soekris_distrust *d);
u32 soekris_next_write(struct soekris_distrust *d, u32 target_khz, u32 core_khz, u64 now_us);
bool soekris_wrote(struct soekris_distrust *d, u32 asked_khz, u32 got_khz, u64 now_us);
u64 soekris_retry_at_us(const struct soekris_distrust *d, u32 target_khz, u64 now_us);
int soekris_drift(u32 wanted_khz, u32 read_khz);

#endif /* _SOEKRIS_DISTRUST_H */
