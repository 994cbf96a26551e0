// SPDX-License-Identifier: GPL-2.0-only
/*
 * "compare" under the owner's own load. That load drifts, so the setups take turns in short
 * slices, and in each round in another order, so that none keeps step with a periodic job.
 */

#include "measure/gauges.h"
#include "measure/live.h"
#include "system/module.h"
#include "util/duration.h"
#include "util/signals.h"

#define SLICE_SECONDS 10
#define LEAST_ROUNDS 8

/* A command starts from rest. A short one gets more rounds, while they take little time. */
#define REST_NS NSEC_PER_SEC
#define COMMAND_LEAST_ROUNDS 6
#define COMMAND_SECONDS 30

#define PINGS_PER_SLICE 40
#define MOST_PINGS 60000
#define LAST_ANSWER_NS NSEC_PER_SEC
#define UNCOUNTED (-1)

struct session {
	struct live *live;
	struct trial *trial;
	size_t rounds; /* for a command, the most */
	int64_t began_ns, slice_ns;
	int64_t ping_ns, next_ping;
	int64_t sample_ns, next_sample;
	struct gauges *gauges; /* NULL while nothing is counted */
	int slice; /* its round times LIVE_SETUPS, plus its setup */
};

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
	return value < least ? least : value > most ? most : value;
}

/* Until @end, or until the command has ended if it runs. */
static int pass_time(struct session *session, int64_t end)
{
	struct gauges *gauges = session->gauges;
	bool sampled = gauges && (gauges->sample_clock || gauges->sample_power);
	struct pinger *pinger = &session->live->pinger;
	struct child *child = &session->live->child;
	bool running = child->pid;
	int64_t now;

	while ((now = now_ns()) < end && running == !!child->pid) {
		int64_t wake = end;

		if (sampled && now >= session->next_sample) {
			gauges_sample(gauges);
			session->next_sample = now + session->sample_ns;
		}
		if (pinger->probes && now >= session->next_ping) {
			ping_collect(pinger);
			ping_send(pinger, gauges ? session->slice : UNCOUNTED);
			/* Unevenly, or the pings would keep step with a governor's timer. */
			session->next_ping = now + session->ping_ns / 100 * (75 + rand() % 51);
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

static int run_command(struct session *session, bool quiet, double *seconds)
{
	int64_t start = now_ns();
	int code = child_start(&session->live->child, quiet) ?: pass_time(session, INT64_MAX);

	*seconds = (double)(now_ns() - start) / NSEC_PER_SEC;
	return code;
}

/* @turn counts the slices before it. */
static int run_slice(struct session *session, size_t turn, size_t which)
{
	struct live *live = session->live;
	struct setup *setup = &session->trial->setups[which];
	struct tally *tally = &live->tallies[which];
	int64_t end = session->began_ns + (turn + 1) * session->slice_ns;
	double gone = (double)turn * session->slice_ns / NSEC_PER_SEC;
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
		code = pass_time(session, now_ns() + clamp(session->slice_ns / 5, 0, NSEC_PER_SEC));
	if (code)
		return code;

	gauges_start(&gauges, session->trial);
	session->gauges = &gauges;
	session->slice = tally->count * LIVE_SETUPS + which;
	session->next_sample = now_ns() + session->sample_ns / 2;
	if (live->child.argv)
		code = pass_time(session, now_ns() + REST_NS) ?:
			       run_command(session, true, &figures[COMMAND_S]);
	else
		code = pass_time(session, clamp(end, now_ns() + session->slice_ns / 2, INT64_MAX));
	session->gauges = NULL;
	gauges_stop(&gauges, figures);

	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		tally->slices[figure][tally->count] = figures[figure];
	tally->count++;
	return code ?: trial_check(session->trial, setup);
}

static int run_round(struct session *session, size_t round)
{
	size_t count = session->live->nr_setups, first = rand() % count;
	size_t step = rand() % 2 ? 1 : count - 1;
	int code = EXIT_OK;

	for (size_t i = 0; i < count && !code; i++)
		code = run_slice(session, round * count + i, (first + i * step) % count);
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

		if (pinger->probes[i].tag == UNCOUNTED || slice % LIVE_SETUPS != which ||
		    (round < tally->count && slice / LIVE_SETUPS != round))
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
	live->nr_setups = trial->nr_setups;
	if (trial->setups[LIVE_OLD].left_out) {
		warn_user("your old setup is left out: %s", trial->setups[LIVE_OLD].left_out);
		live->nr_setups--;
	}
	return code;
}

static void set_pace(struct session *session)
{
	const struct live *live = session->live;
	int64_t total_ns = live->seconds * NSEC_PER_SEC;
	int64_t pace_ns = 4 * REST_NS;

	session->rounds = MAX_ROUNDS;
	if (!live->child.argv) {
		session->rounds = clamp(live->seconds / live->nr_setups / SLICE_SECONDS,
					LEAST_ROUNDS, MAX_ROUNDS);
		session->slice_ns = total_ns / (session->rounds * live->nr_setups);
		pace_ns = session->slice_ns;
	}
	session->sample_ns = clamp(pace_ns / 16, 0, NSEC_PER_SEC);
	session->ping_ns = clamp(pace_ns / PINGS_PER_SLICE, 20 * NSEC_PER_MSEC,
				 100 * NSEC_PER_MSEC);
	session->ping_ns = clamp(session->ping_ns, total_ns / MOST_PINGS, INT64_MAX);
}

int live_run(struct live *live, struct trial *trial, struct plan *plan)
{
	struct session session = { live, trial };
	int code = enter_setups(live, trial, plan);
	double unused;

	if (code)
		return code;
	set_pace(&session);
	if (live->child.argv) {
		note_at(NOWHERE, "running '%.60s' once untimed, and then %d times or more",
			*live->child.argv, COMMAND_LEAST_ROUNDS * (int)live->nr_setups);
		code = trial_select(trial, trial->setups) ?: run_command(&session, false, &unused);
	}
	session.began_ns = now_ns();
	for (size_t round = 0; round < session.rounds && !code; round++) {
		if (live->child.argv && round >= COMMAND_LEAST_ROUNDS &&
		    now_ns() - session.began_ns > COMMAND_SECONDS * NSEC_PER_SEC)
			break;
		code = run_round(&session, round);
	}
	live->seconds = (double)(now_ns() - session.began_ns) / NSEC_PER_SEC;

	if (!code && live->pinger.probes) {
		code = sleep_until(now_ns() + LAST_ANSWER_NS) ? EXIT_OK : EXIT_FAILED;
		ping_collect(&live->pinger);
	}
	for (size_t i = 0; i < live->nr_setups && !code; i++)
		sum_up(live, i);
	return code;
}
