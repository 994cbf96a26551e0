// SPDX-License-Identifier: GPL-2.0-only
/* What "enable" says once the plan is in force. */

#include "cmd/enable/enable.h"
#include "system/module.h"

static void warn_of_unskipped(const struct plan *plan, const struct policies *policies)
{
	struct freqs bad = board_skips(plan->board, policies), back = { 0 };

	for_each_policy(policy, policies) {
		struct freqs usable = policy_usable(policy, policy->limit, &plan->skips);

		freqs_add_common(&back, &usable, &bad);
	}
	if (back.count)
		warn_user("your settings replace this board's skips, and bring back %s: %s; see %s",
			  MHZ_LIST(&back), plan->board->reason, plan->board->source);
}

static void report_board(const struct plan *plan)
{
	const struct soekris_board *board = plan->board;
	struct page hold = tunable_read(key_names[KEY_SAMPLING_DOWN_FACTOR]);

	if (plan->skips_are_the_boards) {
		print_line("Known board (%s): skipping %s, as %s.", board->name,
			   MHZ_LIST(&plan->skips), board->reason);
		print_line("  See %s; --skip or skip_freqs overrides this.", board->source);
	}
	if (!board->fragile_source)
		return;
	print_line("Switching has crashed these routers, so OpenWrt ships them on performance.");
	print_line("  See %s.", board->fragile_source);
	print_part(PLAIN, "  By default " GOVERNOR " switches at most %d times a second here",
		   SOEKRIS_FRAGILE_SWITCHES);
	if (strcmp(hold.text, "0"))
		print_part(PLAIN, ", but not with sampling_down_factor=%s", hold.text);
	print_line(".");
}

void enable_report(const struct enable *enable, bool saved)
{
	const struct plan *plan = &enable->plan;

	if (plan->board)
		report_board(plan);
	for_each_policy(policy, enable->policies) {
		const struct change *first = journal_find(&enable->state, policy->id,
							  GOVERNOR_FILE);
		struct freqs usable = policy_usable(policy, policy->limit, &plan->skips);
		struct freqs skipped = policy_skipped(policy, &plan->skips);
		struct floor floor = floor_read(policy);

		if (!usable.count)
			warn_user("policy%d's limits leave only skipped frequencies, and win",
				  policy->id);
		print_part(PLAIN, "policy%d: ", policy->id);
		print_part(GREEN, GOVERNOR);
		if (first && strcmp(first->before, GOVERNOR))
			print_part(PLAIN, " (was %s)", first->before);
		if (usable.count)
			print_part(PLAIN, ", %s%s%s MHz", MHZ(usable.khz[0]),
				   usable.count > 1 ? " to " : "",
				   usable.count > 1 ? MHZ(freqs_top(&usable)) : "");
		if (floor.raised)
			print_part(PLAIN, ", idling at %s MHz", MHZ(floor.khz));
		print_line("%s%s", skipped.count ? ", skipping " : "",
			   skipped.count ? MHZ_LIST(&skipped) : "");
	}
	if (plan_setting(plan, KEY_MAX_SLOWDOWN))
		print_line(PROMISE, to_uint(tunable_read(key_names[KEY_MAX_SLOWDOWN]).text));
	warn_of_unskipped(plan, enable->policies);
	if (enable->policies->offline)
		warn_user("a policy whose CPUs are all offline keeps its governor; %s",
			  "run this again once they are online");
	if (saved)
		print_line("Saved in %s.", plan->path);
	else if (plan->config.off)
		print_line("The service is off in %s; --save turns it on.", plan->path);
}
