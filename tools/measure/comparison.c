// SPDX-License-Identifier: GPL-2.0-only
/* compare's results, as a table and as a report to attach to a bug. */

#include <sys/utsname.h>

#include "measure/comparison.h"
#include "system/board.h"
#include "system/machine.h"
#include "system/thermal.h"
#include "util/json.h"
#include "util/output.h"

const struct load compare_loads[NR_LOADS] = {
	{ .work_ms = 5, .period_ms = 100, .bursts = MAX_BURSTS },
	{ .work_ms = 40, .period_ms = 500, .bursts = 7 },
};

/* The yardstick is the fastest that the loop has run, in case the first timing was throttled. */
static double speed_percent(const struct subject *subject, const struct outcome *outcome)
{
	double best = subject->top_speed;

	for (size_t i = 0; i < MAX_GOVERNORS; i++)
		for (size_t load = 0; load < NR_LOADS; load++)
			if (subject->outcomes[i][load].best_speed > best)
				best = subject->outcomes[i][load].best_speed;
	return 100 * outcome->speed / best;
}

static void print_table(const struct comparison *comparison, const struct subject *subject,
			size_t load)
{
	bool metered = comparison->meter.kind != METER_NONE;

	print_part(BOLD, "policy%d", subject->policy->id);
	print_line(", %s to %s MHz: %u ms bursts, about %u ms apart", MHZ(subject->usable.khz[0]),
		   MHZ(freqs_top(&subject->usable)), compare_loads[load].work_ms,
		   compare_loads[load].period_ms);
	print_line("  %-13s %6s %11s %11s %11s%s", "governor", "speed", "latency", "worst",
		   "mean clock", metered ? "     energy" : "");

	for (size_t i = 0; i < comparison->nr_entrants; i++) {
		const struct outcome *outcome = &subject->outcomes[i][load];

		if (comparison->entrants[i].left_out)
			continue;
		print_part(PLAIN, "  %-13s %5.0f%% %8.1f ms %8.1f ms", comparison->entrants[i].name,
			   speed_percent(subject, outcome), outcome->median_ms, outcome->worst_ms);
		if (outcome->mean_khz > 0)
			print_part(PLAIN, " %7.0f MHz", outcome->mean_khz / 1000);
		else
			print_part(PLAIN, " %11s", "unknown");
		if (outcome->joules >= 0)
			print_part(PLAIN, " %8.2f J", outcome->joules);
		else if (metered)
			print_part(PLAIN, " %10s", "unknown");
		putchar('\n');
	}
	putchar('\n');
}

void compare_print(const struct comparison *comparison)
{
	const struct meter *meter = &comparison->meter;

	for (size_t i = 0; i < comparison->nr_subjects; i++)
		for (size_t load = 0; load < NR_LOADS; load++)
			print_table(comparison, &comparison->subjects[i], load);

	print_line("Speed is against the top clock. Latency is the median, from wake to finish.");
	if (meter->kind == METER_NONE)
		print_line("Energy is not shown: neither powercap nor hwmon has a sensor here.");
	else
		print_line("Energy is %s %s.",
			   meter->kind == METER_POWER ? "sampled from" : "counted by",
			   meter->source);
	if (comparison->skips.count)
		print_line("Kept away from %s.", MHZ_LIST(&comparison->skips));
	if (comparison->throttled)
		print_line("A thermal cap was in force, so these figures may be unfair.");
	for (size_t i = 0; i < comparison->nr_entrants; i++)
		if (comparison->entrants[i].left_out)
			print_line("Left out %s: %s.", comparison->entrants[i].name,
				   comparison->entrants[i].left_out);
}

/* Nothing that identifies the owner: no host name, serial number or address. */
static void json_machine(void)
{
	char text[ATTR_SIZE];
	struct utsname system;

	uname(&system);
	json_open("machine", '{');
	json_string("kernel", system.release);
	json_string("architecture", system.machine);
	cpuinfo_field("model name", text, sizeof(text));
	json_string("cpu", text);
	board_model(text, sizeof(text));
	json_string("model", text);
	board_compatible(text, sizeof(text));
	json_string("compatible", text);
	json_bool("virtual", is_virtual_machine());
	json_close('}');
}

static void json_settings(const struct entrant *entrant)
{
	char *copy = xstrdup(entrant->settings ?: ""), *rest = copy, *line;

	json_open("settings", '{');
	while ((line = strsep(&rest, "\n"))) {
		const char *name = strsep(&line, "=");

		if (line)
			json_string(name, line);
	}
	json_close('}');
	free(copy);
}

static void json_governors(const struct comparison *comparison)
{
	json_open("governors", '[');
	for (size_t i = 0; i < comparison->nr_entrants; i++) {
		json_open(NULL, '{');
		json_string("name", comparison->entrants[i].name);
		json_string("left_out", comparison->entrants[i].left_out);
		json_settings(&comparison->entrants[i]);
		json_close('}');
	}
	json_close(']');
}

static void json_policies(const struct comparison *comparison)
{
	struct freqs freqs;

	json_open("policies", '[');
	for_each_policy(policy, &comparison->policies) {
		long long latency = read_number(POLICY_DIR "/cpuinfo_transition_latency",
						policy->id);
		struct temperature temperature = thermal_temperature(policy);

		json_open(NULL, '{');
		json_policy(policy);
		json_optional("transition_latency_ns", latency >= 0, latency, 0);
		json_freqs("table_khz", &policy->table);
		policy_skipped(policy, &comparison->skips, &freqs);
		json_freqs("skipped_khz", &freqs);
		json_optional("temperature_c", temperature.known, temperature.celsius, 1);
		json_close('}');
	}
	json_close(']');
}

static void json_result(const struct subject *subject, const char *governor,
			const struct load *load, const struct outcome *outcome)
{
	json_open(NULL, '{');
	json_string("governor", governor);
	json_number("policy", subject->policy->id, 0);
	json_number("burst_ms", load->work_ms, 0);
	json_number("period_ms", load->period_ms, 0);
	json_number("bursts", load->bursts, 0);
	json_number("speed_percent", speed_percent(subject, outcome), 1);
	json_number("latency_ms", outcome->median_ms, 3);
	json_number("worst_latency_ms", outcome->worst_ms, 3);
	json_optional("mean_clock_khz", outcome->mean_khz > 0, outcome->mean_khz, 0);
	json_optional("energy_j", outcome->joules >= 0, outcome->joules, 4);
	json_number("seconds", outcome->seconds, 3);
	json_close('}');
}

void compare_print_json(const struct comparison *comparison)
{
	const struct subject *subject = comparison->subjects;

	json_open(NULL, '{');
	json_string("version", VERSION);
	json_machine();
	json_policies(comparison);
	json_governors(comparison);
	json_string("energy_source", comparison->meter.source);
	json_bool("throttled", comparison->throttled);
	json_open("results", '[');
	for (; subject < comparison->subjects + comparison->nr_subjects; subject++)
		for (size_t load = 0; load < NR_LOADS; load++)
			for (size_t i = 0; i < comparison->nr_entrants; i++)
				if (!comparison->entrants[i].left_out)
					json_result(subject, comparison->entrants[i].name,
						    &compare_loads[load],
						    &subject->outcomes[i][load]);
	json_close(']');
	json_close('}');
}
