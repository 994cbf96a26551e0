// SPDX-License-Identifier: GPL-2.0-only
/* The summary of "why". Time at the top is put down to whatever took the clock there. */

#include "cmd/why/why.h"

#define WINDOW_SECONDS 60.0
#define LEAST_SECONDS 1.0

struct walk {
	unsigned int khz, top_khz;
	double began, reached; /* ages */
	const struct clock_switch *holder;
	double held[RING_SIZE], at_top;
};

static void walk_to(struct walk *walk, const struct switches *switches, double age)
{
	if (age >= walk->reached)
		return;
	if (walk->khz >= walk->top_khz) {
		walk->at_top += walk->reached - age;
		if (walk->holder)
			walk->held[walk->holder - switches->all] += walk->reached - age;
	}
	walk->reached = age;
}

/* Nothing is known of the time before @age. */
static void restart(struct walk *walk, double age)
{
	age = MIN(age, WINDOW_SECONDS);
	*walk = (struct walk){ .top_khz = walk->top_khz, .began = age, .reached = age };
}

static void follow(struct walk *walk, const struct clock_switch *entry)
{
	/* These move a clock that something else is holding up. */
	bool passing = has_word("resync retry limits tunables", entry->cause);

	if (!strcmp(entry->cause, "start"))
		restart(walk, entry->age);
	if (!strcmp(entry->cause, "fall"))
		walk->holder = NULL;
	else if (!passing || !walk->holder)
		walk->holder = entry;
	walk->khz = entry->to_khz;
}

static void find_mostly(struct blame *blame, const struct walk *walk,
			const struct switches *switches)
{
	const struct clock_switch *all = switches->all;
	double most = 0;

	for (size_t i = 0; i < switches->count; i++) {
		double seconds = 0;

		for (size_t j = i; j < switches->count && walk->held[i] > 0; j++)
			if (!strcmp(all[i].cause, all[j].cause) &&
			    !strcmp(all[i].task, all[j].task))
				seconds += walk->held[j];
		if (seconds > most) {
			most = seconds;
			blame->mostly = &all[i];
		}
	}
	blame->majority = most > walk->at_top / 2;
}

struct blame blame_find(const struct switches *switches, int policy, unsigned int top_khz,
			unsigned int clock_khz)
{
	const struct clock_switch *entry = switches->all, *end = entry + switches->count;
	struct walk walk = { .top_khz = top_khz };
	struct blame blame = { .top_share = UNKNOWN };
	bool first = true;

	restart(&walk, switches->count ? entry->age : 0);
	for (; entry < end; entry++) {
		if (entry->policy != policy)
			continue;
		/* Other policies' switches may have pushed this one's out of the ring. */
		if (first && !entry->from_khz)
			restart(&walk, entry->age);
		if (first)
			walk.khz = entry->from_khz;
		first = false;
		walk_to(&walk, switches, entry->age);
		if (entry->own)
			break;
		follow(&walk, entry);
	}
	if (first)
		walk.khz = clock_khz;
	/* The time since this run's own jump counts as the clock was before it. */
	walk_to(&walk, switches, 0);

	blame.seconds = walk.began;
	if (blame.seconds >= LEAST_SECONDS) {
		blame.top_share = walk.at_top / walk.began;
		find_mostly(&blame, &walk, switches);
	}
	return blame;
}

static const char *reason(const struct clock_switch *entry)
{
	static const struct {
		const char *cause, *reason;
	} words[] = {
		{ "softirq", "work in softirq" },
		{ "irq", "work in interrupts" },
		{ "io", "waiting for I/O" },
		{ "start", "the load that soekris found when it started" },
		{ "limits", "its limits" },
		{ "tunables", "a change of tunables" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcmp(entry->cause, words[i].cause))
			return words[i].reason;
	return *entry->task ? entry->task : entry->cause;
}

struct page blame_describe(const struct blame *blame)
{
	double percent = 100 * blame->top_share;
	struct page summary = { "" };

	if (!is_known(percent))
		return page_format("followed for under a second, which is too short to sum up");
	if (percent <= 0)
		page_append(&summary, "never at the top in the last ");
	else
		page_append(&summary, "at the top %s%.0f%% of the last ",
			    percent < 1 ? "under " : "", percent < 1 ? 1 : percent);
	if (blame->seconds < WINDOW_SECONDS)
		page_append(&summary, "%.*f s", blame->seconds < 10, blame->seconds);
	else
		page_append(&summary, "minute");
	if (blame->mostly)
		page_append(&summary, ", %s for %s", blame->majority ? "mostly" : "partly",
			    reason(blame->mostly));
	return summary;
}
