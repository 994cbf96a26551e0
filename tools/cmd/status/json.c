// SPDX-License-Identifier: GPL-2.0-only
/* status --json */

#include "cmd/status/look.h"
#include "system/module.h"
#include "util/json.h"

static void json_residency(const struct residency *residency, bool with_shares)
{
	for (unsigned int i = 0; i < residency->freqs.count; i++)
		json(with_shares ? "{ khz=%u seconds=%.2f percent=%.1f }" :
				   "{ khz=%u seconds=%.2f }",
		     residency->freqs.khz[i], residency->seconds[i],
		     100 * residency_share(residency, i));
}

static void json_floor(const struct floor *floor)
{
	static const char *const reasons[] = {
		[FLOOR_NO_VOLTAGES] = "voltages_unknown",
		[FLOOR_LOWEST_VOLTAGE] = "lowest_voltage",
		[FLOOR_MAX_SLOWDOWN] = "max_slowdown",
	};

	if (floor->khz)
		json("floor={ khz=%u reason=%s microvolts=%u? one_voltage=%i }", floor->khz,
		     reasons[floor->reason], floor->microvolts, floor->one_voltage);
	else
		json("floor=null");
}

static void json_writer(const char *key, const struct writer *writer)
{
	if (!writer->count) {
		json("%s=null", key);
		return;
	}
	json("%s={ seconds_after_boot=%.3f", key, writer->seconds);
	if (writer->knob == KNOB_GOVERNOR)
		json("governor=%s", writer->value);
	else
		json("khz=%u", to_uint(writer->value));
	json("names=[");
	for (unsigned int i = 0; i < writer->count; i++)
		json("%s", writer->names[i]);
	json("] summary=%s }", writer_describe(writer).text);
}

static void json_status(const struct status *status)
{
	static const char *const since[] = { "boot", "enable", "last_look" };
	const struct policy *policy = status->policy;
	const struct cap *cap = &status->cap;

	json_policy(policy, policy->limit);
	json("own_min_khz=%u? own_max_khz=%u?",
	     policy->requests_known ? policy_own(policy, LIMIT_MIN) : 0,
	     policy->requests_known ? policy_own(policy, LIMIT_MAX) : 0);
	json("min_by_enable=%i max_by_enable=%i lowest_khz=%u highest_khz=%u",
	     status->by_enable[LIMIT_MIN], status->by_enable[LIMIT_MAX], policy->lowest,
	     policy->highest);
	json_writer("governor_writer", &status->writers[KNOB_GOVERNOR]);
	json_writer("min_writer", &status->writers[KNOB_MIN]);
	json_writer("max_writer", &status->writers[KNOB_MAX]);
	json("governor=%s mean_clock_khz=%.0f counted_since=%s counted_seconds=%.2f residency=[",
	     policy->governor, residency_mean_khz(&status->counted) ?: UNKNOWN,
	     since[status->since], status->counted.total);
	json_residency(&status->counted, true);
	json("] clock_khz=%u? period_us=%.0f? table_khz=%p usable_khz=%p skipped_khz=%p",
	     status->clock_khz, status->period_us, &policy->table, &status->usable,
	     &status->skipped);
	json_floor(&status->floor);
	if (status->soekris) {
		json("counters={");
		for (size_t i = 0; i < NR_COUNTERS; i++)
			json("%s=%.0f?", counters[i].file, status->counters[i]);
	}
	json(status->soekris ? "}" : "counters=null");
	json("temperature_c=%.1f thermal_cap_khz=%u? firmware_cap_khz=%u? time_in_state=[",
	     status->temperature.celsius, cap->kind == CAP_THERMAL ? cap->khz : 0,
	     cap->kind == CAP_FIRMWARE ? cap->khz : 0);
	json_residency(status->since == SINCE_LAST_LOOK ? &status->counted : &status->since_boot,
		       false);
	json("] }");
}

static void json_tunables(const struct look *look)
{
	if (look->loaded) {
		json("tunables={ skip_freqs=%p", &look->skips);
		for (enum key key = KEY_SKIP_FREQS + 1; key < NR_TUNABLES; key++)
			json("%s=%.0f", key_names[key], look->tunables[key]);
	}
	json(look->loaded ? "}" : "tunables=null");
	json("changed_tunables=[");
	for (enum key key = 0; key < NR_TUNABLES; key++)
		if (look->changed[key])
			json("%s", key_names[key]);
}

void look_print_json(const struct look *look)
{
	const struct soekris_board *board = look->board;

	json("{ version=%s module_loaded=%i module_installed=%i module_version=%s", VERSION,
	     look->loaded, module_installed(), look->version.text);
	if (board)
		json("board={ name=%s skip_khz=%p reason=%s source=%s fragile=%i }", board->name,
		     &look->board_skips, board->reason, board->source, !!board->fragile_source);
	else
		json("board=null");
	json_tunables(look);
	json("] policies=[");
	for (size_t i = 0; i < look->policies->count; i++)
		json_status(&look->statuses[i]);
	json("] }");
}
