// SPDX-License-Identifier: GPL-2.0-only
/* The conditions of a comparison: the machine, and the setups. */

#include <sys/utsname.h>

#include "measure/trial_report.h"
#include "system/machine.h"
#include "system/thermal.h"
#include "util/json.h"

static void print_old(const struct trial *trial, const struct setup *setup)
{
	__freed char *text = NULL;
	const struct stance *last = NULL;

	for_each_policy(policy, &trial->policies) {
		const struct stance *stance = stance_of(trial, policy);

		if (last && !strcmp(last->old_governor, stance->old_governor) &&
		    !memcmp(last->old, stance->old, sizeof(last->old)))
			continue;
		if (last)
			append(&text, "; from policy%d on, ", policy->id);
		append(&text, "%s, %s to %s MHz", stance->old_governor, MHZ(stance->old[LIMIT_MIN]),
		       MHZ(stance->old[LIMIT_MAX]));
		if (!last && setup->settings)
			append(&text, ", with %s", setup->settings);
		trim(text);
		last = stance;
	}
	for (char *end = text; (end = strchr(end, '\n'));)
		*end = ' ';
	print_line("Your old setup ran as: %s.", text);
	if (trial->old_narrowed)
		print_line("Its limits were narrowed to keep within today's limits and skips.");
}

void trial_print_notes(const struct trial *trial)
{
	const struct setup *setup, *end = trial->setups + trial->nr_setups;
	const struct meter *meter = &trial->meter;

	for (setup = trial->setups; setup < end; setup++) {
		if (setup->old && !setup->left_out) {
			print_old(trial, setup);
			break;
		}
	}
	if (!trial->old_known)
		print_line("Your old setup is not known: soekris was not selected by 'enable'.");
	if (meter->kind == METER_NONE)
		print_line("Energy is not shown: neither powercap nor hwmon has a sensor here.");
	else
		print_line("Energy is %s %s.",
			   meter->kind == METER_POWER ? "sampled from" : "counted by",
			   meter->source);
	if (trial->skips.count)
		print_line("Kept away from %s.", MHZ_LIST(&trial->skips));
	if (trial->throttled)
		print_line("A thermal cap was in force, so these figures may be unfair.");
	for (setup = trial->setups; setup < end; setup++)
		if (setup->left_out)
			print_line("Left out %s: %s.", setup->name, setup->left_out);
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

static void json_settings(const struct setup *setup)
{
	char *copy = xstrdup(setup->settings ?: ""), *rest = copy, *line;

	json_open("settings", '{');
	while ((line = strsep(&rest, "\n"))) {
		const char *name = strsep(&line, "=");

		if (line)
			json_string(name, line);
	}
	json_close('}');
	free(copy);
}

static void json_governors(const struct trial *trial)
{
	json_open("governors", '[');
	for (size_t i = 0; i < trial->nr_setups; i++) {
		json_open(NULL, '{');
		json_string("name", trial->setups[i].name);
		json_bool("old", trial->setups[i].old);
		json_string("left_out", trial->setups[i].left_out);
		json_settings(&trial->setups[i]);
		json_close('}');
	}
	json_close(']');
}

static void json_policies(const struct trial *trial)
{
	struct freqs freqs;

	json_open("policies", '[');
	for_each_policy(policy, &trial->policies) {
		long long latency = read_number(POLICY_DIR "/cpuinfo_transition_latency",
						policy->id);
		struct temperature temperature = thermal_temperature(policy);
		const struct stance *stance = stance_of(trial, policy);
		struct policy fenced = *policy;

		memcpy(fenced.limit, stance->usual, sizeof(fenced.limit));
		json_open(NULL, '{');
		json_policy(&fenced);
		json_string("old_governor", trial->old_known ? stance->old_governor : NULL);
		json_optional("old_min_khz", trial->old_known, stance->old[LIMIT_MIN], 0);
		json_optional("old_max_khz", trial->old_known, stance->old[LIMIT_MAX], 0);
		json_optional("transition_latency_ns", latency >= 0, latency, 0);
		json_freqs("table_khz", &policy->table);
		policy_skipped(policy, &trial->skips, &freqs);
		json_freqs("skipped_khz", &freqs);
		json_optional("temperature_c", temperature.known, temperature.celsius, 1);
		json_close('}');
	}
	json_close(']');
}

void trial_print_json(const struct trial *trial)
{
	json_string("version", VERSION);
	json_machine();
	json_policies(trial);
	json_governors(trial);
	json_string("energy_source", trial->meter.source);
	json_bool("throttled", trial->throttled);
}
