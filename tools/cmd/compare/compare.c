// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl compare */

#include "cmd/command.h"
#include "cmd/compare/live.h"
#include "system/machine.h"
#include "txn/txn.h"
#include "util/duration.h"

#define LEAST_LIVE_SECONDS 5

static struct {
	const char *config, *host;
	double seconds;
	bool json;
} options;

static int compare_live(struct trial *trial, struct plan *plan, char **command)
{
	struct live live = { .seconds = options.seconds, .child.argv = *command ? command : NULL };
	int code = options.host ? ping_open(&live.pinger, options.host) : EXIT_OK;

	if (!code)
		code = txn_begin();
	if (!code)
		code = txn_rollback(trial_begin(trial) ?: live_run(&live, trial, plan));
	if (!code)
		(options.json ? live_print_json : live_print)(&live, trial);
	free(live.pinger.probes);
	return code;
}

static int cmd_compare(char **command)
{
	__cleanup(trial_free) struct trial trial = { 0 };
	__cleanup(plan_free) struct plan plan = { 0 };
	bool live = options.seconds > 0 || *command;

	if (options.seconds > 0 && *command)
		return fail(EXIT_INPUT, "give --live or a command, and not both");
	if (options.host && !live)
		return fail(EXIT_INPUT, "--ping needs --live TIME, or a command after --");
	if (require_root("compare"))
		return EXIT_NO_ROOT;
	if (plan_load(&plan, options.config, NULL, false))
		return EXIT_INPUT;
	if (!live)
		return compare_bursts(&trial, &plan, options.json);
	return compare_live(&trial, &plan, command);
}

static int parse_live(const char *value)
{
	return duration_parse("--live", value, LEAST_LIVE_SECONDS, &options.seconds);
}

static const struct flag flags[] = {
	{ "live", "TIME", "take turns for this long, under whatever the box is doing",
	  .parse = parse_live, .spaced = true },
	{ "ping", "HOST", "meanwhile, time round trips to HOST", .text = &options.host },
	{ "json", "", "print a report to send in", &options.json },
	{ "config", "FILE", "take soekris's setup, and what to keep away from, out of FILE",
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
		 "With neither, every governor gets the same bursts for about 6 seconds: run\n"
		 "that while the machine is quiet. Either way, everything is put back.\n",
	.examples = "  soekrisctl compare --live 10m --ping 192.168.1.20\n"
		    "  soekrisctl compare -- openssl dgst /bin/busybox\n"
		    "  soekrisctl compare --json >report.json\n",
};
