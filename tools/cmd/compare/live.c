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

/* A command starts from rest. A short one gets more rounds, while they take little time. */
#define REST_SECONDS 1
#define COMMAND_SECONDS 30

#define PINGS_PER_SLICE 40
#define MOST_PINGS 60000
#define LAST_ANSWER_SECONDS 1
#define UNCOUNTED (-1)
#define FOREVER __builtin_inf()
/* More than there are setups. */
#define TAGS_PER_ROUND 4

struct session {
	struct live *live;
	struct trial *trial;
	size_t rounds; /* for a command, the most */
	double began, slice_s;
	double ping_s, next_ping;
	double sample_s, next_sample;
	struct gauges *gauges; /* NULL while nothing is counted */
	int slice; /* its round times TAGS_PER_ROUND, plus its setup */
};

/* Until @end, or until the command has ended if it runs. */
static int pass_time(struct session *session, double end)
{
	struct gauges *gauges = session->gauges;
	bool sampled = gauges && (gauges->sample_clock || gauges->sample_power);
	struct pinger *pinger = &session->live->pinger;
	struct child *child = &session->live->child;
	bool running = child->keeper;
	double now;

	while ((now = time_now()) < end && running == !!child->keeper) {
		double wake = end;

		if (sampled && now >= session->next_sample) {
			gauges_sample(gauges, session->sample_s);
			session->next_sample = now + session->sample_s;
		}
		if (pinger->probes && now >= session->next_ping) {
			ping_collect(pinger);
			ping_send(pinger, gauges ? session->slice : UNCOUNTED);
			/* Unevenly, or the pings would keep step with a governor's timer. */
			session->next_ping = now +
					     session->ping_s * (0.75 + 0.5 * rand() / RAND_MAX);
		}
		if (sampled && session->next_sample < wake)
			wake = session->next_sample;
		if (pinger->probes && session->next_ping < wake)
			wake = session->next_ping;
		if (running ? child_wait(child, wake) : !sleep_until(wake))
			return EXIT_FAILED;
	}
	return EXIT_OK;
}

static int run_command(struct session *session, double rest_seconds, bool quiet)
{
	return child_start(&session->live->child, rest_seconds, quiet) ?:
									 pass_time(session, FOREVER);
}

/* @turn counts the slices before it. */
static int run_slice(struct session *session, size_t turn, size_t which)
{
	struct live *live = session->live;
	struct setup *setup = &session->trial->setups[which];
	struct tally *tally = &live->tallies[which];
	double end = session->began + (turn + 1) * session->slice_s;
	double gone = turn * session->slice_s;
	double figures[NR_FIGURES] = { [COMMAND_S] = UNKNOWN };
	struct gauges gauges;
	int code;

	if (live->child.argv)
		progress("Round %zu: %s", tally->count + 1, setup->name);
	else
		progress("Round %zu of %zu: %s, %s left", tally->count + 1, session->rounds,
			 setup->name, DURATION(live->seconds - gone));
	code = trial_select(session->trial, setup);
	/* The change of setup is load itself, and is left out. */
	if (!code)
		code = pass_time(session, time_now() + clamp(session->slice_s / 5, 0, 1));
	if (code)
		return code;

	gauges_start(&gauges, session->trial, NULL);
	session->gauges = &gauges;
	session->slice = tally->count * TAGS_PER_ROUND + which;
	session->next_sample = time_now() + session->sample_s / 2;
	if (live->child.argv)
		code = run_command(session, REST_SECONDS, true);
	else
		code = pass_time(session, clamp(end, time_now() + session->slice_s / 2, FOREVER));
	session->gauges = NULL;
	gauges_stop(&gauges, figures);
	if (code || trial_check(session->trial))
		return code ?: EXIT_FAILED;

	if (live->child.argv)
		figures[COMMAND_S] = live->child.seconds;
	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		tally->slices[figure][tally->count] = figures[figure];
	tally->count++;
	return EXIT_OK;
}

static int run_round(struct session *session, size_t round)
{
	size_t count = session->live->nr_setups, which = rand() / (RAND_MAX + 1.0) * count;
	size_t step = rand() % 2 ? 1 : count - 1;
	int code = EXIT_OK;

	for (size_t i = 0; i < count && !code; i++) {
		code = run_slice(session, round * count + i, which);
		which += which + step < count ? step : step - count;
	}
	return code;
}

/* Those of one setup in @round, or in every round if that is past the last. */
static void count_pings(struct live *live, size_t which, size_t round)
{
	__freed double *ms = xcalloc(live->pinger.count, sizeof(*ms));
	const struct pinger *pinger = &live->pinger;
	struct tally *tally = &live->tallies[which];
	size_t count = 0, lost = 0;
	double figures[NR_FIGURES];

	for (size_t i = 0; i < pinger->count; i++) {
		size_t slice = pinger->probes[i].tag;

		if (pinger->probes[i].tag == UNCOUNTED || slice % TAGS_PER_ROUND != which ||
		    slice / TAGS_PER_ROUND >= tally->count ||
		    (round < tally->count && slice / TAGS_PER_ROUND != round))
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

	/* Totals compare only over the same rounds, so a part of one counts if there is no other. */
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

static int enter_setups(struct live *live, struct trial *trial, struct plan *plan)
{
	int code;

	if (!module_loaded())
		return fail(EXIT_NO_MODULE, "the " MODULE " module cannot be loaded; %s",
			    "'soekrisctl enable' says why");
	trial_enter(trial, GOVERNOR);
	trial_enter(trial, "performance");
	if (trial->old_known)
		trial_enter(trial, OLD_SETUP)->old = true;
	code = trial_load(trial, "performance") ?: trial_prepare(trial, plan);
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

static void set_pace(struct session *session)
{
	const struct live *live = session->live;
	double total = live->seconds;
	double pace = 4 * REST_SECONDS;

	session->rounds = MAX_ROUNDS;
	if (!live->child.argv) {
		session->rounds = clamp(live->seconds / live->nr_setups / SLICE_SECONDS,
					LEAST_ROUNDS, MAX_ROUNDS);
		session->slice_s = total / (session->rounds * live->nr_setups);
		pace = session->slice_s;
	}
	session->sample_s = clamp(pace / 16, 0, 1);
	session->ping_s = clamp(pace / PINGS_PER_SLICE, 0.02, 0.1);
	session->ping_s = clamp(session->ping_s, total / MOST_PINGS, FOREVER);
}

int live_run(struct live *live, struct trial *trial, struct plan *plan)
{
	struct session session = { live, trial };
	int code = enter_setups(live, trial, plan);

	if (code)
		return code;
	set_pace(&session);
	if (live->child.argv) {
		note_user("running '%.60s' once untimed, and then %d times or more",
			  *live->child.argv, VERDICT_ROUNDS * (int)live->nr_setups);
		code = trial_select(trial, trial->setups) ?: run_command(&session, 0, false);
	}
	session.began = time_now();
	for (size_t round = 0; round < session.rounds && !code; round++) {
		if (live->child.argv && round >= VERDICT_ROUNDS &&
		    time_now() - session.began > COMMAND_SECONDS)
			break;
		code = run_round(&session, round);
		live->rounds += !code;
	}
	live->seconds = time_now() - session.began;

	if (live->pinger.probes) {
		if (!code)
			sleep_for(LAST_ANSWER_SECONDS);
		ping_collect(&live->pinger);
	}
	for (size_t i = 0; i < live->nr_setups; i++)
		sum_up(live, i);
	return code;
}
