// SPDX-License-Identifier: GPL-2.0-only
/*
 * Retry and doubt.
 *
 * A frequency that the driver refuses waits, and the nearest one that works stands in.
 *
 * The core and the drivers drop a request for the frequency that they believe is
 * set. Of two different requests in a row the second must reach the hardware, so
 * a clock in doubt is set by way of a neighbour.
 */

#include <linux/kernel.h>
#include <linux/string.h>

#include "distrust.h"

/* The core logs every failed switch, so the wait after one doubles. */
#define FIRST_BACKOFF_US 20000
#define MAX_BACKOFF_US 60000000

/* Clocks round: 799999 kHz is 800000, and a PLL may be a step of 25 MHz off at any speed. */
#define ROUNDING_PERCENT 5
#define ROUNDING_KHZ 25000

/* The hardware may be anywhere. */
void soekris_doubt(struct soekris_distrust *d)
{
	d->written_khz = 0;
	d->proven = false;
}

/* The usable frequencies are new. New limits may be thermal, and new skips the cure. */
void soekris_clear_backoffs(struct soekris_distrust *d)
{
	memset(d->backoffs, 0, d->usable->count * sizeof(*d->backoffs));
}

/* From entry @i on, a @step at a time: the first frequency that is not waiting, or 0. */
static u32 first_open(const struct soekris_distrust *d, int i, int step, u64 now_us)
{
	for (; i >= 0 && i < (int)d->usable->count; i += step)
		if (d->backoffs[i].until_us <= now_us)
			return d->usable->khz[i];
	return 0;
}

/* Too fast is the lesser evil. */
static u32 stand_in(const struct soekris_distrust *d, u32 khz, u64 now_us)
{
	int i = soekris_select_index(d->usable, khz);

	return first_open(d, i, 1, now_us) ?: first_open(d, i, -1, now_us);
}

/* The next lower entry, unless no vote would select that and there is a higher one. */
static u32 neighbour(const struct soekris_distrust *d, u32 khz, u64 now_us)
{
	int i = soekris_select_index(d->usable, khz);
	u32 lower = first_open(d, i - 1, -1, now_us);

	if (lower && soekris_select(d->usable, lower) == lower)
		return lower;
	return first_open(d, i + 1, 1, now_us) ?: lower;
}

/*
 * Return the frequency to ask the driver for, on the way to @target_khz; 0 if there is nothing
 * to do for now. The core would drop a request for @core_khz.
 */
u32 soekris_next_write(struct soekris_distrust *d, u32 target_khz, u32 core_khz, u64 now_us)
{
	u32 khz = stand_in(d, target_khz, now_us);

	if (!khz)
		return 0;
	/* A false reading has misled the core. */
	if (d->proven && khz != d->written_khz && khz == core_khz)
		soekris_doubt(d);

	if (khz == d->written_khz)
		return d->proven ? 0 : neighbour(d, khz, now_us);
	/* With no neighbour there is no detour, and the doubt must wait. */
	return d->proven || d->written_khz ? khz : neighbour(d, khz, now_us) ?: khz;
}

/* The driver says that it set @got_khz, or 0 if it failed. Return whether it did as asked. */
bool soekris_wrote(struct soekris_distrust *d, u32 asked_khz, u32 got_khz, u64 now_us)
{
	unsigned int i = soekris_select_index(d->usable, asked_khz);
	struct soekris_backoff *backoff = &d->backoffs[i];
	bool done = got_khz == asked_khz;

	if (got_khz) {
		d->proven |= d->written_khz && d->written_khz != got_khz;
		d->written_khz = got_khz;
	}

	/* The list may have changed while the driver slept. */
	if (d->usable->khz[i] != asked_khz)
		return done;

	backoff->delay_us =
		done ? 0 : clamp_t(u32, 2 * backoff->delay_us, FIRST_BACKOFF_US, MAX_BACKOFF_US);
	backoff->until_us = done ? 0 : now_us + backoff->delay_us;
	return done;
}

/* With nothing to write now: return when the end of a wait may change that, or 0. */
u64 soekris_retry_at_us(const struct soekris_distrust *d, u32 target_khz, u64 now_us)
{
	unsigned int i, target = soekris_select_index(d->usable, target_khz);
	u64 at_us = 0;

	for (i = 0; i < d->usable->count; i++) {
		u64 until_us = d->backoffs[i].until_us;

		if (until_us > now_us && (i == target || !d->proven))
			at_us = at_us ? min(at_us, until_us) : until_us;
	}
	return at_us;
}

/* Return 1 if a reading is too high, -1 if too low, and 0 if it is right or is 0. */
int soekris_drift(u32 wanted_khz, u32 read_khz)
{
	u32 error = max(wanted_khz, read_khz) - min(wanted_khz, read_khz);

	if (!read_khz || error <= max_t(u32, wanted_khz / 100 * ROUNDING_PERCENT, ROUNDING_KHZ))
		return 0;
	return read_khz > wanted_khz ? 1 : -1;
}
