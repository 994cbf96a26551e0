// SPDX-License-Identifier: GPL-2.0-only
/* doctor: who else writes the governor or the limits, and how to stop them. */

#include "cmd/doctor/doctor.h"
#include "system/rivals.h"

/* @damage says what has been overwritten, or is NULL. @ours is whether soekris is in use. */
static void name_rivals(const struct contest *contest, const char *damage, bool ours)
{
	__cleanup(rivals_free) struct rivals rivals = rivals_find(contest, damage);
	const char *file = contest->khz ? limit_files[contest->limit] : GOVERNOR_FILE;

	if (damage && !rivals.count) {
		finding("%s No known service did it.", damage);
		cure("If it was you, %s. If not, find the writer with %s %s %s, and enable again.",
		     contest->khz ? "make the two agree with 'soekrisctl enable'" :
				    "run 'soekrisctl disable'",
		     "'grep -rs", file, "/etc /usr/local'");
	}
	for (size_t i = 0; i < rivals.count; i++) {
		const struct rival *rival = &rivals.all[i];

		if (damage) {
			finding("%s %s %s.", damage,
				rival->sure ? "The likely cause is" : "One suspect is",
				rival->name.text);
			cure("%s. Then run 'soekrisctl enable'.", rival->cure.text);
		} else if (ours) {
			finding("Another %s is set by %s, which can overwrite %s.",
				contest->khz ? file : "governor", rival->name.text,
				contest->khz ? "the configured limit" : GOVERNOR);
			cure("%s.", rival->cure.text);
		} else {
			note("The governor is set by %s, which would overwrite soekris. %s.",
			     rival->name.text, rival->cure.text);
		}
	}
}

/* Looks for a governor that is not the one that was given, during the test or before. */
static void check_governor(const struct exam *exams, const struct policies *policies,
			   const struct journal *state)
{
	__freed char *damage = NULL;

	for (const struct exam *exam = exams; exam < exams + policies->count && !damage; exam++) {
		bool enabled = journal_find(state, exam->policy.id, GOVERNOR_FILE);
		const char *given = enabled ? GOVERNOR : exam->policy.governor;

		if (strcmp(exam->live->governor, given))
			append(&damage,
			       "Governor overwritten: policy%d was given %s, and now runs %s.",
			       exam->policy.id, given, exam->live->governor);
	}
	name_rivals(&for_the_governor, damage, policies_run_soekris(policies));
}

/* What "enable" asked for; or else the configuration, if soekris runs; or else 0. */
static unsigned int configured_limit(const struct policy *policy, enum limit limit,
				     const struct plan *plan, const struct journal *state)
{
	const struct change *enabled = journal_find(state, policy->id, limit_files[limit]);
	unsigned int khz = 0;

	if (enabled)
		parse_uint(enabled->after, &khz);
	else if (policy_runs_soekris(policy))
		plan_limit(plan, policy, limit, &khz);
	return khz;
}

/* A cap may lower the ceiling, and the ceiling the floor. */
static bool is_overwritten(const struct exam *exam, enum limit limit, unsigned int khz)
{
	const struct policy *policy = &exam->policy;
	unsigned int shown = policy_shown(policy, limit);
	bool pressed = limit == LIMIT_MIN ? policy->limit[LIMIT_MIN] == policy->limit[LIMIT_MAX] :
					    exam->capped || thermal_hides_limit(policy);

	khz = policy_resolve(policy, limit, khz);
	return shown > khz || (shown < khz && !pressed);
}

static void check_limit(const struct exam *exams, const struct policies *policies, enum limit limit,
			const struct plan *plan, const struct journal *state)
{
	__freed unsigned int *khz = xcalloc(policies->count, sizeof(*khz));
	__freed char *damage = NULL;
	bool configured = false;

	for (size_t i = 0; i < policies->count; i++) {
		const struct policy *policy = &exams[i].policy;

		khz[i] = configured_limit(policy, limit, plan, state);
		configured |= khz[i];
		if (khz[i] && !damage && is_overwritten(&exams[i], limit, khz[i]))
			append(&damage,
			       "Limit overwritten: policy%d's %s is configured as %s MHz, and is %s.",
			       policy->id, limit_files[limit],
			       MHZ(policy_resolve(policy, limit, khz[i])),
			       MHZ(policy->limit[limit]));
	}
	if (configured)
		name_rivals(&(struct contest){ policies, limit, khz }, damage, true);
}

void check_rivals(const struct exam *exams, const struct policies *policies,
		  const struct plan *plan, const struct journal *state)
{
	check_governor(exams, policies, state);
	for (enum limit limit = 0; limit < NR_LIMITS; limit++)
		check_limit(exams, policies, limit, plan, state);
}
