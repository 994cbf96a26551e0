// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl why */

#include "cmd/command.h"
#include "cmd/why/why.h"
#include "system/module.h"
#include "system/policy.h"
#include "util/duration.h"
#include "util/json.h"
#include "util/output.h"

static bool as_json;

static void print_switch(const struct clock_switch *entry)
{
	if (entry->age < 100)
		print_part(PLAIN, "%8.3f s", entry->age);
	else
		print_part(PLAIN, "%10s", DURATION(entry->age));
	print_part(PLAIN, " %4u %8s %8s %7u us  %s", entry->cpu,
		   entry->from_khz ? MHZ(entry->from_khz) : "?", MHZ(entry->to_khz), entry->took_us,
		   entry->cause.kind);
	if (entry->pid)
		print_part(PLAIN, " %s (%d)", entry->cause.task, entry->pid);
	putchar('\n');
}

static void print_switches(const struct switches *switches)
{
	print_line("%10s %4s %8s %8s %10s  cause", "ago", "CPU", "from MHz", "to MHz", "took");
	for (size_t i = 0; i < switches->count; i++)
		if (!switches->all[i].own)
			print_switch(&switches->all[i]);
	putchar('\n');
}

static void json_switches(const struct switches *switches)
{
	json("switches=[");
	for (size_t i = 0; i < switches->count; i++) {
		const struct clock_switch *entry = &switches->all[i];

		if (entry->own)
			continue;
		json("{ seconds_ago=%.6f policy=%d cpu=%u from_khz=%u? to_khz=%u", entry->age,
		     entry->policy, entry->cpu, entry->from_khz, entry->to_khz);
		json("took_us=%u cause=%s pid=%d? task=%s }", entry->took_us, entry->cause.kind,
		     entry->pid, entry->cause.task);
	}
	json("]");
}

static void json_causes(const struct tally *tally)
{
	const struct held *held = tally->causes;

	if (tally->count)
		json("mostly={ cause=%s task=%s }", held->cause.kind, held->cause.task);
	else
		json("mostly=null");
	json("causes=[");
	for (; held < tally->causes + tally->count; held++)
		json("{ cause=%s task=%s percent=%.2f }", held->cause.kind, held->cause.task,
		     100 * held->share);
	json("]");
}

static void show_policy(const struct policy *policy, struct tally tally)
{
	struct freqs usable = policy_usable_now(policy);
	unsigned int top = freqs_top(&usable);
	struct floor floor = floor_read(policy);
	struct page summary = tally_describe(&tally);

	if (!top) {
		summary = page_format("runs %s, and not " GOVERNOR, policy->governor);
	} else if (floor.raised && floor.khz == top) {
		/* No load is to blame. */
		tally.count = 0;
		summary = page_format("stays at the top even while idle, as %s",
				      "no lower clock has a lower voltage");
	}
	if (!as_json) {
		print_part(BOLD, "policy%d", policy->id);
		print_line(": %s.", summary.text);
		return;
	}
	json("{ policy=%d governor=%s seconds=%.1f top_khz=%u? top_percent=%.1f", policy->id,
	     policy->governor, top ? tally.seconds : UNKNOWN, top, 100 * tally.top_share);
	json_causes(&tally);
	json("summary=%s }", summary.text);
}

static int cmd_why(char **operands)
{
	__freed struct policies *policies = NULL;
	__freed char *tallies = NULL;
	struct switches switches;
	/* Read these first, as other work is load. The switches then show what this run caused. */
	int code = debug_text(DEBUG_DIR "/time_at_top", &tallies) ?: switches_read(&switches);

	if (code)
		return code;
	policies = policies_read();
	if (as_json) {
		json("{ version=%s", VERSION);
		json_switches(&switches);
		json("policies=[");
	} else {
		print_switches(&switches);
	}
	for_each_policy(policy, policies)
		show_policy(policy, tally_parse(tallies, policy->id,
						switches_own_seconds(&switches, policy->id)));
	if (as_json)
		json("] }");
	return EXIT_OK;
}

static const struct flag flags[] = {
	{ "--json", "", "print JSON", &as_json },
	{ NULL },
};

const struct command why_command = {
	.name = "why",
	.run = cmd_why,
	.flags = flags,
	.synopsis = " [--json]",
	.summary = "list the latest switches, each with its cause",
	.about = "Ends with what kept each policy at its top clock in the last minute. The jump\n"
		 "that this command causes is left out. Needs root.\n",
	.examples = "  soekrisctl why\n",
};
