// SPDX-License-Identifier: GPL-2.0-only
/*
 * "compare" under the owner's own load. That load drifts, so the setups take turns in short
 * slices, and in each round in another order, so that none keeps step with a periodic job.
 */

#include "cmd/compare/live.h"
#include "system/module.h"
#include "util/duration.h"
#include "util/process.h"

#define SLICE_SECONDS 10
#define LEAST_ROUNDS 8

/*
 * Each timed run of a command follows a pause of REST_SECONDS. Once there are enough rounds for a
 * verdict, more are started only within the first COMMAND_SECONDS.
 */
#define REST_SECONDS 1
#define COMMAND_SECONDS 30

#define PINGS_PER_SLICE 40
#define MOST_PINGS 60000
#define LAST_ANSWER_SECONDS 1
#define FOREVER __builtin_inf()

/* Sends pings and reads the gauges until @end, or until a running command ends. */
static int pass_time(struct live *live, double end)
{
	struct gauges *gauges = live->gauges;
	bool sampled = gauges && (gauges->sample_clock || gauges->sample_power);
	struct pinger *pinger = &live->pinger;
	struct child *child = &live->child;
	bool running = child->keeper;
	int code = EXIT_OK;
	double now;

	while (!code && (now = time_now()) < end && running == !!child->keeper) {
		double wake = end;

		if (sampled && now >= live->next_sample) {
			gauges_sample(gauges, live->sample_s);
			live->next_sample = now + live->sample_s;
		}
		if (pinger->probes && now >= live->next_ping) {
			ping_collect(pinger);
			ping_send(pinger, gauges ? live->slice : UNCOUNTED);
			/* Unevenly, or the pings would keep step with a governor's timer. */
			live->next_ping = now + live->ping_s * (0.75 + 0.5 * rand() / RAND_MAX);
		}
		if (sampled && live->next_sample < wake)
			wake = live->next_sample;
		if (pinger->probes && live->next_ping < wake)
			wake = live->next_ping;
		if (running)
			code = child_wait(child, wake);
		else if (!sleep_until(wake))
			code = EXIT_FAILED;
	}
	return code;
}

static int run_command(struct live *live, double rest_seconds, bool quiet)
{
	return child_start(&live->child, rest_seconds, quiet) ?: pass_time(live, FOREVER);
}

/* Runs setup @which for one slice. @turn is the number of slices before this one. */
static int run_slice(struct live *live, size_t turn, size_t which)
{
	struct setup *setup = &live->trial->setups[which];
	struct tally *tally = &live->tallies[which];
	double end = live->began + (turn + 1) * live->slice_s;
	double gone = turn * live->slice_s;
	double figures[NR_FIGURES] = { [COMMAND_S] = UNKNOWN };
	struct gauges gauges;
	int code;

	if (live->child.argv)
		progress("Round %zu: %s", tally->count + 1, setup->name);
	else
		progress("Round %zu of %zu: %s, %s left", tally->count + 1, live->most_rounds,
			 setup->name, DURATION(live->seconds - gone));
	code = trial_select(live->trial, setup);
	/* The change of setup is load itself, and is left out. */
	code = code ?: pass_time(live, time_now() + clamp(live->slice_s / 5, 0, 1));
	if (code)
		return code;

	gauges_start(&gauges, live->trial, NULL);
	live->gauges = &gauges;
	live->slice = (struct slice){ which, tally->count };
	live->next_sample = time_now() + live->sample_s / 2;
	if (live->child.argv)
		code = run_command(live, REST_SECONDS, true);
	else
		code = pass_time(live, clamp(end, time_now() + live->slice_s / 2, FOREVER));
	live->gauges = NULL;
	gauges_stop(&gauges, figures);
	if (code || trial_check(live->trial))
		return code ?: EXIT_FAILED;

	if (live->child.argv)
		figures[COMMAND_S] = live->child.seconds;
	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		tally->slices[figure][tally->count] = figures[figure];
	tally->count++;
	return EXIT_OK;
}

static int run_round(struct live *live, size_t round)
{
	size_t count = live->nr_setups, which = rand() % count;
	size_t step = rand() % 2 ? 1 : count - 1;
	int code = EXIT_OK;

	for (size_t i = 0; i < count && !code; i++) {
		code = run_slice(live, round * count + i, which);
		which = (which + step) % count;
	}
	return code;
}

/* Fills in setup @which's ping figures for @round, or for all rounds if that is past the last. */
static void count_pings(struct live *live, size_t which, size_t round)
{
	__freed double *ms = xcalloc(live->pinger.count, sizeof(*ms));
	const struct pinger *pinger = &live->pinger;
	struct tally *tally = &live->tallies[which];
	size_t count = 0, lost = 0;
	double figures[NR_FIGURES];

	for (size_t i = 0; i < pinger->count; i++) {
		struct slice slice = pinger->probes[i].slice;

		if (slice.setup != which || slice.round >= tally->count ||
		    (round < tally->count && slice.round != round))
			continue;
		ms[count] = pinger->probes[i].ms;
		lost += !is_known(ms[count++]);
	}
	figures[PINGS_LOST] = count ? lost : UNKNOWN;
	figures[PING_P99_MS] = percentile(ms, count, 0.99);
	figures[PING_P50_MS] = percentile(ms, count, 0.5);
	for (enum figure figure = PINGS_LOST; figure <= PING_P50_MS; figure++)
		*(round < tally->count ? &tally->slices[figure][round] :
					 &tally->whole[figure]) = figures[figure];
}

static void sum_up(struct live *live, size_t which)
{
	struct tally *tally = &live->tallies[which];

	/* For fair totals, drop an unfinished round, unless it is the only round. */
	if (live->rounds)
		tally->count = live->rounds;
	for (enum figure figure = 0; figure < NR_FIGURES; figure++) {
		double sum = 0, known = 0;

		for (size_t i = 0; i < tally->count; i++) {
			if (is_known(tally->slices[figure][i])) {
				sum += tally->slices[figure][i];
				known++;
			}
		}
		tally->whole[figure] = !known ? UNKNOWN : figure == DROPPED ? sum : sum / known;
	}
	tally->whole[COMMAND_S] = tally_percentile(tally, COMMAND_S, 0.5);
	for (size_t round = 0; round <= tally->count; round++)
		count_pings(live, which, round);
}

/* Under performance only the upper limit matters. */
static bool old_is_performance(const struct trial *trial)
{
	for_each_policy(policy, trial->policies) {
		const struct stance *stance = stance_of(trial, policy);

		if (strcmp(stance->old_governor, "performance") ||
		    stance->old[LIMIT_MAX] != stance->usual[LIMIT_MAX])
			return false;
	}
	return true;
}

static int enter_setups(struct live *live, struct trial *trial)
{
	int code;

	if (!module_loaded())
		return fail(EXIT_NO_MODULE, "the " MODULE " module cannot be loaded; %s",
			    "'soekrisctl enable' says why");
	trial_enter(trial, GOVERNOR);
	trial_enter(trial, "performance");
	if (trial->old_known)
		trial_enter(trial, OLD_SETUP)->old = true;
	code = trial_load(trial, "performance") ?: trial_prepare(trial);
	if (!code && old_is_performance(trial)) {
		trial->setups[LIVE_PERFORMANCE].old = true;
		trial->nr_setups = LIVE_OLD;
	}
	live->nr_setups = trial->nr_setups;
	if (live->nr_setups > LIVE_OLD && trial->setups[LIVE_OLD].left_out) {
		warn_user("your old setup is left out: %s", trial->setups[LIVE_OLD].left_out);
		live->nr_setups--;
	}
	return code;
}

static void set_pace(struct live *live)
{
	double pace = 4 * REST_SECONDS;

	live->most_rounds = MAX_ROUNDS;
	if (!live->child.argv) {
		live->most_rounds = clamp(live->seconds / live->nr_setups / SLICE_SECONDS,
					  LEAST_ROUNDS, MAX_ROUNDS);
		live->slice_s = live->seconds / (live->most_rounds * live->nr_setups);
		pace = live->slice_s;
	}
	live->sample_s = clamp(pace / 16, 0, 1);
	live->ping_s = clamp(pace / PINGS_PER_SLICE, 0.02, 0.1);
	live->ping_s = clamp(live->ping_s, live->seconds / MOST_PINGS, FOREVER);
}

int live_run(struct live *live, struct trial *trial)
{
	int code = enter_setups(live, trial);

	live->trial = trial;
	if (code)
		return code;
	set_pace(live);
	if (live->child.argv) {
		note_user("running '%.60s' once untimed, and then %d times or more",
			  *live->child.argv, VERDICT_ROUNDS * (int)live->nr_setups);
		code = trial_select(trial, trial->setups) ?: run_command(live, 0, false);
	}
	live->began = time_now();
	for (size_t round = 0; round < live->most_rounds && !code; round++) {
		if (live->child.argv && round >= VERDICT_ROUNDS &&
		    time_now() - live->began > COMMAND_SECONDS)
			break;
		code = run_round(live, round);
		live->rounds += !code;
	}
	live->seconds = time_now() - live->began;

	if (live->pinger.probes) {
		if (!code)
			sleep_for(LAST_ANSWER_SECONDS);
		ping_collect(&live->pinger);
	}
	for (size_t i = 0; i < live->nr_setups; i++)
		sum_up(live, i);
	return code;
}
