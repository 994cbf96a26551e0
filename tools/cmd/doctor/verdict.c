// SPDX-License-Identifier: GPL-2.0-only
/*
 * What doctor's timings mean. How many cycles the loop takes is not known, so
 * the readings are held against each other: speed should be proportional to clock.
 */

#include "cmd/doctor/exam.h"

/* Readings this close agree. */
#define AGREEMENT 0.04
/* Above rounding and noise, and below the usual step between two frequencies. */
#define SHORTFALL 0.10

bool falls_short(double real, double claimed)
{
	return real < claimed * (1 - SHORTFALL);
}

/* The speed per kHz that most readings agree on. On a tie, the lowest clock is the most trusted. */
static double common_scale(const struct reading *sweep, size_t count)
{
	size_t best_votes = 0;
	double best = 0;

	for (size_t i = 0; i < count; i++) {
		double scale = sweep[i].speed / sweep[i].khz, speed = 0, khz = 0;
		size_t votes = 0;

		for (size_t j = 0; j < count; j++) {
			double ratio = sweep[j].speed / sweep[j].khz / scale;

			if (ratio < 1 - AGREEMENT || ratio > 1 + AGREEMENT)
				continue;
			votes++;
			speed += sweep[j].speed;
			khz += sweep[j].khz;
		}
		if (votes > best_votes) {
			best = speed / khz;
			best_votes = votes;
		}
	}
	return best;
}

static const struct reading *slowest_for_its_claim(const struct reading *sweep, size_t count,
						   double scale)
{
	const struct reading *slow = NULL;
	double worst = 1, promised = sweep[0].khz;

	for (size_t i = 0; i < count; i++) {
		double real = sweep[i].speed / scale;

		if (!sweep[i].boost)
			promised = sweep[i].khz;
		if (falls_short(real, promised) && real / promised < worst) {
			worst = real / promised;
			slow = &sweep[i];
		}
	}
	return slow;
}

/* @sweep ascends, and has at least two readings. */
struct verdict verdict_of(const struct reading *found, const struct reading *sweep, size_t count)
{
	struct verdict verdict = { .scale = common_scale(sweep, count) };
	double slowest = sweep[0].speed, fastest = slowest, top_khz = sweep[0].khz;

	for (size_t i = 0; i < count; i++) {
		slowest = MIN(slowest, sweep[i].speed);
		fastest = MAX(fastest, sweep[i].speed);
		if (!sweep[i].boost)
			top_khz = sweep[i].khz;
	}
	verdict.flat = falls_short(sweep[0].khz, top_khz) && !falls_short(slowest, fastest) &&
		       fastest / slowest - 1 < (top_khz / sweep[0].khz - 1) / 2;
	if (verdict.flat)
		return verdict;

	verdict.slow = slowest_for_its_claim(sweep, count, verdict.scale);
	for (const struct reading *step = sweep; verdict.slow && step < verdict.slow; step++)
		if (!verdict.ceiling && step->speed >= fastest * (1 - AGREEMENT))
			verdict.ceiling = step;
	verdict.stuck = falls_short(found->speed, MIN(found->khz * verdict.scale, fastest));
	return verdict;
}
