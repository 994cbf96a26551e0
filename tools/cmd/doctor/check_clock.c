// SPDX-License-Identifier: GPL-2.0-only
/* doctor: why a clock is not what it should be, and what to do. */

#include "cmd/doctor/doctor.h"
#include "system/machine.h"

/* From HOT_CELSIUS up, firmware may throttle unseen. No CPU should stay at OVERHEATED_CELSIUS. */
#define HOT_CELSIUS 80
#define OVERHEATED_CELSIUS 90
#define COOL_IT "Improve the cooling (dust, fan, heat sink, airflow), then run doctor again."

/* Reports a cap on the policy's clock, and returns whether there is one. */
static bool check_cap(const struct exam *exam, const char *heat)
{
	const struct policy *policy = &exam->policy;
	struct cap cap = thermal_cap(policy);
	bool cool = !exam->hottest.hot && thermal_is_cool(policy);

	if (cap.kind == CAP_NONE)
		cap = thermal_cap(exam->live);
	if (cap.kind == CAP_THERMAL && cool) {
		finding("%s: cooling_device%d still holds policy%d to %s of %s MHz%s, %s.",
			"Thermal cap not released", cap.device, policy->id, MHZ(cap.khz),
			MHZ(policy->highest), heat, "which is too cool to need it");
		cure("Run 'echo 0 >" THERMAL_DIR
		     "/cooling_device%d/cur_state'. If it comes back, %s.",
		     cap.device, "look for a thermal daemon that sets it, or for a newer kernel");
	} else if (cap.kind == CAP_THERMAL) {
		finding("Thermal throttling: the kernel caps policy%d at %s of %s MHz%s.",
			policy->id, MHZ(cap.khz), MHZ(policy->highest), heat);
		cure(COOL_IT);
	} else if (cap.kind == CAP_FIRMWARE && thermal_hides_limit(policy)) {
		finding("The firmware caps policy%d at %s of %s MHz (bios_limit)%s.", policy->id,
			MHZ(cap.khz), MHZ(policy->highest), heat);
		cure("Check the cooling, the power supply and the BIOS's power settings.");
	} else if (policy_is_held(policy, LIMIT_MAX) || exam->lowered_to) {
		finding("policy%d is capped at %s of %s MHz%s, and not by you.%s", policy->id,
			MHZ(exam->lowered_to ?: policy->limit[LIMIT_MAX]), MHZ(policy->highest),
			heat, cool ? "" : " The usual cause is thermal throttling.");
		cure("%s%s in dmesg for a power limit.", cool ? "" : COOL_IT,
		     cool ? "Look" : " If it is cool, look");
	} else {
		return false;
	}
	return true;
}

static void check_heat(const struct exam *exam)
{
	const struct temperature *hottest = &exam->hottest;
	int id = exam->policy.id;
	struct brief heat = { "" };

	if (is_known(hottest->celsius))
		heat = brief_format(", at %.0f C", hottest->celsius);
	if (check_cap(exam, heat.text))
		return;
	if (exam->throttle_events > 0) {
		finding("Thermal throttling: policy%d's CPU slowed itself during the test%s.", id,
			heat.text);
		cure(COOL_IT);
	} else if (hottest->hot) {
		finding("Thermal throttling: policy%d is past its passive trip point%s.", id,
			heat.text);
		cure(COOL_IT);
	} else if (hottest->celsius >= OVERHEATED_CELSIUS && !hottest->trip) {
		finding("Overheating: policy%d runs%s, and no trip point makes the kernel slow it.",
			id, heat.text + 1);
		cure("%s Until then, lower max_freq.", COOL_IT);
	} else if (hottest->celsius >= OVERHEATED_CELSIUS) {
		note("policy%d runs%s. The kernel will slow it at %.0f C.", id, heat.text + 1,
		     hottest->trip);
	} else if (thermal_throttle_events(&exam->policy)) {
		note("policy%d has had thermal throttling since boot, though not in this test.",
		     id);
	}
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

/* --max holds for every policy, so it is the cure only if it slows none of them. */
static bool suits_all(const struct visit *visit, unsigned int max)
{
	for_each_exam(exam, visit) {
		const struct reading *ceiling = exam->verdict.ceiling;

		if (max < (ceiling ? ceiling->khz : exam->policy.highest))
			return false;
	}
	return true;
}

/* --skip replaces the list, so the cure keeps what is skipped already. */
static void cure_gaps(const struct exam *exam, const struct verdict *verdict, struct freqs skips)
{
	for (const struct reading *step = exam->sweep; step < exam->sweep + exam->count; step++)
		if (step == verdict->slow ||
		    (!step->boost && falls_short(step->speed, step->khz * verdict->scale)))
			freqs_add(&skips, step->khz);
	cure("Check the power supply, the firmware and dmesg. If it stays so, run %s %s --save'.",
	     "'soekrisctl enable --skip", freqs_spell(&skips, ",").text);
}

static void check_speed(const struct exam *exam, const struct visit *visit)
{
	bool hot = exam->hottest.celsius >= HOT_CELSIUS;
	const struct verdict *verdict = &exam->verdict;
	struct page more = { "" };

	if (verdict->stuck)
		found_stuck(exam, exam->found.speed / verdict->scale);
	else if (exam->driver_khz && falls_short(exam->driver_khz, exam->found.khz))
		found_stuck(exam, exam->driver_khz);
	if (verdict->flat)
		found_flat(exam);
	if (!verdict->slow)
		return;

	if (verdict->ceiling)
		more = page_format(" It stops rising at %s MHz.", MHZ(verdict->ceiling->khz));
	finding("%s: asked for %s MHz, policy%d ran at about %.0f MHz.%s",
		hot ? "Thermal throttling, most likely" : "Slow clock", MHZ(verdict->slow->khz),
		exam->policy.id, verdict->slow->speed / verdict->scale / 1000, more.text);
	if (hot)
		cure("It is at %.0f C. %s", exam->hottest.celsius, COOL_IT);
	else if (!verdict->ceiling)
		cure_gaps(exam, verdict, visit->plan.skips);
	else if (suits_all(visit, verdict->ceiling->khz))
		cure("Run 'soekrisctl enable --max %sMHz --save', as higher entries only add heat.",
		     MHZ(verdict->ceiling->khz));
	else
		cure("Configure policy%d.max_freq=%sMHz, as higher entries only add heat.",
		     exam->policy.id, MHZ(verdict->ceiling->khz));
}

void check_clocks(const struct visit *visit)
{
	unsigned int alarms = thermal_firmware_alarm();

	for_each_exam(exam, visit)
		alarms |= exam->alarms;
	if (alarms) {
		finding("%s throttling: the firmware says that it is slowing the CPU.",
			alarms & ALARM_VOLTAGE ? "Under-voltage" : "Thermal");
		cure(alarms & ALARM_VOLTAGE ? "Use a stronger power supply, or a shorter cable." :
					      COOL_IT);
	}
	for_each_exam(exam, visit) {
		check_heat(exam);
		/* Throttling already explains a slow clock. A cpufreq cap lowers the claim too. */
		if (!alarms && exam->throttle_events <= 0)
			check_speed(exam, visit);
	}
}
