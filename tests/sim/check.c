// SPDX-License-Identifier: GPL-2.0-only
/*
 * Run the rule's properties on every board, and the targets that apply here. Sampling is a
 * matter of chance, so each is judged over many seeds. SEED=N begins with another than 1.
 */

#include <err.h>
#include <math.h>

#include "check.h"

/* A target gets seeds until its mean is this many standard errors from the bound. */
#define STANDARD_ERRORS 4
#define FEWEST_SEEDS 8
#define MOST_SEEDS 2000
#define WORST_SEEDS 40

static struct tally {
	long trials, misses;
	double worst;
	char text[256];
} tally;

/* For print_worst(): a part of the wanted figure's name, and its worst value so far. */
static const char *watched;
static double worst_watched = NAN;

void expect(const struct setup *setup, long seed, const char *what, double value, double most)
{
	double excess = (value - most) / fabs(most);

	if (watched && strstr(what, watched))
		worst_watched = fmax(worst_watched, value);
	tally.trials++;
	/* Of several, keep the one that is furthest out. */
	if (value <= most || (tally.misses++ && excess <= tally.worst))
		return;

	tally.worst = excess;
	snprintf(tally.text, sizeof(tally.text),
		 "%s on %s is %.3g, against a bound of %.3g (seed %ld)", what, setup->name,
		 fabs(value), fabs(most), seed);
}

static bool report(const char *name, long allowed)
{
	bool failed = tally.misses > allowed || !tally.trials;

	if (failed)
		printf("# %s\n#   %ld misses in %ld trials\n", tally.text, tally.misses,
		       tally.trials);
	printf("%sok %s\n", failed ? "not " : "", name);
	tally = (struct tally){};
	return failed;
}

static bool wanted(const char *name)
{
	const char *only = getenv("ONLY");

	return !only || !*only || !strcmp(only, name);
}

static long first_seed(void)
{
	return atol(getenv("SEED") ?: "") ?: 1;
}

/* Return NAN if the simulator lacks the load or the figure. */
static double mean_of(const struct setup *setup, const char *load, u32 slowdown, const char *figure,
		      double bound)
{
	double sum = 0, squares = 0, mean, error;
	long count = 0;

	do {
		struct trial trial = { *setup };
		struct figures figures;
		double value;

		if (!load_by_name(&trial.load, load, setup->cpus, first_seed() + count))
			return NAN;
		add_housekeeping(&trial.load);
		trial.load.slowdown = slowdown;
		figures = measure_trial(trial);
		value = figure_by_name(&figures, figure);
		sum += value;
		squares += value * value;
		mean = sum / ++count;
		error = sqrt(fmax(squares / count - mean * mean, 0) / count);
	} while (!isnan(mean) && count < MOST_SEEDS &&
		 (count < FEWEST_SEEDS || fabs(mean - bound) < STANDARD_ERRORS * error));
	return mean;
}

/* A line is: setup cpus load figure <= or >= must goal [slowdown]. Return whether it was judged. */
static bool check_target(char **words, int count)
{
	u32 slowdown = count > 7 ? atol(words[7]) : SOEKRIS_SLOWDOWN;
	double must = atof(words[5]), sign = *words[4] == '<' ? 1 : -1, mean;
	char copy[4][32], what[80];
	struct setup setup;

	for (int i = 0; i < 4; i++)
		snprintf(copy[i], sizeof(copy[i]), "%s", words[i]);
	setup = find_setup(copy[0], atol(copy[1]), slowdown);
	mean = mean_of(&setup, copy[2], slowdown, copy[3], must);
	snprintf(what, sizeof(what), "the %s of %s", copy[3], copy[2]);
	if (isnan(mean))
		printf("# only make bench checks %s on %s, %u CPU(s), at %u%%\n", what, setup.name,
		       setup.cpus, slowdown);
	else
		expect(&setup, first_seed(), what, sign * mean, sign * must);
	return !isnan(mean);
}

static bool check_targets(const char *path, const char *name)
{
	int count, unchecked = 0;
	char *words[MAX_WORDS];
	FILE *file;

	if (!wanted(name))
		return false;

	for (file = open_list(path); (count = read_words(file, words));)
		if (*words[5] != '-')
			unchecked += !check_target(words, count);
	fclose(file);
	if (unchecked)
		printf("ok the_other_targets_are_met # SKIP %d need make bench\n", unchecked);
	return report(name, 0);
}

static bool check_property(const struct property *property)
{
	struct setup *setups;
	long count = read_setups(&setups), trials = count * property->seeds;
	long allowed = property->one_in ? trials / property->one_in : 0;

	if (!wanted(property->name))
		return false;

	/* Each board has seeds of its own. */
	for (long i = 0; i < trials && tally.misses <= allowed; i++)
		property->test(&setups[i % count], first_seed() + i);
	return report(property->name, allowed);
}

int check(void)
{
	bool failed = false;

	failed |= check_targets("tests/bench/targets.list", "the_benchmarks_targets_are_met");
	failed |= check_targets("tests/sim/targets.list", "the_simulators_own_targets_are_met");
	for (const struct property *property = properties; property->name; property++)
		failed |= check_property(property);
	return failed;
}

/*
 * For the manual: print the worst value on one board of a figure that a property judges. @what is
 * any part of the figure's name.
 */
int print_worst(const char *name, const char *board, const char *what)
{
	const struct property *property = properties;
	struct setup *setups;
	size_t count = read_setups(&setups);

	while (property->name && strcmp(property->name, name))
		property++;
	watched = what;
	for (size_t i = 0; property->name && i < count; i++)
		for (long seed = 1; seed <= WORST_SEEDS && !strcmp(setups[i].name, board); seed++)
			property->test(&setups[i], seed);
	if (isnan(worst_watched))
		errx(2, "%s judges no '%s' on %s", name, what, board);
	/* A figure that must be high enough is judged as its negative. */
	printf("%f\n", fabs(worst_watched));
	return 0;
}
