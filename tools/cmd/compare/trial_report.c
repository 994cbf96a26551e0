// SPDX-License-Identifier: GPL-2.0-only
/* The conditions of a comparison: the machine, and the setups. */

#include <sys/utsname.h>

#include "cmd/compare/trial.h"
#include "system/machine.h"
#include "system/thermal.h"
#include "util/json.h"

static void print_old(const struct trial *trial, const struct setup *setup)
{
	__freed char *text = NULL;
	const struct stance *last = NULL;

	for_each_policy(policy, trial->policies) {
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
	replace_char(text, '\n', ' ');
	print_line("Your old setup ran as: %s.", text);
	if (trial->old_narrowed)
		print_line("Its limits were narrowed to keep within today's limits and skips.");
}

static void print_soekris(const struct trial *trial)
{
	if (trial->max_slowdown && trial->max_slowdown != SOEKRIS_SLOWDOWN)
		print_line(GOVERNOR " ran with max_slowdown=%u.", trial->max_slowdown);
	for_each_policy(policy, trial->policies) {
		const struct floor *floor = &stance_of(trial, policy)->floor;

		if (floor->raised)
			print_line(GOVERNOR " idles policy%d at %s MHz: %s.", policy->id,
				   MHZ(floor->khz),
				   "a lower clock has the same voltage, and saves next to nothing");
	}
}

void trial_print_notes(const struct trial *trial)
{
	const struct setup *setup, *end = trial->setups + trial->nr_setups;
	const struct meter *meter = &trial->meter;

	if (*trial->cut_short.text)
		print_line("The comparison was cut short: %s.", trial->cut_short.text);
	for (setup = trial->setups; setup < end; setup++) {
		if (setup->old && !setup->left_out) {
			print_old(trial, setup);
			break;
		}
	}
	if (!trial->old_known)
		print_line("Your old setup is not known: soekris was not selected by 'enable'.");
	print_soekris(trial);
	if (!meter->count)
		print_line("Energy is not shown: neither powercap nor hwmon has a sensor here.");
	else
		print_line("Energy is %s %s.", meter->sampled ? "sampled from" : "counted by",
			   meter->source.text);
	if (trial->plan.skips.count)
		print_line("Kept away from %s.", MHZ_LIST(&trial->plan.skips));
	if (trial->throttled)
		print_line("A thermal cap was in force, so these figures may be unfair.");
	for (setup = trial->setups; setup < end; setup++)
		if (setup->left_out)
			print_line("Left out %s: %s.", setup->name, setup->left_out);
}

/* Nothing that identifies the owner: no host name, serial number or address. */
static void json_machine(void)
{
	struct utsname system;

	uname(&system);
	json("machine={ kernel=%s architecture=%s cpu=%s model=%s compatible=%s virtual=%i }",
	     system.release, system.machine, cpuinfo_field("model name").text, board_model().text,
	     board_compatible().text, is_virtual_machine());
}

static void json_governors(const struct trial *trial)
{
	for (const struct setup *setup = trial->setups; setup < trial->setups + trial->nr_setups;
	     setup++) {
		__freed char *settings = xstrdup(setup->settings ?: "");
		char *rest = settings, *line;

		json("{ name=%s old=%i left_out=%s settings={", setup->name, setup->old,
		     setup->left_out);
		while ((line = strsep(&rest, "\n"))) {
			const char *name = strsep(&line, "=");

			if (line)
				json("%s=%s", name, line);
		}
		json("} }");
	}
}

static void json_policies(const struct trial *trial)
{
	for_each_policy(policy, trial->policies) {
		const struct stance *stance = stance_of(trial, policy);
		struct freqs skipped = policy_skipped(policy, &trial->plan.skips);

		json_policy(policy, stance->usual);
		json("old_governor=%s old_min_khz=%u? old_max_khz=%u?",
		     trial->old_known ? stance->old_governor : NULL,
		     trial->old_known * stance->old[LIMIT_MIN],
		     trial->old_known * stance->old[LIMIT_MAX]);
		json("transition_latency_ns=%.0f? table_khz=%p skipped_khz=%p temperature_c=%.1f }",
		     (double)policy_number(policy, "cpuinfo_transition_latency"), &policy->table,
		     &skipped, thermal_temperature(policy).celsius);
	}
}

/* Opens the document. */
void trial_print_json(const struct trial *trial)
{
	json("{ version=%s", VERSION);
	json_machine();
	json("policies=[");
	json_policies(trial);
	json("] governors=[");
	json_governors(trial);
	json("] energy_source=%s throttled=%i cut_short=%s", trial->meter.source.text,
	     trial->throttled, trial->cut_short.text);
}
