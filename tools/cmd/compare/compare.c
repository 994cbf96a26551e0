// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl compare */

#include <errno.h>
#include <unistd.h>

#include "cmd/command.h"
#include "cmd/compare/live.h"
#include "system/machine.h"
#include "txn/txn.h"
#include "util/duration.h"
#include "util/process.h"

#define LEAST_LIVE_SECONDS 5

static struct {
	const char *config, *host;
	double seconds;
	bool json;
} options;

/* Either @live or @bursts is used. */
struct comparison {
	bool is_live;
	struct bursts bursts;
	struct live live;
	struct trial trial;
};

static void comparison_free(struct comparison *comparison)
{
	trial_free(&comparison->trial);
	free(comparison->live.pinger.probes);
	free(comparison->bursts.subjects);
	free(comparison->bursts.route);
}

static int measure(struct comparison *comparison)
{
	struct trial *trial = &comparison->trial;
	int code = trial_begin(trial);

	if (!code && comparison->is_live)
		code = live_run(&comparison->live, trial);
	else if (!code)
		code = bursts_run(&comparison->bursts, trial);
	if (code && interrupted())
		trial->cut_short = page_format("%s", interruption());
	else if (code && !*trial->cut_short.text && comparison->live.rounds)
		trial->cut_short = page_format("a later round failed");
	return code;
}

static void report(const struct comparison *comparison)
{
	const struct trial *trial = &comparison->trial;

	if (comparison->is_live)
		(options.json ? live_print_json : live_print)(&comparison->live, trial);
	else
		(options.json ? bursts_print_json : bursts_print)(&comparison->bursts, trial);
}

/* Anybody may have left a symlink at that path, which rename() replaces and does not follow. */
static void save_report(const struct comparison *comparison)
{
	char temporary[] = REPORT_PATH ".XXXXXX";
	int output = dup(STDOUT_FILENO), file = mkstemp(temporary);
	bool saved = file >= 0 && dup2(file, STDOUT_FILENO) >= 0;

	if (saved) {
		report(comparison);
		saved = !fflush(stdout) && !ferror(stdout) && !rename(temporary, REPORT_PATH);
		clearerr(stdout);
	}
	if (!saved) {
		warn_user("cannot write " REPORT_PATH ": %s", strerror(errno));
		unlink(temporary);
	}
	close(file);
	dup2(output, STDOUT_FILENO);
	close(output);
}

/* Frees the lock before printing the report, as a reader that has stopped would block that. */
static int compare(struct comparison *comparison)
{
	const struct trial *trial = &comparison->trial;
	bool reported;
	int code;

	signals_hold();
	code = txn_begin_measuring() ?: txn_rollback(measure(comparison));
	reported = trial->begun && (!code || *trial->cut_short.text);
	if (reported)
		save_report(comparison);
	if (reported && interrupted_fatally()) {
		writes_time_out(true);
		report(comparison);
		writes_time_out(false);
		reported = false;
	}
	signals_release();
	if (reported)
		report(comparison);
	return code;
}

static int cmd_compare(char **command)
{
	__cleanup(comparison_free) struct comparison comparison = {
		.is_live = options.seconds > 0 || *command,
		.live = { .seconds = options.seconds, .child.argv = *command ? command : NULL },
	};

	if (options.seconds > 0 && *command)
		return fail(EXIT_INPUT, "give --live or a command, and not both");
	if (options.host && !comparison.is_live)
		return fail(EXIT_INPUT, "--ping needs --live TIME, or a command after --");
	if (require_root("compare"))
		return EXIT_NO_ROOT;
	if (plan_load(&comparison.trial.plan, options.config, NULL, false) ||
	    (options.host && ping_open(&comparison.live.pinger, options.host)))
		return EXIT_INPUT;
	return compare(&comparison);
}

static int parse_live(const struct flag *flag, const char *value)
{
	return duration_parse(flag->name, value, LEAST_LIVE_SECONDS, &options.seconds);
}

static const struct flag flags[] = {
	{ "--live", "TIME", "take turns for this long, under whatever the box is doing",
	  .parse = parse_live, .spaced = true },
	{ "--ping", "HOST", "meanwhile, time round trips to HOST", .text = &options.host },
	{ "--json", "", "print a report to send in", &options.json },
	{ "--config", "FILE", "take soekris's setup, and what to keep away from, out of FILE",
	  .text = &options.config },
	{ NULL },
};

const struct command compare_command = {
	.name = "compare",
	.run = cmd_compare,
	.runs_a_command = true,
	.flags = flags,
	.synopsis = " [--live TIME] [--ping HOST] [--json] [--config FILE]\n"
		    "                          [-- COMMAND [ARGUMENT]...]",
	.summary = "hold soekris against your old setup, on your load or on short bursts",
	.about = "With --live or a COMMAND, your old setup, performance and soekris take turns,\n"
		 "and it ends with a verdict. COMMAND is run up to 31 times, as root.\n"
		 "With neither, every governor gets the same bursts for 6 to 9 seconds: run\n"
		 "that while the machine is quiet. Either way, everything is put back, and the\n"
		 "report is also left in " REPORT_PATH ".\n",
	.examples = "  soekrisctl compare --live 10m --ping 192.168.1.20\n"
		    "  soekrisctl compare -- openssl dgst /bin/busybox\n"
		    "  soekrisctl compare --json >report.json\n",
};
