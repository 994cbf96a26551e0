// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl status. It only reads, and only what anybody may. */

#include "cmd/command.h"
#include "system/machine.h"
#include "system/module.h"
#include "system/residency.h"
#include "system/thermal.h"
#include "util/file.h"
#include "util/json.h"
#include "util/output.h"

#define BAR_WIDTH 30
#define WATCH_MS 1000

static struct {
	bool json, watch;
} options;

static const struct {
	const char *file, *label, *unit;
} counters[] = {
	{ "jumps", "jumps", "" },
	{ "falls", "falls", "" },
	{ "resyncs", "resyncs", "" },
	{ "failed_switches", "failed", "" },
	{ "slowest_switch_us", "slowest switch", " us" },
};

struct status {
	const struct policy *policy;
	bool soekris;
	unsigned int clock_khz;
	long long period_us;
	struct freqs usable, skipped;
	bool continuous; /* @usable is only the two ends of a range */
	long long counters[ARRAY_SIZE(counters)];
	struct temperature temperature;
	struct cap cap;
	struct residency residency;
	bool since_last; /* @residency is of the last second, not of all time */
};

/* For --watch: each policy's statistics at the last look. */
struct history {
	struct residency *last;
	size_t count;
};

static void read_usable(struct status *status)
{
	const struct policy *policy = status->policy;
	struct freqs skips = { 0 };
	char text[ATTR_SIZE];

	/* No other governor heeds the list. */
	if (status->soekris) {
		module_skips(&skips);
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

static void read_status(struct status *status, const struct policy *policy, struct residency *last)
{
	struct residency now;

	*status = (struct status){
		.policy = policy,
		.soekris = !strcmp(policy->governor, GOVERNOR),
		.clock_khz = policy_clock(policy),
		.period_us = policy_period_us(policy),
		.temperature = thermal_temperature(policy),
		.cap = thermal_cap(policy),
		.since_last = last->freqs.count,
	};
	read_usable(status);
	for (size_t i = 0; i < ARRAY_SIZE(counters); i++)
		status->counters[i] = read_number(POLICY_DIR "/" GOVERNOR "/%s", policy->id,
						  counters[i].file);

	residency_read(&now, policy->id);
	status->residency = now;
	residency_subtract(&status->residency, last);
	*last = now;
}

static void print_label(const char *label)
{
	print_part(PLAIN, "  %-12s ", label);
}

static void print_bars(const struct status *status)
{
	const struct residency *residency = &status->residency;

	print_label("time");
	if (!residency->freqs.count) {
		print_line("not counted by this kernel or driver");
		return;
	}
	if (status->since_last)
		print_line("in the last second");
	else
		print_line("over %.0f s, earlier governors and settings included",
			   residency->total);

	for (unsigned int i = 0; i < residency->freqs.count; i++) {
		double share = residency->total > 0 ? residency->seconds[i] / residency->total : 0;
		bool skipped = freqs_has(&status->skipped, residency->freqs.khz[i]);
		int width = share * BAR_WIDTH + 0.5;
		char bar[BAR_WIDTH + 1] = "";

		memset(bar, '#', width);
		print_part(PLAIN, "  %8s MHz |", MHZ(residency->freqs.khz[i]));
		print_part(skipped ? YELLOW : GREEN, "%-*s", BAR_WIDTH, bar);
		print_line("| %5.1f%%%s", 100 * share, skipped ? "  now skipped" : "");
	}
}

static void print_heat(const struct status *status)
{
	print_label("temperature");
	if (status->temperature.known)
		print_part(status->temperature.hot ? RED : PLAIN, "%.1f C",
			   status->temperature.celsius);
	else
		print_part(PLAIN, "no sensor");
	if (status->cap.kind != CAP_NONE) {
		print_part(PLAIN, ", ");
		print_part(RED, "%s cap at %s MHz",
			   status->cap.kind == CAP_THERMAL ? "thermal" : "firmware",
			   MHZ(status->cap.khz));
	}
	putchar('\n');
}

static void print_status(const struct status *status)
{
	const struct policy *policy = status->policy;

	print_part(BOLD, "policy%d", policy->id);
	print_part(PLAIN, " (CPU%s", policy->nr_cpus > 1 ? "s" : "");
	for (unsigned int i = 0; i < policy->nr_cpus; i++)
		print_part(PLAIN, " %u", policy->cpus[i]);
	print_line(")");

	print_label("driver");
	print_line("%s%s", policy->driver, policy_takes_governors(policy) ? "" : " (active mode)");
	print_label("governor");
	print_part(status->soekris ? GREEN : PLAIN, "%s", policy->governor);
	putchar('\n');
	print_label("clock");
	print_line("%s%s, limits %s to %s MHz",
		   status->clock_khz ? MHZ(status->clock_khz) : "unknown",
		   status->clock_khz ? " MHz" : "", MHZ(policy->limit[LIMIT_MIN]),
		   MHZ(policy->limit[LIMIT_MAX]));
	print_label("period");
	if (status->period_us < 0)
		print_line("none");
	else
		print_line("%g ms", status->period_us / 1000.0);
	print_label("usable");
	print_line("%s", status->continuous ? "any within the limits" : MHZ_LIST(&status->usable));
	print_label("skipped");
	print_line("%s", MHZ_LIST(&status->skipped));
	if (status->soekris) {
		print_label("counters");
		for (size_t i = 0; i < ARRAY_SIZE(counters); i++)
			print_part(PLAIN, "%s%s %lld%s", i ? ", " : "", counters[i].label,
				   status->counters[i], counters[i].unit);
		putchar('\n');
	}
	print_heat(status);
	print_bars(status);
}

static void json_status(const struct status *status)
{
	const struct residency *residency = &status->residency;
	const struct policy *policy = status->policy;

	json_open(NULL, '{');
	json_policy(policy);
	json_string("governor", policy->governor);
	json_optional("clock_khz", status->clock_khz, status->clock_khz, 0);
	json_optional("period_us", status->period_us >= 0, status->period_us, 0);
	json_freqs("usable_khz", &status->usable);
	json_freqs("skipped_khz", &status->skipped);
	if (status->soekris) {
		json_open("counters", '{');
		for (size_t i = 0; i < ARRAY_SIZE(counters); i++)
			json_optional(counters[i].file, status->counters[i] >= 0,
				      status->counters[i], 0);
		json_close('}');
	} else {
		json_null("counters");
	}
	json_optional("temperature_c", status->temperature.known, status->temperature.celsius, 1);
	json_optional("thermal_cap_khz", status->cap.kind == CAP_THERMAL, status->cap.khz, 0);
	json_optional("firmware_cap_khz", status->cap.kind == CAP_FIRMWARE, status->cap.khz, 0);
	json_open("time_in_state", '[');
	for (unsigned int i = 0; i < residency->freqs.count; i++) {
		json_open(NULL, '{');
		json_number("khz", residency->freqs.khz[i], 0);
		json_number("seconds", residency->seconds[i], 2);
		json_close('}');
	}
	json_close(']');
	json_close('}');
}

static void show(const struct policies *policies, struct history *history, bool json)
{
	struct status status;

	/* CPUs have come or gone, so the entries are no longer the same policies'. */
	if (history->count != policies->count) {
		free(history->last);
		history->count = policies->count;
		history->last = xcalloc(history->count, sizeof(*history->last));
	}
	if (json) {
		json_open(NULL, '{');
		json_string("version", VERSION);
		json_bool("module_loaded", module_loaded());
		json_open("policies", '[');
	}
	for_each_policy(policy, policies) {
		read_status(&status, policy, &history->last[policy - policies->all]);
		if (!json && policy != policies->all)
			putchar('\n');
		(json ? json_status : print_status)(&status);
	}
	if (json) {
		json_close(']');
		json_close('}');
	} else if (!policies_run(policies, GOVERNOR)) {
		putchar('\n');
		print_line(GOVERNOR " is not %s; 'soekrisctl %s'%s.",
			   module_loaded() ? "in use" : "loaded",
			   policy_takes_governors(policies->all) ? "enable" : "doctor",
			   policy_takes_governors(policies->all) ? " turns it on" :
								   " says what it needs");
	}
}

static int cmd_status(char **operands)
{
	struct history history = { 0 };
	int code;

	json_set_one_line(options.watch);
	for (bool first = true;; first = false) {
		struct policies policies;

		policies_read(&policies);
		code = require_cpufreq(&policies);
		if (!code && options.watch && !options.json)
			fputs(is_screen(stdout) ? "\033[H\033[J" : first ? "" : "\n", stdout);
		if (!code)
			show(&policies, &history, options.json);
		policies_free(&policies);
		if (code || !options.watch || fflush(stdout) || ferror(stdout))
			break;
		sleep_ms(WATCH_MS);
	}
	free(history.last);
	return code;
}

static const struct flag flags[] = {
	{ "json", NULL, "print JSON; with --watch, one document a line", &options.json },
	{ "watch", NULL, "look again every second, until interrupted", &options.watch },
	{ NULL },
};

const struct command status_command = {
	.name = "status",
	.run = cmd_status,
	.flags = flags,
	.synopsis = " [--json] [--watch]",
	.summary = "show each policy's governor, clock and time at each frequency",
	.about = "Works under any governor, and without root.\n",
	.examples = "  soekrisctl status --watch\n"
		    "  soekrisctl status --json | jq '.policies[].governor'\n",
};
