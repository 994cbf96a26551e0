// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl doctor: what the measurements and the machine's state mean, and what to do. */

#include "cmd/command.h"
#include "config/plan.h"
#include "measure/exam.h"
#include "measure/workload.h"
#include "system/machine.h"
#include "system/rivals.h"
#include "system/thermal.h"
#include "txn/txn.h"
#include "util/file.h"

#define SLOW_PERIOD_US 50000
/* Where firmware that reports nothing may be throttling. */
#define HOT_CELSIUS 80
#define COOL_IT "Improve the cooling (dust, fan, heat sink, airflow), then run doctor again."

/* Each finding is followed by its cure. A note is worth knowing, but not a fault. */
#define finding(...) \
	(findings++, print_line("%s", ""), print_paragraph(RED, "Finding:", __VA_ARGS__))
#define cure(...) print_paragraph(BOLD, "To do:", __VA_ARGS__)
#define note(...) (print_line("%s", ""), print_paragraph(YELLOW, "Note:", __VA_ARGS__))

static const char *config_path;
static unsigned int findings;
static bool all_timed = true;

static void print_reading(const char *label, const struct reading *reading,
			  const struct verdict *verdict, bool bad)
{
	print_part(PLAIN, "  %-9s %8s MHz %10.1f", label, MHZ(reading->khz), reading->speed / 1e6);
	if (verdict->scale && !verdict->flat)
		print_part(bad ? RED : PLAIN, " %7.0f MHz%s",
			   reading->speed / verdict->scale / 1000, bad ? "  too slow" : "");
	else
		print_part(PLAIN, " %11s", "unknown");
	putchar('\n');
}

static struct verdict judge(const struct exam *exam)
{
	if (exam->count < 2 || exam->disturbed)
		return (struct verdict){ false };
	return verdict_of(&exam->found, exam->sweep, exam->count);
}

static void print_exam(const struct exam *exam)
{
	const struct policy *policy = &exam->policy;
	struct verdict verdict = judge(exam);

	print_part(BOLD, "policy%d", policy->id);
	print_line(": %s on %s", policy->governor, policy->driver);
	if (!exam->reachable)
		return;
	print_line("  %-9s %12s %10s %11s", "", "claimed", "Msteps/s", "real");
	print_reading("as found", &exam->found, &verdict, verdict.stuck);
	for (const struct reading *step = exam->sweep; step != exam->sweep + exam->count; step++)
		print_reading(step == exam->sweep ? "pinned" : "", step, &verdict,
			      !step->boost && falls_short(step->speed, step->khz * verdict.scale));
}

/* Returns whether heat or a cap would explain a slow clock. */
static bool check_heat(const struct exam *exam)
{
	const struct policy *policy = &exam->policy;
	struct temperature temperature = thermal_temperature(policy);
	struct cap cap = thermal_cap(policy);
	unsigned int before = findings;
	char heat[32] = "";

	if (cap.kind == CAP_NONE)
		cap = thermal_cap(exam->live);
	if (temperature.known)
		snprintf(heat, sizeof(heat), ", at %.0f C", temperature.celsius);

	if (cap.kind == CAP_THERMAL) {
		finding("Thermal throttling: the kernel caps policy%d at %s of %s MHz%s.",
			policy->id, MHZ(cap.khz), MHZ(policy->highest), heat);
		cure(COOL_IT);
	} else if (cap.kind == CAP_FIRMWARE && thermal_hides_limit(policy)) {
		finding("The firmware caps policy%d at %s of %s MHz (bios_limit)%s.", policy->id,
			MHZ(cap.khz), MHZ(policy->highest), heat);
		cure("Check the cooling, the power supply and the BIOS's power settings.");
	} else if (exam->capped || exam->lowered_to) {
		unsigned int khz = exam->lowered_to ? exam->lowered_to : policy->limit[LIMIT_MAX];

		finding("policy%d is capped at %s of %s MHz%s, and not by you. %s", policy->id,
			MHZ(khz), MHZ(policy->highest), heat,
			"The usual cause is thermal throttling.");
		cure(COOL_IT " If it is cool, look in dmesg for a power limit.");
	} else if (exam->throttle_events > 0) {
		finding("Thermal throttling: policy%d's CPU slowed itself during the test%s.",
			policy->id, heat);
		cure(COOL_IT);
	} else if (exam->hot) {
		finding("Thermal throttling: policy%d is past its passive trip point%s.",
			policy->id, heat);
		cure(COOL_IT);
	}
	/* A cap through cpufreq lowers the claim too, so it explains no shortfall. */
	return findings > before && (exam->throttle_events > 0 || exam->hot);
}

static void found_stuck(const struct exam *exam, double real_khz)
{
	finding("Stuck clock: policy%d ran at about %.0f MHz while the kernel claimed %s MHz. %s",
		exam->policy.id, real_khz / 1000, MHZ(exam->found.khz),
		"Something, usually the firmware, set the clock behind the kernel's back.");
	cure("%s%s: soekris programs the clock when it starts, and checks it while busy.",
	     exam->count ? "This test has reprogrammed it, for now. " : "",
	     strcmp(exam->policy.governor, GOVERNOR) ?
		     "Run 'soekrisctl enable', and have it run at every boot" :
		     "See that resync_interval_ms is not 0, and look for a firmware update");
}

static void found_flat(const struct exam *exam)
{
	finding("Stuck clock: policy%d is no faster at %s MHz than at %s MHz, so %s.",
		exam->policy.id, MHZ(exam->sweep[exam->count - 1].khz), MHZ(exam->sweep[0].khz),
		"the hardware ignores the driver");
	if (is_virtual_machine())
		cure("This is a virtual machine: set the governor on its host.");
	else
		cure("No governor can cure that. Look in dmesg for the driver's errors, and %s.",
		     "check the firmware's version and its power settings");
}

static void found_slow(const struct exam *exam, unsigned int khz, double real_khz)
{
	struct temperature temperature = thermal_temperature(&exam->policy);
	bool hot = temperature.known && temperature.celsius >= HOT_CELSIUS;

	finding("%s: asked for %s MHz, policy%d ran at about %.0f MHz.",
		hot ? "Thermal throttling, most likely" : "Slow clock", MHZ(khz), exam->policy.id,
		real_khz / 1000);
	if (hot)
		cure("It is at %.0f C. " COOL_IT, temperature.celsius);
	else
		cure("%s. If only that one is bad, run 'soekrisctl enable --skip %sMHz --save'.",
		     "Check the cooling, the power supply, the firmware and dmesg", MHZ(khz));
}

static void check_speed(const struct exam *exam)
{
	struct verdict verdict = judge(exam);

	if (verdict.stuck)
		found_stuck(exam, exam->found.speed / verdict.scale);
	else if (exam->driver_khz && falls_short(exam->driver_khz, exam->found.khz))
		found_stuck(exam, exam->driver_khz);

	if (verdict.flat)
		found_flat(exam);
	else if (verdict.slow)
		found_slow(exam, verdict.slow->khz, verdict.slow->speed / verdict.scale);
}

static void check_period(const struct exam *exams, size_t count)
{
	for (const struct exam *exam = exams; exam < exams + count; exam++) {
		const struct policy *policy = &exam->policy;
		long long us = policy_period_us(policy);

		if (us <= SLOW_PERIOD_US)
			continue;
		finding("Slow sampling: %s looks at policy%d only every %g ms, so %s.",
			policy->governor, policy->id, us / 1000.0,
			"short bursts are over before the clock rises");
		if (strcmp(policy->governor, GOVERNOR))
			cure("Run 'soekrisctl enable', or lower %s's %s to 10000.",
			     policy->governor,
			     strcmp(policy->governor, "schedutil") ? "sampling_rate" :
								     "rate_limit_us");
		else
			cure("Set sampling_rate=0 in " CONFIG_PATH
			     ", and run 'soekrisctl enable'.");
		return;
	}
}

static void add_notes(const struct exam *exam)
{
	const struct policy *policy = &exam->policy;
	unsigned int max = policy_resolve(policy, LIMIT_MAX, policy->limit[LIMIT_MAX]);
	bool hidden = thermal_hides_limit(policy);

	if (!policy_takes_governors(policy))
		return;
	all_timed &= exam->count >= 2 && !exam->disturbed;
	if (!exam->reachable)
		note("policy%d was not timed: this process may not run on its CPUs.", policy->id);
	else if (exam->disturbed)
		note("policy%d's real clock is not known, as interrupts took too much time. %s",
		     policy->id, "Run doctor again when the network is quiet.");
	else if (exam->count < 2)
		note("policy%d's real clock is not known, as %s.", policy->id,
		     hidden ? "its limits are left alone while it is capped" :
			      "fewer than two frequencies could be timed");
	if (max < policy->highest && !hidden && !exam->capped)
		note("scaling_max_freq holds policy%d to %s of %s MHz. To lift it: %s", policy->id,
		     MHZ(max), MHZ(policy->highest), "soekrisctl enable --max none");
	if (!exam->throttle_events && thermal_throttle_events(policy))
		note("policy%d has had thermal throttling since boot, though not in this test.",
		     policy->id);
	if (has_word("powersave userspace", policy->governor) && falls_short(exam->found.khz, max))
		note("The %s governor keeps policy%d at %s of %s MHz, whatever the load.",
		     policy->governor, policy->id, MHZ(exam->found.khz), MHZ(max));
}

/* The first policy whose governor is not the one that it was given, during the test or before. */
static const struct exam *find_overwritten(const struct exam *exams, size_t count,
					   const struct journal *state, const char **was)
{
	for (const struct exam *exam = exams; exam < exams + count; exam++) {
		bool enabled = journal_find(state, exam->policy.id, GOVERNOR_FILE);

		*was = enabled ? GOVERNOR : exam->policy.governor;
		if (strcmp(exam->live->governor, *was))
			return exam;
	}
	return NULL;
}

static void check_rivals(const struct exam *exams, const struct policies *policies,
			 const struct journal *state)
{
	__freed char *what = NULL;
	const char *was = NULL;
	const struct exam *victim = find_overwritten(exams, policies->count, state, &was);
	struct rivals rivals;

	rivals_find(&rivals, victim);
	if (victim)
		append(&what, "Governor overwritten: policy%d was given %s, and now runs %s.",
		       victim->policy.id, was, victim->live->governor);
	if (victim && !rivals.count) {
		finding("%s No known service did it.", what);
		cure("If it was you, run 'soekrisctl disable'. If not, %s, and enable again.",
		     "find the writer with 'grep -rs scaling_governor /etc /usr/local'");
	}
	for (size_t i = 0; i < rivals.count; i++) {
		const char *name = rivals.all[i].name, *stop = rivals.all[i].cure;

		if (victim) {
			finding("%s %s %s.", what,
				rivals.all[i].sure ? "The likely cause is" : "One suspect is",
				name);
			cure("%s. Then run 'soekrisctl enable'.", stop);
		} else if (policies_run(policies, GOVERNOR)) {
			finding("Another governor is set by %s, which can overwrite soekris.",
				name);
			cure("%s.", stop);
		} else {
			note("The governor is set by %s, which would overwrite soekris. %s.", name,
			     stop);
		}
	}
	rivals_free(&rivals);
}

static void check_driver(const struct policy *policy)
{
	__freed char *text = NULL;

	if (policy_takes_governors(policy))
		return;
	text = advise_passive_mode(policy);
	finding(ACTIVE_MODE ".", policy->driver);
	cure("To use soekris, %s.", text);
}

static void diagnose(const struct exam *exams, const struct policies *policies,
		     const struct journal *state, const char *firmware)
{
	const struct exam *exam, *end = exams + policies->count;

	for (exam = exams; exam < end; exam++)
		print_exam(exam);
	check_driver(policies->all);
	if (firmware) {
		bool heat = !strcmp(firmware, "thermal");

		finding("%s throttling: the firmware says that it is slowing the CPU.",
			heat ? "Thermal" : "Under-voltage");
		cure("%s", heat ? COOL_IT : "Use a stronger power supply, or a shorter cable.");
	}
	for (exam = exams; exam < end; exam++)
		if (!check_heat(exam) && !firmware)
			check_speed(exam);
	check_period(exams, policies->count);
	check_rivals(exams, policies, state);
	for (exam = exams; exam < end; exam++)
		add_notes(exam);
}

/* There is nothing to hold the loop against, so this clock is only an estimate. */
static void diagnose_no_driver(void)
{
	__freed char *text = NULL;
	char mhz[32];
	double speed;

	progress("Timing the CPU as it is");
	workload_spin(100);
	speed = workload_speed() / 1e6;
	cpuinfo_field("cpu MHz", mhz, sizeof(mhz));
	print_line("The loop runs at %.0f Msteps/s, which on most CPUs means about %.0f MHz.",
		   speed, speed);
	if (*mhz)
		print_line("/proc/cpuinfo claims %d MHz.", atoi(mhz));

	text = advise_driver();
	finding("Missing driver: %s. It stays where the firmware left it, maybe at its slowest.",
		NO_CPUFREQ);
	cure("First %s. Then run doctor again.", text);
}

static int examine(void)
{
	struct journal state = { 0 };
	struct policies policies;
	const char *firmware;
	struct exam *exams;
	struct plan plan;
	int code;

	code = plan_load(&plan, config_path, NULL, false);
	if (!code)
		code = txn_begin();
	if (code) {
		plan_free(&plan);
		return code;
	}
	policies_read(&policies);
	journal_load(&state, JOURNAL_STATE);
	plan_trial_skips(&plan, &policies);
	exams = xcalloc(policies.count, sizeof(*exams));

	code = require_cpufreq(&policies);
	if (!code)
		code = exams_take(exams, &policies, &plan.skips);
	firmware = thermal_firmware_throttle();
	/* Before the rollback, which could hide another writer's work. */
	for_each_policy(policy, &policies)
		policy_refresh(policy);
	code = txn_rollback(code);
	if (!code)
		diagnose(exams, &policies, &state, firmware);
	if (!code && plan.skips.count)
		note("Skipped, so not timed: %s.", MHZ_LIST(&plan.skips));

	for (size_t i = 0; i < policies.count; i++)
		free(exams[i].sweep);
	free(exams);
	policies_free(&policies);
	journal_free(&state);
	plan_free(&plan);
	return code;
}

static int cmd_doctor(char **operands)
{
	struct policies policies;
	int code = EXIT_OK;

	policies_read(&policies);
	if (policies.count)
		code = require_root("doctor");
	if (!policies.count)
		diagnose_no_driver();
	else if (!code)
		code = examine();
	policies_free(&policies);
	if (code)
		return code;

	putchar('\n');
	if (findings)
		print_part(RED, "%u finding%s.", findings, findings > 1 ? "s" : "");
	else if (all_timed)
		print_part(GREEN, "Healthy: nothing found.");
	else
		print_part(YELLOW, "Nothing found, but not every clock could be checked.");
	putchar('\n');
	return findings ? EXIT_FINDING : EXIT_OK;
}

static const struct flag flags[] = {
	{ "config", "FILE", "take the frequencies to keep away from out of FILE",
	  .text = &config_path },
	{ NULL },
};

const struct command doctor_command = {
	.name = "doctor",
	.run = cmd_doctor,
	.flags = flags,
	.synopsis = " [--config FILE]",
	.summary = "measure the real clock, and find what keeps the CPU slow",
	.about = "Times a fixed loop as it finds the machine, then at each usable frequency, and\n"
		 "puts everything back. Run it before 'enable', which cures a stuck clock.\n"
		 "Exits with 0 if all is well, and 1 if it finds something.\n",
	.examples = "  soekrisctl doctor\n",
};
