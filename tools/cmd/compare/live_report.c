// SPDX-License-Identifier: GPL-2.0-only
/* The results of a live comparison, as a table and as a report to send in. */

#include "cmd/compare/live.h"
#include "util/duration.h"
#include "util/json.h"

static const enum figure rows[NR_FIGURES] = {
	COMMAND_S, PING_P50_MS,	   PING_P99_MS, PINGS_LOST, DROPPED,
	CLOCK_KHZ, SWITCHES_PER_S, CELSIUS,	WATTS,
};

static const int pairs[][2] = {
	{ LIVE_SOEKRIS, LIVE_PERFORMANCE },
	{ LIVE_SOEKRIS, LIVE_OLD },
	{ LIVE_PERFORMANCE, LIVE_OLD },
};

static size_t count_pairs(const struct live *live)
{
	if (live->rounds < VERDICT_ROUNDS)
		return 0;
	return live->nr_setups == LIVE_SETUPS ? ARRAY_SIZE(pairs) : 1;
}

static int contrast_pair(const struct live *live, size_t pair, enum figure figure)
{
	return contrast(&live->tallies[pairs[pair][0]], &live->tallies[pairs[pair][1]], figure);
}

static struct choice judge(const struct live *live, const struct trial *trial)
{
	const struct tally *soekris = &live->tallies[LIVE_SOEKRIS];
	struct tally old = live->tallies[LIVE_OLD];

	if (live->rounds < VERDICT_ROUNDS)
		return (struct choice){ NULL, page_format("none, as that takes %d rounds",
							  VERDICT_ROUNDS) };
	/* Below soekris's raised floor the voltage is the same, so a lower clock is no saving. */
	for_each_policy(policy, trial->policies)
		if (stance_of(trial, policy)->floor.raised &&
		    old.whole[CLOCK_KHZ] < soekris->whole[CLOCK_KHZ])
			old.whole[CLOCK_KHZ] = UNKNOWN;
	return choice_make(soekris, &live->tallies[LIVE_PERFORMANCE],
			   live->nr_setups == LIVE_SETUPS ? &old : NULL);
}

static void print_row(const struct live *live, enum figure figure)
{
	double spread = UNKNOWN;

	for (size_t i = 0; i < live->nr_setups; i++)
		if (!is_known(spread) || tally_spread(&live->tallies[i], figure) > spread)
			spread = tally_spread(&live->tallies[i], figure);
	if (!is_known(spread))
		return;
	print_part(PLAIN, "  %-16s", figure_kinds[figure].label);
	for (size_t i = 0; i < live->nr_setups; i++)
		print_part(PLAIN, " %13s",
			   figure_format(figure, live->tallies[i].whole[figure]).text);
	print_line(" %13s", figure_format(figure, spread).text);
}

static void print_pair(const struct live *live, const struct trial *trial, size_t pair)
{
	__freed char *text = NULL;

	for (size_t i = 0; i < NR_FIGURES; i++) {
		int sign = contrast_pair(live, pair, rows[i]);

		if (sign)
			append(&text, ", %s %s", figure_kinds[rows[i]].label,
			       sign < 0 ? "lower" : "higher");
	}
	print_line("%s against %s: %s.", trial->setups[pairs[pair][0]].name,
		   trial->setups[pairs[pair][1]].name, text ? text + 2 : "alike");
}

/* After a reboot, the old setup may be just the kernel's default governor. If so, say so. */
static void print_merged(void)
{
	struct page at_boot = read_attr("/sys/module/cpufreq/parameters/default_governor");

	print_line("Your old setup is the same as performance%s, so one column shows both.",
		   strcmp(at_boot.text, "performance") ? "" : ", the kernel's default at boot");
}

void live_print(const struct live *live, const struct trial *trial)
{
	print_line("%zu round%s in %s", live->rounds, live->rounds == 1 ? "" : "s",
		   DURATION(live->seconds));
	print_part(PLAIN, "  %-16s", "");
	for (size_t i = 0; i < live->nr_setups; i++)
		print_part(BOLD, " %13s", trial->setups[i].name);
	print_line(" %13s", "spread");
	for (size_t i = 0; i < NR_FIGURES; i++)
		print_row(live, rows[i]);
	putchar('\n');

	for (size_t i = 0; i < count_pairs(live); i++)
		print_pair(live, trial, i);
	trial_print_notes(trial);
	if (trial->setups[LIVE_PERFORMANCE].old)
		print_merged();
	if (!live->child.argv && !live->pinger.probes)
		print_line("Delay was not measured: --ping HOST does that.");
	putchar('\n');
	print_paragraph(BOLD, "Verdict:", TEXT("%s.", judge(live, trial).sentence.text));
}

static void json_result(const char *name, const struct tally *tally)
{
	json("{ setup=%s", name);
	for (size_t i = 0; i < NR_FIGURES; i++) {
		const struct figure_kind *kind = &figure_kinds[rows[i]];

		json("%s=%.*f", kind->key, kind->decimals + !!kind->decimals,
		     tally->whole[rows[i]]);
	}
	json("slices={");
	for (size_t i = 0; i < NR_FIGURES; i++) {
		const struct figure_kind *kind = &figure_kinds[rows[i]];

		if (!is_known(tally->whole[rows[i]]))
			continue;
		json("%s=[", kind->key);
		for (size_t round = 0; round < tally->count; round++)
			json("%.*f", kind->decimals + !!kind->decimals,
			     tally->slices[rows[i]][round]);
		json("]");
	}
	json("} }");
}

static void json_pair(const struct live *live, const struct trial *trial, size_t pair)
{
	json("{ setup=%s against=%s lower=[", trial->setups[pairs[pair][0]].name,
	     trial->setups[pairs[pair][1]].name);
	for (int sign = -1; sign <= 1; sign += 2) {
		for (size_t i = 0; i < NR_FIGURES; i++)
			if (contrast_pair(live, pair, rows[i]) == sign)
				json("%s", figure_kinds[rows[i]].key);
		json(sign < 0 ? "] higher=[" : "] }");
	}
}

/* Leaves out the host that was pinged and the command's arguments, which may be private. */
void live_print_json(const struct live *live, const struct trial *trial)
{
	struct choice choice = judge(live, trial);

	trial_print_json(trial);
	json("command=%s seconds=%.1f rounds=%d setups=[",
	     live->child.argv ? file_name(*live->child.argv) : NULL, live->seconds,
	     (int)live->rounds);
	for (size_t i = 0; i < live->nr_setups; i++)
		json_result(trial->setups[i].name, &live->tallies[i]);
	json("] differences=[");
	for (size_t i = 0; i < count_pairs(live); i++)
		json_pair(live, trial, i);
	json("] choice=%s verdict=%s }", choice.winner, choice.sentence.text);
}
