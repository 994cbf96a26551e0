// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether two setups really differ.
 *
 * A live load changes from slice to slice, and a single stall can be a hundred times the
 * usual figure. So this goes by medians, quartiles and ranks, and never by a mean's error.
 */

#include "cmd/compare/contrast.h"

/* Chance alone ranks the slices this far apart about once in 200 times. */
#define RANK_DEVIATIONS 2.8
#define LEAST_RELATIVE_GAP 0.03

const struct figure_kind figure_kinds[NR_FIGURES] = {
	[COMMAND_S] = { "command_s", "command", " s", 3, 0.001 },
	[DROPPED] = { "dropped_packets", "dropped packets", "", 0, 0 },
	[PINGS_LOST] = { "pings_lost", "pings lost", "", 0, 0 },
	[PING_P99_MS] = { "ping_p99_ms", "ping p99", " ms", 2, 0.1 },
	[PING_P50_MS] = { "ping_p50_ms", "ping p50", " ms", 2, 0.1 },
	[WATTS] = { "watts", "power", " W", 2, 0.01 },
	[CELSIUS] = { "temperature_c", "temperature", " C", 1, 0.3 },
	[CLOCK_KHZ] = { "mean_clock_khz", "mean clock", " MHz", 0, 0 },
	[SWITCHES_PER_S] = { "switches_per_s", "switches", "/s", 1, 0.5 },
};

static int ascending_then_unknown(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return is_known(x) && is_known(y) ? (x > y) - (x < y) : is_known(y) - is_known(x);
}

double percentile(double *values, size_t count, double share)
{
	double place;
	size_t below;

	qsort(values, count, sizeof(*values), ascending_then_unknown);
	while (count && !is_known(values[count - 1]))
		count--;
	if (!count)
		return UNKNOWN;
	place = share * (count - 1);
	below = place;
	if (below == count - 1)
		return values[below];
	return values[below] + (place - below) * (values[below + 1] - values[below]);
}

double tally_percentile(const struct tally *tally, enum figure figure, double share)
{
	double values[MAX_ROUNDS];

	memcpy(values, tally->slices[figure], sizeof(values));
	return percentile(values, tally->count, share);
}

/* The range of the middle half of the slices. */
double tally_spread(const struct tally *tally, enum figure figure)
{
	return tally_percentile(tally, figure, 0.75) - tally_percentile(tally, figure, 0.25);
}

static size_t count_known(const struct tally *tally, enum figure figure)
{
	size_t known = 0;

	for (size_t i = 0; i < tally->count; i++)
		known += is_known(tally->slices[figure][i]);
	return known;
}

/* The rank test of Mann and Whitney, squared so as to need no libm. */
static bool ranks_above(const struct tally *a, const struct tally *b, enum figure figure)
{
	double m = count_known(a, figure), n = count_known(b, figure), lead = 0;
	const double *x = a->slices[figure], *y = b->slices[figure];

	for (size_t i = 0; i < a->count; i++)
		for (size_t j = 0; j < b->count; j++)
			lead += (x[i] > y[j]) - (x[i] < y[j]);
	return lead > 0 &&
	       lead * lead > RANK_DEVIATIONS * RANK_DEVIATIONS * m * n * (m + n + 1) / 3;
}

static bool exceeds(const struct tally *a, const struct tally *b, enum figure figure)
{
	double median = tally_percentile(a, figure, 0.5);
	double gap = median - tally_percentile(b, figure, 0.5);

	return gap > tally_spread(a, figure) && gap > tally_spread(b, figure) &&
	       gap > figure_kinds[figure].least_gap &&
	       (figure == CELSIUS || gap > LEAST_RELATIVE_GAP * median) &&
	       ranks_above(a, b, figure) && a->whole[figure] > b->whole[figure];
}

/* 1 if @a's figure is really higher than @b's, -1 if lower, and otherwise 0. */
int contrast(const struct tally *a, const struct tally *b, enum figure figure)
{
	return exceeds(a, b, figure) - exceeds(b, a, figure);
}

struct brief figure_format(enum figure figure, double value)
{
	const struct figure_kind *kind = &figure_kinds[figure];

	if (!is_known(value))
		return (struct brief){ "unknown" };
	return brief_format("%.*f%s", kind->decimals, figure == CLOCK_KHZ ? value / 1000 : value,
			    kind->unit);
}
