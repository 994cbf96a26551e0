// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl doctor */

#include "cmd/command.h"
#include "cmd/doctor/doctor.h"
#include "system/machine.h"
#include "system/workload.h"
#include "txn/txn.h"

static const char *config_path;
static bool all_timed = true;
static unsigned int findings;

void print_remark(bool is_finding, const char *text)
{
	findings += is_finding;
	progress_clear();
	putchar('\n');
	print_paragraph(is_finding ? RED : YELLOW, is_finding ? "Finding:" : "Note:", text);
}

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

static void print_exam(const struct exam *exam)
{
	const struct policy *policy = &exam->policy;
	const struct verdict *verdict = &exam->verdict;

	print_part(BOLD, "policy%d", policy->id);
	print_line(": %s on %s", policy->governor, policy->driver);
	if (!exam->reachable)
		return;
	print_line("  %-9s %12s %10s %11s", "", "claimed", "Msteps/s", "real");
	print_reading("as found", &exam->found, verdict, verdict->stuck);
	for (const struct reading *step = exam->sweep; step != exam->sweep + exam->count; step++)
		print_reading(step == exam->sweep ? "pinned" : "", step, verdict,
			      !step->boost && falls_short(step->speed, step->khz * verdict->scale));
}

/* Says what was not timed, and why. */
static void note_gaps(const struct exam *exam)
{
	const struct policy *policy = &exam->policy;
	const char *why = "fewer than two frequencies could be timed";

	if (!policy_takes_governors(policy))
		return;
	if (thermal_hides_limit(policy))
		why = "its limits are left alone while it is capped";
	else if (!policy->requests_known)
		why = "limits that may not be yours are left alone";
	all_timed &= exam->count >= 2 && !exam->disturbed;
	if (!exam->reachable)
		note("policy%d was not timed: this process may not run on its CPUs.", policy->id);
	else if (exam->disturbed)
		note("policy%d's real clock is not known, as interrupts took too much time. %s",
		     policy->id, "Run doctor again when the network is quiet.");
	else if (exam->count < 2)
		note("policy%d's real clock is not known, as %s.", policy->id, why);
}

static void diagnose(const struct visit *visit)
{
	for_each_exam(exam, visit)
		print_exam(exam);
	check_clocks(visit);
	check_setup(visit);
	check_rivals(visit);
	for_each_exam(exam, visit)
		note_gaps(exam);
	if (visit->plan.skips.count)
		note("Skipped, so not timed: %s.", MHZ_LIST(&visit->plan.skips));
}

/* Without a driver there is no second clock to compare with, so this one is only an estimate. */
static void diagnose_no_driver(void)
{
	struct page mhz;
	double speed;

	progress("Timing the CPU as it is");
	workload_spin(100);
	speed = workload_speed() / 1e6;
	mhz = cpuinfo_field("cpu MHz");
	print_line("The loop runs at %.0f Msteps/s, which on most CPUs means about %.0f MHz.",
		   speed, speed);
	if (*mhz.text)
		print_line("/proc/cpuinfo claims %d MHz.", first_number(mhz.text));

	if (clock_is_fixed()) {
		finding("Fixed clock: %s.", FIXED_CLOCK);
		cure("Remove soekris, as no governor is of use here. The board is not at fault.");
		return;
	}
	finding("Missing driver: %s. It stays where the firmware left it, maybe at its slowest.",
		NO_CPUFREQ);
	cure("First %s. Then run doctor again.", advise_driver().text);
}

static void visit_free(struct visit *visit)
{
	config_free(&visit->plan.config);
	journal_free(&visit->state);
	free(visit->policies);
	free(visit->exams);
}

static int examine(void)
{
	__cleanup(visit_free) struct visit visit = { 0 };
	struct plan *plan = &visit.plan;
	int code = plan_load(plan, config_path, NULL, false) ?: plan_check_board(plan);

	code = code ?: txn_begin_measuring();
	if (code)
		return code;
	visit.policies = policies_read();
	visit.state = journal_read(JOURNAL_STATE);
	plan_trial_skips(plan, visit.policies);
	code = txn_rollback(require_cpufreq(visit.policies) ?: exams_take(&visit));
	if (!code)
		diagnose(&visit);
	return code;
}

static int cmd_doctor(char **operands)
{
	__freed struct policies *policies = policies_read();
	int code = EXIT_OK;

	if (policies->count)
		code = require_root("doctor") ?: examine();
	else
		diagnose_no_driver();
	if (code)
		return code;

	note_savings();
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
	{ "--config", "FILE", "take the frequencies to keep away from out of FILE",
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
