// SPDX-License-Identifier: GPL-2.0-only
/* The summary of "why": the module's count of each policy's time at the top, by cause. */

#include "cmd/why/why.h"

#define MINUTE 60.0
#define LEAST_SECONDS 1.0

static int by_share(const void *first, const void *second)
{
	const struct held *a = first, *b = second;

	return (a->share < b->share) - (a->share > b->share);
}

static const char *next_line(const char *text)
{
	text += strcspn(text, "\n");
	return *text ? text + 1 : text;
}

struct tally tally_parse(const char *text, int policy, double own_seconds)
{
	struct tally tally = { .top_share = UNKNOWN };
	unsigned int id, us, top_us;
	struct cause raw;

	while (sscanf(text, "policy %u %u %u", &id, &us, &top_us) != 3 || (int)id != policy) {
		if (!*text)
			return tally;
		text = next_line(text);
	}
	tally.seconds = us / 1e6;
	if (tally.seconds < LEAST_SECONDS)
		return tally;

	tally.top_share = MAX(top_us / 1e6 - own_seconds, 0) / tally.seconds;
	while (tally.top_share && tally.count < MOST_CAUSES &&
	       sscanf(text = next_line(text), "for %u %15s %63s", &us, raw.kind, raw.task) == 3)
		/* A task with so little time may be this run, or the shell that started it. */
		if (strcmp(raw.kind, "task") || us / 1e6 > own_seconds)
			tally.causes[tally.count++] = (struct held){
				.cause = cause_parse(raw.kind, raw.task),
				.share = us / 1e6 / tally.seconds,
			};
	qsort(tally.causes, tally.count, sizeof(*tally.causes), by_share);
	/* A CPU votes for the top a moment before the clock is there. */
	for (size_t i = 0; i < tally.count; i++)
		tally.causes[i].share = MIN(tally.causes[i].share, tally.top_share);
	return tally;
}

static const char *in_words(const struct cause *cause)
{
	static const struct {
		const char *kind, *words;
	} known[] = {
		{ "task", "tasks too brief to be named" },
		{ "softirq", "work in softirq" },
		{ "irq", "work in interrupts" },
		{ "io", "waiting for I/O" },
		{ "limits", "want of a lower frequency to select" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(known) && !*cause->task; i++)
		if (!strcmp(cause->kind, known[i].kind))
			return known[i].words;
	return *cause->task ? cause->task : cause->kind;
}

struct page tally_describe(const struct tally *tally)
{
	double percent = 100 * tally->top_share;
	struct page summary = { "" };

	if (!is_known(percent))
		return page_format("followed for under a second, which is too short to sum up");
	if (percent <= 0)
		page_append(&summary, "never at the top in the last ");
	else
		page_append(&summary, "at the top %s%.0f%% of the last ",
			    percent < 1 ? "under " : "", percent < 1 ? 1 : percent);
	if (tally->seconds < MINUTE)
		page_append(&summary, "%.*f s", tally->seconds < 10, tally->seconds);
	else
		page_append(&summary, "minute");
	if (tally->count)
		page_append(&summary, ", %s for %s",
			    tally->causes->share > tally->top_share / 2 ? "mostly" : "partly",
			    in_words(&tally->causes->cause));
	return summary;
}
