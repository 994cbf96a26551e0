// SPDX-License-Identifier: GPL-2.0-only
/* Changing a limit, and first finding the owner's own request, which the kernel does not show. */

#include "system/module.h"
#include "system/thermal.h"
#include "txn/txn.h"
#include "util/file.h"
#include "util/output.h"

/* What "enable" last asked for, if that can still be the owner's request; or else 0. */
static unsigned int enabled_request(const struct policy *policy, enum limit limit, bool capped)
{
	const struct change *enabled = journal_find(txn_state(), policy->id, limit_files[limit]);
	unsigned int shown = policy_shown(policy, limit);
	unsigned int khz = enabled ? to_uint(enabled->after) : 0;

	/* A floor cannot show above the ceiling. */
	if (limit == LIMIT_MIN)
		capped = policy->limit[LIMIT_MIN] == policy->limit[LIMIT_MAX];
	if (policy_resolve(policy, limit, khz) == shown || (capped && khz > shown))
		return khz;
	return 0;
}

/*
 * A limit's file shows the tightest of all requests, and never the owner's own.
 * Writing a thermal cap back would make it permanent, so work out what the owner
 * asked for. @capped says that somebody else's request is the one on show.
 */
static unsigned int owners_request(const struct policy *policy, enum limit limit, bool capped)
{
	unsigned int khz = enabled_request(policy, limit, capped);

	if (khz)
		return khz;
	/* Boost that is off caps too. */
	if (limit == LIMIT_MAX &&
	    (capped || (policy->boost_off && policy->limit[limit] >= policy->highest)))
		return NO_LIMIT_KHZ;
	return policy->limit[limit];
}

static int remember_limit(const struct policy *policy, enum limit limit, bool capped)
{
	unsigned int khz = owners_request(policy, limit, capped);

	return txn_record(policy->id, limit_files[limit], UINT(khz));
}

/* Has soekris skip all above the policy's limit, if that leaves every policy a frequency. */
static bool skip_above_limit(const struct policy *held, const struct freqs *skips)
{
	__freed struct policies *policies = policies_read();
	bool possible = module_loaded() && held->table.count;
	struct freqs fence = *skips;

	for (unsigned int i = 0; i < held->table.count; i++)
		if (held->table.khz[i] > held->limit[LIMIT_MAX])
			freqs_add(&fence, held->table.khz[i]);
	for_each_policy(policy, policies)
		possible &= policy_usable(policy, policy->limit, &fence).count > 0;
	return possible && !module_write_skips(&fence);
}

/* Lifts the owner's limit to see whether the one on show stays, with the clock held below it. */
static int probe_cap(struct policy *policy, const struct freqs *skips, bool *capped)
{
	unsigned int shown = policy->limit[LIMIT_MAX];
	struct page governor = page_format("%s", policy->governor);
	struct page old_skips = tunable_read("skip_freqs");
	bool loaded = module_loaded();
	unsigned int request = owners_request(policy, LIMIT_MAX, false);
	const char *holder;
	int code;

	if (loaded && txn_record(OWNER_TUNABLES, "skip_freqs", old_skips.text))
		return EXIT_FAILED;
	if (skip_above_limit(policy, skips))
		holder = GOVERNOR;
	else if (policy_offers(policy, "userspace"))
		holder = "userspace";
	else
		return EXIT_OK;
	code = txn_governor(policy, holder);
	if (code)
		return code;

	*capped = !policy_write_limit(policy, LIMIT_MAX, NO_LIMIT_KHZ) &&
		  policy->limit[LIMIT_MAX] == shown;
	if (*capped) {
		txn_forget(policy->id, limit_files[LIMIT_MAX]);
		code = remember_limit(policy, LIMIT_MAX, true);
	} else {
		code = txn_limit(policy, LIMIT_MAX, request);
	}
	if (!code)
		code = txn_governor(policy, governor.text);
	return code || !loaded ? code : txn_tunable("skip_freqs", old_skips.text);
}

/* Call it before changing the upper limit. Sets @capped if that is not the owner's. */
int txn_remember_max(struct policy *policy, const struct freqs *skips, bool *capped)
{
	int code;

	if (txn_refresh(policy))
		return EXIT_FAILED;
	*capped = thermal_hides_limit(policy);
	code = remember_limit(policy, LIMIT_MAX, *capped);
	if (code || *capped || policy->limit[LIMIT_MAX] >= policy->highest ||
	    enabled_request(policy, LIMIT_MAX, false))
		return code;
	return probe_cap(policy, skips, capped);
}

int txn_limit(struct policy *policy, enum limit limit, unsigned int khz)
{
	bool known = journal_find(txn_changes(), policy->id, limit_files[limit]);
	int err;

	if (txn_refresh(policy) ||
	    remember_limit(policy, limit, !known && thermal_hides_limit(policy)))
		return EXIT_FAILED;
	err = policy_write_limit(policy, limit, khz);
	if (txn_refresh(policy))
		return EXIT_FAILED;
	if (err)
		return fail(EXIT_FAILED, "policy%d refused %s=%u: %s", policy->id,
			    limit_files[limit], khz, strerror(-err));
	return EXIT_OK;
}
