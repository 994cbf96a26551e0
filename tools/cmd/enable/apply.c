// SPDX-License-Identifier: GPL-2.0-only
/* Putting the plan in force, in an order that never passes through a skipped frequency. */

#include "cmd/enable/enable.h"
#include "system/module.h"
#include "system/rivals.h"
#include "txn/txn.h"
#include "util/process.h"

/* What a policy's limits are to become. */
struct limits {
	bool write[NR_LIMITS];
	bool configured[NR_LIMITS]; /* or else going back to what it was */
	unsigned int khz[NR_LIMITS];
};

/* Carries a change of this transaction over into what "disable" undoes. */
static void keep(struct enable *enable, int owner, const char *name, const char *after)
{
	const struct change *change = journal_find(txn_changes(), owner, name);

	if (!change)
		return;
	journal_record(&enable->state, owner, name, change->before, after);
	/* If an earlier run still owes it, that is now for "disable" to pay. */
	txn_record(owner, name, change->before);
}

/* A @value of NULL means that the configuration does not set it, or no longer does. */
static int apply_tunable(struct enable *enable, const char *name, const char *value)
{
	struct change *ours = journal_find(&enable->state, OWNER_TUNABLES, name);
	int code = EXIT_OK;

	if (value) {
		code = txn_tunable(name, value);
		keep(enable, OWNER_TUNABLES, name, value);
	} else if (ours) {
		/* What the owner has written by hand since then stays. */
		if (!strcmp(tunable_read(name).text, ours->after))
			code = txn_tunable(name, ours->before);
		journal_drop(&enable->state, OWNER_TUNABLES, name);
	}
	return code;
}

static int apply_numbers(struct enable *enable)
{
	int code = EXIT_OK;

	for (enum key key = KEY_SKIP_FREQS + 1; key < NR_TUNABLES && !code; key++) {
		const struct setting *setting = plan_setting(&enable->plan, key);

		code = apply_tunable(enable, key_names[key], setting ? UINT(setting->value) : NULL);
	}
	return code;
}

/* Until the new limits hold, the old skips do too, if that leaves every policy a frequency. */
static int skip_old_and_new(struct enable *enable)
{
	const struct freqs *wanted = &enable->plan.skips;
	struct freqs both = module_skips();

	freqs_merge(&both, wanted);
	for_each_policy(policy, enable->policies) {
		if (!policy_usable(policy, policy->limit, &both).count ||
		    !policy_runs_soekris(policy) || both.count > MAX_SKIPS)
			return txn_skips(wanted);
	}
	return txn_skips(&both);
}

static int apply_skips(struct enable *enable)
{
	struct page text = freqs_to_sysfs(&enable->plan.skips);
	const char *name = key_names[KEY_SKIP_FREQS];

	if (!enable->plan.skips_are_the_modules)
		keep(enable, OWNER_TUNABLES, name, text.text);
	else
		journal_drop(&enable->state, OWNER_TUNABLES, name);
	return txn_skips(&enable->plan.skips);
}

static struct limits choose_limits(const struct enable *enable, const struct policy *policy)
{
	struct limits limits = { .khz = { policy->request[LIMIT_MIN],
					  policy->request[LIMIT_MAX] } };

	for (enum limit limit = 0; limit < NR_LIMITS; limit++) {
		unsigned int *khz = &limits.khz[limit];

		limits.configured[limit] = plan_limit(&enable->plan, policy, limit, khz);
		limits.write[limit] = limits.configured[limit] ||
				      journal_limit(&enable->state, policy->id, limit, khz);
	}
	return limits;
}

/*
 * soekris should never run outside the new limits, so narrow them before it starts.
 * The old governor moves to the new edge, which must then not be a skipped one.
 */
static int narrow_limits(struct enable *enable, struct policy *policy, const struct limits *limits)
{
	struct freqs usable = policy_usable(policy, limits->khz, &enable->plan.skips);
	int code = EXIT_OK;

	if (!usable.count)
		return EXIT_OK;
	if (limits->write[LIMIT_MIN] && usable.khz[0] > policy_own(policy, LIMIT_MIN))
		code = txn_limit(policy, LIMIT_MIN, usable.khz[0]);
	if (!code && limits->write[LIMIT_MAX] && freqs_top(&usable) < policy_own(policy, LIMIT_MAX))
		code = txn_limit(policy, LIMIT_MAX, freqs_top(&usable));
	return code;
}

static int write_limit(struct enable *enable, struct policy *policy, const struct limits *limits,
		       enum limit limit)
{
	int code;

	if (!limits->write[limit])
		return EXIT_OK;
	code = txn_limit(policy, limit, limits->khz[limit]);
	if (limits->configured[limit])
		keep(enable, policy->id, limit_files[limit], UINT(limits->khz[limit]));
	else
		journal_drop(&enable->state, policy->id, limit_files[limit]);
	return code;
}

/* Others may narrow the limits further, heat above all. They must not be wider than asked. */
static int check_limits(const struct policy *policy, const struct limits *limits)
{
	unsigned int asked[NR_LIMITS], got[NR_LIMITS];

	for (enum limit limit = 0; limit < NR_LIMITS; limit++) {
		asked[limit] = policy_resolve(policy, limit, limits->khz[limit]);
		got[limit] = policy_shown(policy, limit);
	}
	if ((limits->configured[LIMIT_MAX] && got[LIMIT_MAX] > asked[LIMIT_MAX]) ||
	    (limits->configured[LIMIT_MIN] && got[LIMIT_MIN] < asked[LIMIT_MIN] &&
	     got[LIMIT_MIN] < got[LIMIT_MAX]))
		return fail(EXIT_FAILED,
			    "policy%d accepted limits of %s to %s MHz, but has %s to %s",
			    policy->id, MHZ(asked[LIMIT_MIN]), MHZ(asked[LIMIT_MAX]),
			    MHZ(got[LIMIT_MIN]), MHZ(got[LIMIT_MAX]));
	if ((limits->configured[LIMIT_MAX] && got[LIMIT_MAX] < asked[LIMIT_MAX]) ||
	    (limits->configured[LIMIT_MIN] && got[LIMIT_MIN] < asked[LIMIT_MIN]))
		warn_user("policy%d is held at or below %s MHz for now, by %s", policy->id,
			  MHZ(got[LIMIT_MAX]),
			  policy_is_held(policy, LIMIT_MAX) ? "a cap that is not yours" :
							      "its upper limit");
	return EXIT_OK;
}

/* The first governor that was not soekris is the one to go back to, with its settings. */
static int keep_governor(struct enable *enable, struct policy *policy)
{
	struct change *first = journal_find(&enable->state, policy->id, GOVERNOR_FILE);
	int code = txn_remember_governor(policy);

	if (code || (first && strcmp(first->before, GOVERNOR)))
		return code;
	journal_drop(&enable->state, policy->id, GOVERNOR_FILE);
	keep(enable, policy->id, GOVERNOR_FILE, GOVERNOR);
	for (const struct change *change = txn_changes()->first; change; change = change->next)
		if (change->owner == policy->id && is_governor_setting(change))
			keep(enable, policy->id, change->name, "");
	return EXIT_OK;
}

static int switch_policy(struct enable *enable, struct policy *policy)
{
	int code = keep_governor(enable, policy);
	struct limits limits;
	enum limit first;

	/* If it was offline when the module loaded, its requests show once soekris is selected. */
	if (!code && !policy->requests_known)
		code = txn_governor(policy, GOVERNOR);
	limits = choose_limits(enable, policy);
	code = code ?: narrow_limits(enable, policy, &limits);
	code = code ?: txn_governor(policy, GOVERNOR);

	/* Where the limits cross on the way, the upper one wins. */
	first = limits.khz[LIMIT_MAX] > policy->request[LIMIT_MAX] ? LIMIT_MIN : LIMIT_MAX;
	code = code ?: write_limit(enable, policy, &limits, first);
	code = code ?: write_limit(enable, policy, &limits, !first);
	return code ?: check_limits(policy, &limits);
}

/* Who has taken a policy back already, and who is set up to. */
static void name_rivals(const struct policies *policies)
{
	__freed struct rivals *rivals = NULL;
	struct writer writer = { 0 };

	for_each_policy(policy, policies) {
		writer = writer_read(policy, KNOB_GOVERNOR);
		if (writer.count) {
			warn_user("on policy%d, %s", policy->id, writer_describe(&writer).text);
			break;
		}
	}
	rivals = rivals_find(&(struct contest){ KNOB_GOVERNOR }, &writer);
	for (size_t i = 0; i < rivals->count; i++)
		warn_user("%s %s the governor too. %s.", rivals->all[i].name.text,
			  rivals->all[i].sure ? "sets" : "may set", rivals->all[i].cure.text);
}

/* After a moment, in which a service that watches the governor would have acted. */
static int read_back(struct enable *enable)
{
	if (!sleep_for(POLL_MS / 1e3))
		return EXIT_FAILED;
	for_each_policy(policy, enable->policies) {
		if (txn_refresh(policy))
			return EXIT_FAILED;
		if (!policy_runs_soekris(policy))
			return fail(EXIT_FAILED, "policy%d accepted " GOVERNOR ", but now runs %s",
				    policy->id, policy->governor);
	}
	return EXIT_OK;
}

int enable_apply(struct enable *enable)
{
	int code = skip_old_and_new(enable) ?: apply_numbers(enable);

	for_each_policy(policy, enable->policies)
		code = code ?: switch_policy(enable, policy);
	code = code ?: apply_skips(enable);
	code = code ?: read_back(enable);
	name_rivals(enable->policies);
	return code;
}
