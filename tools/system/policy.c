// SPDX-License-Identifier: GPL-2.0-only
/* cpufreq's policies, as sysfs shows them. */

#include <errno.h>

#include "system/policy.h"
#include "system/residency.h"
#include "util/file.h"
#include "util/json.h"

/* For a driver that has no table, this many frequencies across its range stand in for one. */
#define TABLELESS_STEPS 5

const char *const limit_files[NR_LIMITS] = { "scaling_min_freq", "scaling_max_freq" };

struct page policy_read(const struct policy *policy, const char *file)
{
	return read_attr(POLICY_DIR "/%s", policy->id, file);
}

long long policy_number(const struct policy *policy, const char *file)
{
	return read_number(POLICY_DIR "/%s", policy->id, file);
}

static unsigned int read_khz(const struct policy *policy, const char *file)
{
	long long khz = policy_number(policy, file);

	return khz < 0 || khz > NO_LIMIT_KHZ ? 0 : khz;
}

static void read_cpus(struct policy *policy)
{
	struct page list = policy_read(policy, "affected_cpus");

	for (char *next = list.text; (next = strpbrk(next, DIGITS)) && policy->nr_cpus < MAX_CPUS;)
		policy->cpus[policy->nr_cpus++] = strtol(next, &next, 10);
	if (!policy->nr_cpus)
		policy->cpus[policy->nr_cpus++] = policy->id;
}

static void read_frequencies(struct policy *policy)
{
	long long no_turbo = read_number(CPU_DIR "/intel_pstate/no_turbo");
	long long boost = policy_number(policy, "boost");
	unsigned int ceiling;

	if (boost < 0)
		boost = read_number(CPUFREQ_DIR "/boost");
	policy->boost_on = boost == 1 || no_turbo == 0;
	policy->boost_off = boost == 0 || no_turbo == 1;

	policy->table = freqs_from_sysfs(policy_read(policy, "scaling_available_frequencies").text);
	/* Some drivers have a table and do not list it. */
	if (!policy->table.count)
		policy->table = residency_read(policy->id).freqs;
	policy->lowest = read_khz(policy, "cpuinfo_min_freq");
	policy->highest = read_khz(policy, "cpuinfo_max_freq");
	if (!policy->table.count)
		return;

	policy->boost = freqs_from_sysfs(policy_read(policy, "scaling_boost_frequencies").text);
	ceiling = policy->highest;
	/* A driver that does not list its boost entries has them in the table even while off. */
	if (!ceiling || (policy->boost_off && ceiling > freqs_top(&policy->table)))
		ceiling = freqs_top(&policy->table);
	freqs_merge(&policy->table, &policy->boost);
	policy->lowest = policy->table.khz[0];
	policy->highest = policy->lowest;
	for (unsigned int i = 0; i < policy->table.count && policy->table.khz[i] <= ceiling; i++)
		policy->highest = policy->table.khz[i];
}

static void read_requests(struct policy *policy)
{
	long long min = policy_number(policy, WRITERS_DIR "/min_request");
	long long max = policy_number(policy, WRITERS_DIR "/max_request");
	bool shown = min >= 0 && max >= 0;

	policy->request[LIMIT_MIN] = shown ? min : policy->limit[LIMIT_MIN];
	policy->request[LIMIT_MAX] = shown ? max : policy->limit[LIMIT_MAX];
	policy->requests_known = shown || (policy->limit[LIMIT_MIN] <= policy->lowest &&
					   policy->limit[LIMIT_MAX] >= policy->highest);
}

/* Returns false if it has gone offline. */
bool policy_refresh(struct policy *policy)
{
	copy_string(policy->governor, NAME_SIZE, policy_read(policy, GOVERNOR_FILE).text);
	for (enum limit limit = 0; limit < NR_LIMITS; limit++)
		policy->limit[limit] = read_khz(policy, limit_files[limit]);
	read_requests(policy);
	return *policy->governor && policy->limit[LIMIT_MAX];
}

static int by_id(const void *a, const void *b)
{
	return ((const struct policy *)a)->id - ((const struct policy *)b)->id;
}

struct policies *policies_read(void)
{
	__freed char **paths = find_paths(CPUFREQ_DIR "/policy[0-9]*/" GOVERNOR_FILE);
	struct policies *policies;
	size_t room = 0;

	while (paths[room])
		room++;
	policies = xcalloc(1, sizeof(*policies) + room * sizeof(struct policy));
	policies->all = (struct policy *)(policies + 1);
	for (char **path = paths; *path; path++) {
		struct policy *policy = &policies->all[policies->count];

		*policy = (struct policy){ .id = first_number(*path) };
		read_frequencies(policy);
		policy_refresh(policy);
		/* While all its CPUs are offline, a policy's files give EBUSY. */
		if (!*policy->governor && !policy->limit[LIMIT_MAX]) {
			policies->offline++;
			continue;
		}
		copy_string(policy->driver, NAME_SIZE, policy_read(policy, "scaling_driver").text);
		read_cpus(policy);
		policies->count++;
	}
	policies->end = policies->all + policies->count;
	qsort(policies->all, policies->count, sizeof(struct policy), by_id);
	return policies;
}

struct policy *policies_find(const struct policies *policies, int id)
{
	for_each_policy(policy, policies)
		if (policy->id == id)
			return policy;
	return NULL;
}

bool policy_runs_soekris(const struct policy *policy)
{
	return !strcmp(policy->governor, GOVERNOR);
}

/* Whether any of them does. */
bool policies_run_soekris(const struct policies *policies)
{
	for_each_policy(policy, policies)
		if (policy_runs_soekris(policy))
			return true;
	return false;
}

/*
 * What the kernel says, or 0. Not cpuinfo_cur_freq: reading that can make the
 * kernel reprogram the clock, and so destroy what "doctor" is looking for.
 */
unsigned int policy_clock(const struct policy *policy)
{
	return read_khz(policy, "scaling_cur_freq");
}

/* Reads a tunable of the present governor, whether it is per policy or global; -1 if missing. */
long long policy_tunable(const struct policy *policy, const char *name)
{
	long long own = read_number(POLICY_DIR "/%s/%s", policy->id, policy->governor, name);

	return own < 0 ? read_number(CPUFREQ_DIR "/%s/%s", policy->governor, name) : own;
}

/* How often the governor decides, or -1. */
double policy_period_us(const struct policy *policy)
{
	static const char *const files[] = { "sampling_period_us", "sampling_rate",
					     "rate_limit_us" };
	double us = -1;

	for (size_t i = 0; i < ARRAY_SIZE(files) && us < 0; i++)
		us = policy_tunable(policy, files[i]);
	return us;
}

/* A pattern for the files that tune the present governor. */
struct page policy_settings(const struct policy *policy)
{
	if (!strcmp(policy->governor, "userspace"))
		return page_format(POLICY_DIR "/scaling_setspeed", policy->id);
	if (exists(CPUFREQ_DIR "/%s", policy->governor))
		return page_format(CPUFREQ_DIR "/%s/*", policy->governor);
	return page_format(POLICY_DIR "/%s/*", policy->id, policy->governor);
}

bool policy_has_cpu(const struct policy *policy, unsigned int cpu)
{
	for (unsigned int i = 0; i < policy->nr_cpus; i++)
		if (policy->cpus[i] == cpu)
			return true;
	return cpu == (unsigned int)policy->id;
}

bool policy_offers(const struct policy *policy, const char *governor)
{
	return has_word(policy_read(policy, "scaling_available_governors").text, governor);
}

/* The listed drivers choose the clock themselves. Passive intel_cpufreq and amd-pstate do not. */
bool policy_takes_governors(const struct policy *policy)
{
	return !has_word("intel_pstate amd-pstate-epp amd_pstate_epp longrun", policy->driver);
}

/* The frequency that a limit of @khz comes to: a minimum rounds up, and a maximum down. */
unsigned int policy_resolve(const struct policy *policy, enum limit limit, unsigned int khz)
{
	const struct freqs *table = &policy->table;
	unsigned int i = 0;

	if (khz <= policy->lowest)
		return policy->lowest;
	if (khz >= policy->highest)
		return policy->highest;
	if (!table->count || freqs_has(table, khz))
		return khz;
	while (table->khz[i] < khz)
		i++;
	return table->khz[limit == LIMIT_MIN ? i : i - 1];
}

/* The frequency that the limit in effect comes to. */
unsigned int policy_shown(const struct policy *policy, enum limit limit)
{
	return policy_resolve(policy, limit, policy->limit[limit]);
}

/* The frequency that the owner's request would come to, if nobody else had one. */
unsigned int policy_own(const struct policy *policy, enum limit limit)
{
	return policy_resolve(policy, limit, policy->request[limit]);
}

/* Whether a driver or a cooling device is known to have a tighter request than the owner's. */
bool policy_is_held(const struct policy *policy, enum limit limit)
{
	unsigned int shown = policy_shown(policy, limit), own = policy_own(policy, limit);

	if (limit == LIMIT_MIN)
		return shown > own;
	/* Without a table, turbo that is switched off looks like a cap. */
	return shown < own && (policy->table.count || !policy->boost_off);
}

/* Empty if @skips covers everything inside @limits. */
struct freqs policy_usable(const struct policy *policy, const unsigned int *limits,
			   const struct freqs *skips)
{
	struct freqs all = policy->table;
	unsigned int max = policy_resolve(policy, LIMIT_MAX, limits[LIMIT_MAX]);
	unsigned int min = MIN(policy_resolve(policy, LIMIT_MIN, limits[LIMIT_MIN]), max);
	struct freqs usable = { 0 };

	if (!all.count) {
		/* Most of these drivers work in steps of 100 MHz. */
		for (unsigned int i = 1; i < TABLELESS_STEPS - 1; i++)
			freqs_add(&all, (min + (max - min) / (TABLELESS_STEPS - 1) * i) / 100000 *
						100000);
		freqs_add(&all, min);
		freqs_add(&all, max);
	}
	for (unsigned int i = 0; i < all.count; i++)
		if (all.khz[i] && all.khz[i] >= min && all.khz[i] <= max &&
		    !freqs_has(skips, all.khz[i]))
			freqs_add(&usable, all.khz[i]);
	return usable;
}

/* The usable frequencies as the module lists them; empty under another governor. */
struct freqs policy_usable_now(const struct policy *policy)
{
	return freqs_from_sysfs(policy_read(policy, GOVERNOR "/usable_freqs").text);
}

/* The entries of @skips that this policy has. */
struct freqs policy_skipped(const struct policy *policy, const struct freqs *skips)
{
	struct freqs skipped = { 0 };

	for (unsigned int i = 0; i < skips->count; i++) {
		unsigned int khz = skips->khz[i];

		if (policy->table.count ? freqs_has(&policy->table, khz) :
					  khz >= policy->lowest && khz <= policy->highest)
			freqs_add(&skipped, khz);
	}
	return skipped;
}

int policy_write_governor(struct policy *policy, const char *governor)
{
	int err = write_attr(governor, TEXT(POLICY_DIR "/" GOVERNOR_FILE, policy->id));

	policy_refresh(policy);
	return err;
}

int policy_write_limit(struct policy *policy, enum limit limit, unsigned int khz)
{
	unsigned int expected = policy_resolve(policy, limit, khz);
	int err;

	/* Some kernels keep boost off only through this request, so do not raise it into boost. */
	if (policy->boost_off && policy->boost.count && khz > policy->highest)
		khz = policy->highest;
	err = write_attr(UINT(khz), TEXT(POLICY_DIR "/%s", policy->id, limit_files[limit]));
	policy_refresh(policy);
	if (err || policy->limit[limit] == expected)
		return err;

	/*
	 * The kernel applies a limit from a work item, some time later. Writing the present
	 * governor's name again applies it now, without restarting the governor. If that write is
	 * refused, wait for the work item.
	 */
	if (policy_write_governor(policy, policy->governor)) {
		for (int tries = 0; tries < 20 && policy->limit[limit] != expected; tries++) {
			sleep_ms(10);
			policy_refresh(policy);
		}
	}
	return 0;
}

/* Opens an object, with the keys that describe a policy in every report. */
void json_policy(const struct policy *policy, const unsigned int *limits)
{
	json("{ policy=%d cpus=[", policy->id);
	for (unsigned int i = 0; i < policy->nr_cpus; i++)
		json("%u", policy->cpus[i]);
	json("] driver=%s min_khz=%u max_khz=%u", policy->driver, limits[LIMIT_MIN],
	     limits[LIMIT_MAX]);
}
