/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_POLICY_H
#define SOEKRISCTL_POLICY_H

#include "system/sysfs.h"
#include "util/freq.h"

#define GOVERNOR "soekris"
#define GOVERNOR_FILE "scaling_governor"

#define ALL_POLICIES (-1)
#define POLICY_ID_LIMIT 8192
/* The most CPUs in one policy: about as many as a sysfs page can list. */
#define MAX_CPUS 1024
/* Twice the length that the kernel allows for the name of a driver or a governor. */
#define NAME_SIZE 32

enum limit {
	LIMIT_MIN,
	LIMIT_MAX,
	NR_LIMITS
};

extern const char *const limit_files[NR_LIMITS];

/* CPUs that share a clock. */
struct policy {
	int id;
	unsigned int nr_cpus;
	char driver[NAME_SIZE], governor[NAME_SIZE];
	bool boost_on, boost_off; /* neither, if there is no such switch */
	unsigned int lowest, highest; /* what the hardware offers now */
	unsigned int limit[NR_LIMITS]; /* in effect: the tightest of everybody's requests */
	/*
	 * The owner's own requests, as last written to the limits' files, and so not rounded.
	 * Only the module shows them. Without it they are known while no limit narrows the
	 * range, and are otherwise a copy of @limit, which may be anybody's.
	 */
	unsigned int request[NR_LIMITS];
	bool requests_known;
	/* The large ones come last, as short offsets make smaller code. */
	struct freqs table; /* with the boost entries; empty if the driver has none */
	struct freqs boost;
	unsigned short cpus[MAX_CPUS]; /* those that are online */
};

struct policies {
	struct policy *all, *end;
	size_t count;
	size_t offline; /* policies without an online CPU, which are not in @all */
};

#define for_each_policy(policy, policies) \
	for (struct policy *policy = (policies)->all; policy < (policies)->end; policy++)

/* One free() frees the result and its policies. */
struct policies *policies_read(void);
struct policy *policies_find(const struct policies *policies, int id);
bool policies_run_soekris(const struct policies *policies);

bool policy_refresh(struct policy *policy);
unsigned int policy_clock(const struct policy *policy);
long long policy_tunable(const struct policy *policy, const char *name);
double policy_period_us(const struct policy *policy);
struct page policy_settings(const struct policy *policy);
bool policy_runs_soekris(const struct policy *policy);
struct page policy_read(const struct policy *policy, const char *file);
long long policy_number(const struct policy *policy, const char *file);
bool policy_has_cpu(const struct policy *policy, unsigned int cpu);
bool policy_offers(const struct policy *policy, const char *governor);
bool policy_takes_governors(const struct policy *policy);
unsigned int policy_resolve(const struct policy *policy, enum limit limit, unsigned int khz);
unsigned int policy_shown(const struct policy *policy, enum limit limit);
unsigned int policy_own(const struct policy *policy, enum limit limit);
bool policy_is_held(const struct policy *policy, enum limit limit);
struct freqs policy_usable(const struct policy *policy, const unsigned int *limits,
			   const struct freqs *skips);
struct freqs policy_skipped(const struct policy *policy, const struct freqs *skips);
struct freqs policy_usable_now(const struct policy *policy);
void json_policy(const struct policy *policy, const unsigned int *limits);

/* These return 0 or a negative errno, and refresh @policy. */
int policy_write_limit(struct policy *policy, enum limit limit, unsigned int khz);
int policy_write_governor(struct policy *policy, const char *governor);

/* floor.c */
enum floor_reason {
	FLOOR_NO_VOLTAGES,
	FLOOR_LOWEST_VOLTAGE,
	FLOOR_MAX_SLOWDOWN
};

/* Where soekris leaves an idle policy. */
struct floor {
	unsigned int khz; /* 0 under another governor */
	unsigned int microvolts; /* 0 if the kernel does not know */
	enum floor_reason reason;
	bool raised; /* it is above the lowest usable frequency */
	bool one_voltage; /* there are several usable frequencies, and all have the same voltage */
};

struct floor floor_read(const struct policy *policy);
struct page floor_describe(const struct floor *floor);

#endif
