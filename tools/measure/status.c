// SPDX-License-Identifier: GPL-2.0-only
/* One look at the machine, for "status". It only reads, and only what anybody may. */

#include "measure/status.h"
#include "system/module.h"
#include "txn/since.h"
#include "util/file.h"

const struct counter counters[NR_COUNTERS] = {
	{ "jumps", "jumps", "", "Rises caused by load." },
	{ "falls", "falls", "", "Falls caused by the lack of load." },
	{ "resyncs", "resyncs", "", "Times that the clock was found wrong." },
	{ "failed_switches", "failed", "", "Switches that the driver refused." },
	{ "slowest_switch_us", "slowest switch", " us", "The longest that a switch has taken." },
};

/* The module's. Those not named are 0, but for skip_freqs, which is the board's list. */
static const unsigned int defaults[NR_TUNABLES] = {
	[KEY_UP_THRESHOLD] = 80,
	[KEY_RESYNC_INTERVAL_MS] = 1000,
};

static void read_tunables(struct look *look)
{
	char text[NAME_SIZE];

	module_skips(&look->skips);
	look->changed[KEY_SKIP_FREQS] = !freqs_equal(&look->skips, &look->board_skips);
	for (enum key key = KEY_SKIP_FREQS + 1; key < NR_TUNABLES; key++) {
		tunable_read(key_names[key], text, sizeof(text));
		parse_uint(text, &look->tunables[key]);
		look->changed[key] = look->tunables[key] != defaults[key];
	}
}

static void read_usable(struct status *status, const struct freqs *module_list)
{
	const struct policy *policy = status->policy;
	struct freqs skips = { 0 };
	char text[ATTR_SIZE];

	/* No other governor heeds the list. */
	if (status->soekris) {
		skips = *module_list;
		read_attr(text, sizeof(text), POLICY_DIR "/" GOVERNOR "/usable_freqs", policy->id);
		freqs_from_sysfs(&status->usable, text);
	}
	policy_skipped(policy, &skips, &status->skipped);
	if (status->usable.count)
		return;
	status->continuous = !policy->table.count;
	if (status->continuous) {
		freqs_add(&status->usable, policy->limit[LIMIT_MIN]);
		freqs_add(&status->usable, policy->limit[LIMIT_MAX]);
	} else {
		policy_usable(policy, policy->limit, &skips, &status->usable);
	}
}

static void read_time(struct status *status, const struct look *last)
{
	residency_read(&status->since_boot, status->policy->id);
	status->counted = status->since_boot;
	for (size_t i = 0; i < last->policies.count; i++) {
		if (last->policies.all[i].id == status->policy->id &&
		    residency_subtract(&status->counted, &last->statuses[i].since_boot)) {
			status->since = SINCE_LAST_LOOK;
			return;
		}
	}
	status->since = since_enabled(status->policy, &status->counted) ? SINCE_ENABLE : SINCE_BOOT;
}

void look_take(struct look *look, const struct look *last)
{
	memset(look, 0, sizeof(*look));
	policies_read(&look->policies);
	look->board = board_find();
	board_skips(look->board, &look->policies, &look->board_skips);
	look->loaded = module_loaded();
	module_version(look->version, sizeof(look->version));
	if (look->loaded)
		read_tunables(look);

	look->statuses = xcalloc(look->policies.count, sizeof(*look->statuses));
	for_each_policy(policy, &look->policies) {
		struct status *status = &look->statuses[policy - look->policies.all];

		status->policy = policy;
		status->soekris = !strcmp(policy->governor, GOVERNOR);
		status->clock_khz = policy_clock(policy);
		status->period_us = policy_period_us(policy);
		status->temperature = thermal_temperature(policy);
		status->cap = thermal_cap(policy);
		read_usable(status, &look->skips);
		read_time(status, last);
		for (size_t i = 0; i < NR_COUNTERS; i++)
			status->counters[i] = read_number(POLICY_DIR "/" GOVERNOR "/%s", policy->id,
							  counters[i].file);
	}
}

void look_free(struct look *look)
{
	policies_free(&look->policies);
	free(look->statuses);
}
