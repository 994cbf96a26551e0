// SPDX-License-Identifier: GPL-2.0-only
/* status --json */

#include "measure/status_json.h"
#include "system/module.h"
#include "util/json.h"

static void json_residency(const char *key, const struct residency *residency, bool with_shares)
{
	json_open(key, '[');
	for (unsigned int i = 0; i < residency->freqs.count; i++) {
		json_open(NULL, '{');
		json_number("khz", residency->freqs.khz[i], 0);
		json_number("seconds", residency->seconds[i], 2);
		if (with_shares)
			json_number("percent", 100 * residency_share(residency, i), 1);
		json_close('}');
	}
	json_close(']');
}

static void json_status(const struct status *status)
{
	static const char *const since[] = { "boot", "enable", "last_look" };
	double mean_khz = residency_mean_khz(&status->counted);
	const struct policy *policy = status->policy;

	json_open(NULL, '{');
	json_policy(policy);
	json_string("governor", policy->governor);
	json_optional("mean_clock_khz", mean_khz > 0, mean_khz, 0);
	json_string("counted_since", since[status->since]);
	json_number("counted_seconds", status->counted.total, 2);
	json_residency("residency", &status->counted, true);
	json_optional("clock_khz", status->clock_khz, status->clock_khz, 0);
	json_optional("period_us", status->period_us >= 0, status->period_us, 0);
	json_freqs("table_khz", &policy->table);
	json_freqs("usable_khz", &status->usable);
	json_freqs("skipped_khz", &status->skipped);
	if (status->soekris) {
		json_open("counters", '{');
		for (size_t i = 0; i < NR_COUNTERS; i++)
			json_optional(counters[i].file, status->counters[i] >= 0,
				      status->counters[i], 0);
		json_close('}');
	} else {
		json_null("counters");
	}
	json_optional("temperature_c", status->temperature.known, status->temperature.celsius, 1);
	json_optional("thermal_cap_khz", status->cap.kind == CAP_THERMAL, status->cap.khz, 0);
	json_optional("firmware_cap_khz", status->cap.kind == CAP_FIRMWARE, status->cap.khz, 0);
	json_residency("time_in_state",
		       status->since == SINCE_LAST_LOOK ? &status->counted : &status->since_boot,
		       false);
	json_close('}');
}

static void json_board(const struct look *look)
{
	if (!look->board) {
		json_null("board");
		return;
	}
	json_open("board", '{');
	json_string("name", look->board->name);
	json_freqs("skip_khz", &look->board_skips);
	json_string("reason", look->board->reason);
	json_string("source", look->board->source);
	json_bool("fragile", look->board->fragile_source);
	json_close('}');
}

static void json_tunables(const struct look *look)
{
	if (look->loaded) {
		json_open("tunables", '{');
		json_freqs(key_names[KEY_SKIP_FREQS], &look->skips);
		for (enum key key = KEY_SKIP_FREQS + 1; key < NR_TUNABLES; key++)
			json_number(key_names[key], look->tunables[key], 0);
		json_close('}');
	} else {
		json_null("tunables");
	}
	json_open("changed_tunables", '[');
	for (enum key key = 0; key < NR_TUNABLES; key++)
		if (look->changed[key])
			json_string(NULL, key_names[key]);
	json_close(']');
}

void look_print_json(const struct look *look)
{
	json_open(NULL, '{');
	json_string("version", VERSION);
	json_bool("module_loaded", look->loaded);
	json_bool("module_installed", module_installed());
	json_string("module_version", look->version);
	json_board(look);
	json_tunables(look);
	json_open("policies", '[');
	for (size_t i = 0; i < look->policies.count; i++)
		json_status(&look->statuses[i]);
	json_close(']');
	json_close('}');
}
