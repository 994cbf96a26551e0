// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl status */

#include "cmd/command.h"
#include "cmd/status/look.h"
#include "system/module.h"
#include "txn/txn.h"
#include "util/duration.h"
#include "util/json.h"
#include "util/output.h"

#define BAR "##############################"
#define BAR_WIDTH ((int)sizeof(BAR) - 1)
#define WATCH_MS 1000

static struct {
	bool json, watch, prometheus;
} options;

static void print_time(const struct status *status)
{
	static const char *const since[] = {
		[SINCE_BOOT] = "boot, earlier governors included",
		[SINCE_ENABLE] = GOVERNOR " was enabled",
		[SINCE_LAST_LOOK] = "the last look",
	};
	const struct residency *residency = &status->counted;

	print_part(PLAIN, "  mean clock   ");
	if (residency->total <= 0) {
		print_line(residency->freqs.count ? "no time has been counted yet" :
						    "not counted by this kernel or driver");
		return;
	}
	print_part(BOLD, "%.0f MHz", residency_mean_khz(residency) / 1000);
	print_line(" in the %s since %s", DURATION(residency->total), since[status->since]);

	for (unsigned int i = 0; i < residency->freqs.count; i++) {
		double share = residency_share(residency, i);
		bool skipped = freqs_has(&status->skipped, residency->freqs.khz[i]);
		int width = share * BAR_WIDTH + 0.5;

		print_part(PLAIN, "  %8s MHz |", MHZ(residency->freqs.khz[i]));
		print_part(skipped ? YELLOW : GREEN, "%-*.*s", BAR_WIDTH, width, BAR);
		print_line("| %5.1f%%%s", 100 * share, skipped ? "  now skipped" : "");
	}
}

static void print_heat(const struct status *status)
{
	print_part(PLAIN, "  temperature  ");
	if (is_known(status->temperature.celsius))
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

/* Lines without a label, which explain the one above. */
#define print_more(format, ...) print_line("%15s" format, "", ##__VA_ARGS__)

static void print_writer(const struct writer *writer)
{
	if (writer->count)
		print_more("%s", writer_describe(writer).text);
}

static void print_limits(const struct status *status)
{
	const struct policy *policy = status->policy;

	if (!policy->requests_known)
		print_more("whether those are yours or another driver's, only the module can tell");
	for (enum limit limit = 0; limit < NR_LIMITS; limit++) {
		if (policy_is_held(policy, limit))
			print_more("the %s limit is another driver's; yours is %s MHz",
				   limit == LIMIT_MIN ? "lower" : "upper",
				   MHZ(policy_own(policy, limit)));
		print_writer(&status->writers[limit]);
	}
}

static void print_status(const struct status *status)
{
	const struct policy *policy = status->policy;

	print_part(BOLD, "policy%d", policy->id);
	print_part(PLAIN, " (CPU%s", policy->nr_cpus > 1 ? "s" : "");
	for (unsigned int i = 0; i < policy->nr_cpus; i++)
		print_part(PLAIN, " %u", policy->cpus[i]);
	print_line(")");

	print_time(status);
	print_line("  driver       %s%s", policy->driver,
		   policy_takes_governors(policy) ? "" : " (active mode)");
	print_part(PLAIN, "  governor     ");
	print_part(status->soekris ? GREEN : PLAIN, "%s", policy->governor);
	putchar('\n');
	print_writer(&status->writers[KNOB_GOVERNOR]);
	print_line("  clock        %s%s while looking, limits %s to %s MHz",
		   status->clock_khz ? MHZ(status->clock_khz) : "unknown",
		   status->clock_khz ? " MHz" : "", MHZ(policy->limit[LIMIT_MIN]),
		   MHZ(policy->limit[LIMIT_MAX]));
	print_limits(status);
	print_part(PLAIN, "  period       ");
	if (status->period_us < 0)
		print_line("none");
	else
		print_line("%g ms", status->period_us / 1000.0);
	print_line("  usable       %s",
		   status->continuous ? "any within the limits" : MHZ_LIST(&status->usable));
	print_line("  skipped      %s", MHZ_LIST(&status->skipped));
	if (status->floor.khz)
		print_line("  floor        %s", floor_describe(&status->floor).text);
	if (status->floor.one_voltage)
		print_more("all usable frequencies have one voltage: there is nothing to save");
	if (status->soekris) {
		print_part(PLAIN, "  counters     ");
		for (size_t i = 0; i < NR_COUNTERS; i++)
			print_part(PLAIN, "%s%s %.0f%s", i ? ", " : "", counters[i].label,
				   status->counters[i], counters[i].unit);
		putchar('\n');
	}
	print_heat(status);
}

static void print_tunables(const struct look *look)
{
	__freed char *changed = NULL;

	if (is_known(look->tunables[KEY_MAX_SLOWDOWN]))
		print_line(PROMISE, (unsigned int)look->tunables[KEY_MAX_SLOWDOWN]);
	if (look->changed[KEY_SKIP_FREQS])
		append(&changed, ", skip_freqs=%s", MHZ_LIST(&look->skips));
	for (enum key key = KEY_SKIP_FREQS + 1; key < NR_TUNABLES; key++)
		if (look->changed[key])
			append(&changed, ", %s=%.0f", key_names[key], look->tunables[key]);
	if (changed)
		print_line("Tunables that differ from their defaults: %s.", changed + 2);
	else
		print_line("Every tunable has its default.");
}

static void look_print(const struct look *look)
{
	bool possible = policy_takes_governors(look->policies->all);

	for (size_t i = 0; i < look->policies->count; i++) {
		print_status(&look->statuses[i]);
		putchar('\n');
	}
	if (look->board)
		print_line("Known board: %s.", look->board->name);
	if (look->loaded)
		print_tunables(look);
	if (!policies_run_soekris(look->policies))
		print_line(GOVERNOR " is not %s; 'soekrisctl %s.",
			   look->loaded ? "in use" : "loaded",
			   possible ? "enable' turns it on" : "doctor' says what it needs");
}

static int cmd_status(char **operands)
{
	__cleanup(look_free) struct look look = { 0 };

	if (options.prometheus && (options.json || options.watch))
		return fail(EXIT_INPUT, "--prometheus goes with neither --json nor --watch");
	txn_tell_owed();
	json_one_line = options.watch;
	for (bool first = true;; first = false) {
		look_take(&look);
		if (require_cpufreq(look.policies))
			return EXIT_NO_CPUFREQ;
		if (options.watch && !options.json)
			fputs(is_screen(stdout) ? "\033[H\033[J" : first ? "" : "\n", stdout);
		if (options.prometheus)
			look_print_metrics(&look);
		else if (options.json)
			look_print_json(&look);
		else
			look_print(&look);
		if (!options.watch || fflush(stdout) || ferror(stdout))
			return EXIT_OK;
		sleep_ms(WATCH_MS);
	}
}

static const struct flag flags[] = {
	{ "--json", "", "print JSON; with --watch, one document a line", &options.json },
	{ "--watch", "", "look again every second, until interrupted", &options.watch },
	{ "--prometheus", "", "print metrics for a textfile collector", &options.prometheus },
	{ NULL },
};

const struct command status_command = {
	.name = "status",
	.run = cmd_status,
	.flags = flags,
	.synopsis = " [--json] [--watch] [--prometheus]",
	.summary = "show each policy's mean clock, and its time at each frequency",
	.about = "Works under any governor, and without root. Root also sees who took a policy\n"
		 "from soekris, and who last changed a limit.\n",
	.examples = "  soekrisctl status --watch\n"
		    "  soekrisctl status --json | jq '.policies[].mean_clock_khz'\n"
		    "  soekrisctl status --prometheus >soekris.prom\n",
};
