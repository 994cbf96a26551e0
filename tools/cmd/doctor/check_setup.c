// SPDX-License-Identifier: GPL-2.0-only
/* doctor: what is wrong with the driver's and the governor's settings, and what to do. */

#include "cmd/doctor/doctor.h"
#include "system/machine.h"
#include "system/module.h"

#define SLOW_PERIOD_US 50000
#define LONG_HOLD_S 10

/* These two return true after a finding. One is enough: policies share a governor's settings. */
static bool check_period(const struct policy *policy, const char *path)
{
	double us = policy_period_us(policy);

	if (us <= SLOW_PERIOD_US)
		return false;
	finding("Slow sampling: %s looks at policy%d only every %g ms, so %s.", policy->governor,
		policy->id, us / 1000.0, "short bursts are over before the clock rises");
	if (!policy_runs_soekris(policy))
		cure("Run 'soekrisctl enable', or lower %s's %s to 10000.", policy->governor,
		     strcmp(policy->governor, "schedutil") ? "sampling_rate" : "rate_limit_us");
	else
		cure("Set sampling_rate to 0 in %s, and run 'soekrisctl enable'.", path);
	return true;
}

static bool check_hold(const struct policy *policy, const char *path)
{
	double periods = policy_tunable(policy, "sampling_down_factor");
	double seconds = periods / 1e6 * policy_period_us(policy);

	if (seconds <= LONG_HOLD_S)
		return false;
	finding("Long hold: at sampling_down_factor=%.0f, %s keeps policy%d up for %.0f s %s.",
		periods, policy->governor, policy->id, seconds,
		"after each burst, so the clock hardly ever falls");
	if (!policy_runs_soekris(policy))
		cure("Run 'soekrisctl enable', or lower that.");
	else
		cure("Set sampling_down_factor to 0 in %s, and run 'soekrisctl enable'.", path);
	return true;
}

/* The frequencies at which the policy's governor may run it. */
static struct freqs find_reachable(const struct exam *exam)
{
	const struct policy *policy = &exam->policy;
	struct freqs none = { 0 }, skips = policy_runs_soekris(policy) ? module_skips() : none;
	struct freqs reachable = policy_usable(policy, policy->limit, &skips);

	if (has_word("performance powersave userspace", policy->governor))
		return (struct freqs){ 1, { exam->found.khz } };
	/* Limits win over skips. */
	return reachable.count ? reachable : policy_usable(policy, policy->limit, &none);
}

static void check_board(const struct visit *visit)
{
	const struct soekris_board *board = visit->plan.board;
	struct freqs bad = board_skips(board, visit->policies), reached = { 0 };
	struct freqs skips = module_skips();
	const struct policy *policy = NULL;

	for_each_exam(exam, visit) {
		struct freqs reachable = find_reachable(exam);

		freqs_add_common(&reached, &reachable, &bad);
		if (reached.count && !policy)
			policy = &exam->policy;
	}
	if (!policy)
		return;
	finding("Bad frequency: %s can run policy%d at %s, which %s should skip, as %s. See %s.",
		policy->governor, policy->id, MHZ_LIST(&reached), board->name, board->reason,
		board->source);
	if (!policy_runs_soekris(policy))
		cure("Run 'soekrisctl enable', or raise scaling_min_freq above it.");
	else if (freqs_has(&skips, reached.khz[0]))
		cure("The limits leave nothing else, and win over skips: raise the upper one.");
	else
		cure("Your skip_freqs replaces the board's list. Add that to it in %s, %s.",
		     visit->plan.path, "and run 'soekrisctl enable'");
}

static void note_restraints(const struct exam *exam)
{
	const struct policy *policy = &exam->policy;
	unsigned int max = policy_shown(policy, LIMIT_MAX);

	if (!policy_takes_governors(policy))
		return;
	if (!policy->requests_known && !thermal_hides_limit(policy))
		note("policy%d is limited to %s to %s MHz. %s", policy->id,
		     MHZ(policy->limit[LIMIT_MIN]), MHZ(max),
		     "Only this release's module can tell whether by you or by another driver.");
	else if (max < policy->highest && max == policy_own(policy, LIMIT_MAX) &&
		 !thermal_hides_limit(policy))
		note("scaling_max_freq holds policy%d to %s of %s MHz. To lift it: %s", policy->id,
		     MHZ(max), MHZ(policy->highest), "soekrisctl enable --max none");
	if (policy_is_held(policy, LIMIT_MIN))
		note("Another driver holds policy%d at or above %s MHz for now. %s", policy->id,
		     MHZ(policy->limit[LIMIT_MIN]), "That is not your limit, and is left alone.");
	if (has_word("powersave userspace", policy->governor) && falls_short(exam->found.khz, max))
		note("The %s governor keeps policy%d at %s of %s MHz, whatever the load.",
		     policy->governor, policy->id, MHZ(exam->found.khz), MHZ(max));
}

void check_setup(const struct visit *visit)
{
	const struct policy *first = visit->policies->all;

	if (!policy_takes_governors(first)) {
		finding(ACTIVE_MODE ".", first->driver);
		cure("To use soekris, %s.", advise_passive_mode(first).text);
	}
	for_each_exam(exam, visit)
		if (check_period(&exam->policy, visit->plan.path))
			break;
	for_each_exam(exam, visit)
		if (check_hold(&exam->policy, visit->plan.path))
			break;
	check_board(visit);
	for_each_exam(exam, visit)
		note_restraints(exam);
}
