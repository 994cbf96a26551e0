// SPDX-License-Identifier: GPL-2.0-only
/*
 * Changing a limit. Its file shows the tightest of everybody's requests, and writing that back
 * would make another driver's passing cap or floor permanent. So the journal gets only the owner's
 * own request.
 */

#include "system/module.h"
#include "txn/txn.h"
#include "util/output.h"

/*
 * Whether the limit is at the end of the hardware's range, and so hides nobody's request. A ceiling
 * at the lowest frequency would hide a request for a higher floor.
 */
static bool is_open(const struct policy *policy, enum limit limit)
{
	if (limit == LIMIT_MAX)
		return policy->limit[LIMIT_MAX] >= policy->highest;
	return policy->limit[LIMIT_MIN] <= policy->lowest &&
	       policy->limit[LIMIT_MAX] > policy->lowest;
}

static int refuse(const struct policy *policy)
{
	if (module_loaded())
		return module_too_old("telling your limits from another driver's");
	return fail(EXIT_NO_MODULE, "policy%d's limits may be another driver's, and %s", policy->id,
		    "without the " MODULE " module they could not be put back");
}

/* Loads the module if the owner's requests are unknown without it. They may still be unknown. */
int txn_find_requests(struct policy *policy)
{
	struct page said;

	if (txn_refresh(policy))
		return EXIT_FAILED;
	if (policy->requests_known || journal_find(txn_changes(), OWNER_LOADED, MODULE))
		return EXIT_OK;
	return txn_load(MODULE, &said) ?: txn_refresh(policy);
}

/* Journals the owner's request for @limit. Fails if that request cannot be known. */
int txn_remember_limit(struct policy *policy, enum limit limit)
{
	unsigned int khz;

	if (txn_find_requests(policy))
		return EXIT_FAILED;
	if (!policy->requests_known && !is_open(policy, limit) &&
	    !journal_find(txn_changes(), policy->id, limit_files[limit]))
		return refuse(policy);
	khz = policy->request[limit];
	/* Some kernels turn boost off by lowering the owner's request, so save it as no limit. */
	if (limit == LIMIT_MAX && policy->boost_off && khz == policy->highest)
		khz = NO_LIMIT_KHZ;
	return txn_record(policy->id, limit_files[limit], UINT(khz));
}

int txn_limit(struct policy *policy, enum limit limit, unsigned int khz)
{
	int err, code = txn_remember_limit(policy, limit);

	if (code)
		return code;
	err = policy_write_limit(policy, limit, khz);
	if (txn_refresh(policy))
		return EXIT_FAILED;
	if (err)
		return fail(EXIT_FAILED, "policy%d refused %s=%u: %s", policy->id,
			    limit_files[limit], khz, strerror(-err));
	return EXIT_OK;
}
