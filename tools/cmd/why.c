// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl why */

#include "cmd/command.h"
#include "measure/blame.h"
#include "system/policy.h"
#include "util/duration.h"
#include "util/file.h"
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
		   entry->cause);
	if (entry->pid)
		print_part(PLAIN, " %s (%d)", entry->task, entry->pid);
	putchar('\n');
}

static void json_switch(const struct clock_switch *entry)
{
	json_open(NULL, '{');
	json_number("seconds_ago", entry->age, 6);
	json_number("policy", entry->policy, 0);
	json_number("cpu", entry->cpu, 0);
	json_optional("from_khz", entry->from_khz, entry->from_khz, 0);
	json_number("to_khz", entry->to_khz, 0);
	json_number("took_us", entry->took_us, 0);
	json_string("cause", entry->cause);
	json_optional("pid", entry->pid, entry->pid, 0);
	json_string("task", entry->task);
	json_close('}');
}

static void show_switches(const struct switches *switches)
{
	if (as_json)
		json_open("switches", '[');
	else
		print_line("%10s %4s %8s %8s %10s  cause", "ago", "CPU", "from MHz", "to MHz",
			   "took");
	for (size_t i = 0; i < switches->count; i++)
		if (!switches->all[i].own)
			(as_json ? json_switch : print_switch)(&switches->all[i]);
	if (as_json)
		json_close(']');
	else
		putchar('\n');
}

/* 0 under another governor. */
static unsigned int top_khz(const struct policy *policy)
{
	struct freqs usable = { 0 };
	char text[ATTR_SIZE];

	read_attr(text, sizeof(text), POLICY_DIR "/" GOVERNOR "/usable_freqs", policy->id);
	freqs_from_sysfs(&usable, text);
	return freqs_top(&usable);
}

static void show_policy(const struct switches *switches, const struct policy *policy)
{
	__freed char *summary = NULL;
	unsigned int top = top_khz(policy);
	struct blame blame = blame_find(switches, policy->id, top, policy_clock(policy));

	summary = top ? blame_describe(&blame) :
			xasprintf("runs %s, and not " GOVERNOR, policy->governor);
	if (!as_json) {
		print_part(BOLD, "policy%d", policy->id);
		print_line(": %s.", summary);
		return;
	}
	json_open(NULL, '{');
	json_number("policy", policy->id, 0);
	json_string("governor", policy->governor);
	json_optional("seconds", top, blame.seconds, 1);
	json_optional("top_khz", top, top, 0);
	json_optional("top_percent", top, 100 * blame.top_share, 1);
	if (top && blame.mostly) {
		json_open("mostly", '{');
		json_string("cause", blame.mostly->cause);
		json_string("task", blame.mostly->task);
		json_close('}');
	} else {
		json_null("mostly");
	}
	json_string("summary", summary);
	json_close('}');
}

static int cmd_why(char **operands)
{
	__freed struct switches *switches = xcalloc(1, sizeof(*switches));
	/* Before any other work, which would be load. */
	int code = switches_read(switches);
	struct policies policies;

	if (code)
		return code;
	policies_read(&policies);
	if (as_json) {
		json_open(NULL, '{');
		json_string("version", VERSION);
	}
	show_switches(switches);
	if (as_json)
		json_open("policies", '[');
	for_each_policy(policy, &policies)
		show_policy(switches, policy);
	if (as_json) {
		json_close(']');
		json_close('}');
	}
	policies_free(&policies);
	return EXIT_OK;
}

static const struct flag flags[] = {
	{ "json", NULL, "print JSON", &as_json },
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
