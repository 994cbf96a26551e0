// SPDX-License-Identifier: GPL-2.0-only
/* One look at the machine, for "status". It only reads, and needs root only for the writers. */

#include "cmd/status/look.h"
#include "system/module.h"
#include "txn/txn.h"
#include "util/file.h"

const struct counter counters[NR_COUNTERS] = {
	{ "jumps", "jumps", "", "jumps_total", "Rises caused by load." },
	{ "falls", "falls", "", "falls_total", "Falls caused by the lack of load." },
	{ "resyncs", "resyncs", "", "resyncs_total", "Times that the clock was found wrong." },
	{ "failed_switches", "failed", "", "failed_switches_total",
	  "Switches that the driver refused." },
	{ "slowest_switch_us", "slowest switch", " us", "slowest_switch_seconds",
	  "The longest that a switch has taken." },
};

static void read_tunables(struct look *look)
{
	look->changed[KEY_SKIP_FREQS] = look->loaded &&
					!freqs_equal(&look->skips, &look->board_skips);
	for (enum key key = KEY_SKIP_FREQS + 1; key < NR_TUNABLES; key++) {
		double value = if_known(parse_number(tunable_read(key_names[key]).text));

		look->tunables[key] = value;
		look->changed[key] = is_known(value) && value != tunable_defaults[key];
	}
}

static void read_usable(struct status *status, const struct freqs *module_list)
{
	const struct policy *policy = status->policy;
	/* No other governor heeds the list. */
	struct freqs skips = status->soekris ? *module_list : (struct freqs){ 0 };

	status->usable = policy_usable_now(policy);
	status->skipped = policy_skipped(policy, &skips);
	if (status->usable.count)
		return;
	status->continuous = !policy->table.count;
	if (status->continuous) {
		freqs_add(&status->usable, policy->limit[LIMIT_MIN]);
		freqs_add(&status->usable, policy->limit[LIMIT_MAX]);
	} else {
		status->usable = policy_usable(policy, policy->limit, &skips);
	}
}

static void read_time(struct status *status, const struct look *last)
{
	int id = status->policy->id;
	const struct policy *earlier = last->policies ? policies_find(last->policies, id) : NULL;

	status->since_boot = residency_read(id);
	status->counted = status->since_boot;
	if (earlier &&
	    residency_subtract(&status->counted,
			       &last->statuses[earlier - last->policies->all].since_boot))
		status->since = SINCE_LAST_LOOK;
	else if (since_enabled(status->policy, &status->counted))
		status->since = SINCE_ENABLE;
	else
		status->since = SINCE_BOOT;
}

static bool set_by_enable(const struct journal *state, const struct policy *policy,
			  enum limit limit)
{
	const struct change *ours = journal_find(state, policy->id, limit_files[limit]);

	return ours &&
	       policy_resolve(policy, limit, to_uint(ours->after)) == policy_own(policy, limit);
}

void look_free(struct look *look)
{
	free(look->policies);
	free(look->statuses);
}

void look_take(struct look *look)
{
	__cleanup(look_free) struct look last = *look;
	__cleanup(journal_free) struct journal state = journal_read(JOURNAL_STATE);

	look->policies = policies_read();
	look->board = board_find();
	look->board_skips = board_skips(look->board, look->policies);
	look->loaded = module_loaded();
	look->version = module_version();
	look->skips = module_skips();
	read_tunables(look);

	look->statuses = xcalloc(look->policies->count, sizeof(*look->statuses));
	for_each_policy(policy, look->policies) {
		struct status *status = &look->statuses[policy - look->policies->all];

		status->policy = policy;
		status->soekris = policy_runs_soekris(policy);
		status->clock_khz = policy_clock(policy);
		status->period_us = policy_period_us(policy);
		status->floor = floor_read(policy);
		status->temperature = thermal_temperature(policy);
		status->cap = thermal_cap(policy);
		for (enum knob knob = 0; knob < NR_KNOBS; knob++)
			status->writers[knob] = writer_read(policy, knob);
		for (enum limit limit = 0; limit < NR_LIMITS; limit++)
			status->by_enable[limit] = set_by_enable(&state, policy, limit);
		read_usable(status, &look->skips);
		read_time(status, &last);
		for (size_t i = 0; i < NR_COUNTERS; i++)
			status->counters[i] = read_number(POLICY_DIR "/" GOVERNOR "/%s", policy->id,
							  counters[i].file);
	}
}
