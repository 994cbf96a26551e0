// SPDX-License-Identifier: GPL-2.0-only
/* doctor: who else writes the governor or the limits, and how to stop them. */

#include "cmd/doctor/doctor.h"
#include "system/rivals.h"

/* @damage says what has been overwritten. */
static void report_damage(const struct contest *contest, const char *damage,
			  const struct writer *writer)
{
	__freed struct rivals *rivals = rivals_find(contest, writer);

	finding("%s; %s.", damage,
		writer->count ? writer_describe(writer).text :
				"the module has no record of who wrote it");
	for (const struct rival *rival = rivals->all; rival < rivals->all + rivals->count; rival++)
		cure("It %s set by %s. %s.", rival->sure ? "is" : "may be", rival->name.text,
		     rival->cure.text);
	cure("If you meant it, %s. If not, stop the writer, and run 'soekrisctl enable'.",
	     contest->khz ? "configure that limit" : "run 'soekrisctl disable'");
}

/* Reports rivals that have overwritten nothing so far. @ours is whether soekris is in use. */
static void report_threats(const struct contest *contest, bool ours)
{
	__freed struct rivals *rivals = rivals_find(contest, &(struct writer){ 0 });

	for (const struct rival *rival = rivals->all; rival < rivals->all + rivals->count;
	     rival++) {
		if (!rival->sure)
			continue;
		if (ours) {
			finding("Another %s is set by %s, which can overwrite %s.",
				contest->khz ? knob_file(contest->knob) : "governor",
				rival->name.text, contest->khz ? "the configured limit" : GOVERNOR);
			cure("%s.", rival->cure.text);
		} else {
			note("The governor is set by %s, which would overwrite soekris. %s.",
			     rival->name.text, rival->cure.text);
		}
	}
}

/* Notes writes that conflict with no setting. The same write to several policies is noted once. */
static void note_writers(const struct visit *visit, enum knob knob)
{
	const struct writer *told = NULL;

	for_each_exam(exam, visit) {
		const struct writer *writer = &exam->writers[knob];

		if (!writer->count || (told && !strcmp(told->value, writer->value) &&
				       !memcmp(told->names, writer->names, sizeof(told->names))))
			continue;
		note("On policy%d, %s.", exam->policy.id, writer_describe(writer).text);
		told = writer;
	}
}

/* Looks for a governor that somebody has replaced, since "enable" or during the test. */
static void check_governor(const struct visit *visit)
{
	const struct contest contest = { KNOB_GOVERNOR };

	for_each_exam(exam, visit) {
		bool enabled = journal_find(&visit->state, exam->policy.id, GOVERNOR_FILE);
		const char *given = enabled ? GOVERNOR : exam->policy.governor;

		if (!strcmp(exam->live->governor, given))
			continue;
		report_damage(&contest,
			      TEXT("Governor overwritten: policy%d was given %s, and now runs %s",
				   exam->policy.id, given, exam->live->governor),
			      &exam->writers[KNOB_GOVERNOR]);
		return;
	}
	note_writers(visit, KNOB_GOVERNOR);
	report_threats(&contest, policies_run_soekris(visit->policies));
}

/* What "enable" asked for; or else the configuration, if soekris runs; or else 0. */
static unsigned int configured_limit(const struct visit *visit, const struct policy *policy,
				     enum limit limit)
{
	const struct change *enabled = journal_find(&visit->state, policy->id, limit_files[limit]);
	unsigned int khz = 0;

	if (enabled)
		parse_uint(enabled->after, &khz);
	else if (policy_runs_soekris(policy))
		plan_limit(&visit->plan, policy, limit, &khz);
	return khz;
}

/* Checks only the owner's own request, as another driver's request does not overwrite it. */
static void check_limit(const struct visit *visit, enum limit limit)
{
	const struct policies *policies = visit->policies;
	__freed unsigned int *khz = xcalloc(policies->count, sizeof(*khz));
	const struct contest contest = { (enum knob)limit, policies, khz };
	bool configured = false;
	struct page damage;

	for (size_t i = 0; i < policies->count; i++) {
		khz[i] = configured_limit(visit, &visit->exams[i].policy, limit);
		configured |= khz[i];
	}
	for (size_t i = 0; i < policies->count; i++) {
		const struct policy *policy = &visit->exams[i].policy;
		unsigned int wanted = policy_resolve(policy, limit, khz[i]);

		if (!khz[i] || !policy->requests_known || policy_own(policy, limit) == wanted)
			continue;
		damage = page_format("%s: policy%d's %s is configured as %s MHz, and is %s",
				     "Limit overwritten", policy->id, limit_files[limit],
				     MHZ(wanted), MHZ(policy_own(policy, limit)));
		report_damage(&contest, damage.text, &visit->exams[i].writers[limit]);
		return;
	}
	note_writers(visit, contest.knob);
	if (configured)
		report_threats(&contest, true);
}

void check_rivals(const struct visit *visit)
{
	check_governor(visit);
	for (enum limit limit = 0; limit < NR_LIMITS; limit++)
		check_limit(visit, limit);
}
