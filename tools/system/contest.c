// SPDX-License-Identifier: GPL-2.0-only
/* Whether what another tool writes goes against a setting of ours. */

#include "system/contest.h"

const struct contest for_the_governor;

bool contest_differs(const struct contest *contest, int id, const char *value)
{
	__freed char *why = NULL;
	unsigned int khz = 0;

	if (!contest->khz)
		return strcmp(value, GOVERNOR);
	freq_parse(value, &khz, &why);
	for_each_policy(policy, contest->policies) {
		unsigned int ours = contest->khz[policy - contest->policies->all];

		if (ours && (id == ALL_POLICIES || policy_has_cpu(policy, id)) &&
		    (why || policy_resolve(policy, contest->limit, khz) !=
				    policy_resolve(policy, contest->limit, ours)))
			return true;
	}
	return false;
}

unsigned int contest_line(const struct contest *contest, const struct script *script, bool *sure)
{
	const char *file = contest->khz ? limit_files[contest->limit] : GOVERNOR_FILE;
	const struct write *write = script->writes.all, *first = NULL;
	bool may_mend = false;

	for (size_t i = 0; i < script->writes.count; i++, write++) {
		bool same_file = !strcmp(write->file, file);

		if (write->doubt == NEVER_RUNS)
			continue;
		if (same_file && contest_differs(contest, write->policy, write->value)) {
			first = first ?: write;
		} else if (!strcmp(write->value, GOVERNOR) && (same_file || write->by_program)) {
			/* "soekrisctl enable" puts the limits back too. */
			may_mend |= write->doubt >= DOUBT_RUNS;
			if (first && write->doubt < DOUBT_RUNS &&
			    (write->policy == ALL_POLICIES || write->policy == first->policy))
				first = NULL;
		}
	}
	/* A script that may choose soekris, or sets a limit on a condition, may be harmless. */
	*sure = first && (first->doubt != DOUBT_RUNS || !(may_mend || contest->khz));
	return first ? first->line : 0;
}
