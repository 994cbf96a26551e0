// SPDX-License-Identifier: GPL-2.0-only
/* The verdict of a live comparison: first never be late, and then be cool. */

#include "cmd/compare/contrast.h"

/* A loss this small is slight: any governor that scales needs time to see a load and switch. */
#define SLIGHT_SHARE 0.10
#define SLIGHT_PING_MS 1.0

struct side {
	const struct tally *tally;
	const char *key, *name;
};

/* The first figure from @first on in which @a beats @b, or NR_FIGURES. */
static enum figure first_won(const struct side *a, const struct side *b, enum figure first)
{
	while (first < NR_FIGURES && contrast(a->tally, b->tally, first) >= 0)
		first++;
	return first;
}

/* Puts into words the figure that first_won() finds. There must be one. */
static struct page edge(const struct side *a, const struct side *b, enum figure first)
{
	enum figure figure = first_won(a, b, first);

	return page_format("%s %s against %s", figure_kinds[figure].label,
			   figure_format(figure, a->tally->whole[figure]).text,
			   figure_format(figure, b->tally->whole[figure]).text);
}

static bool faster(const struct side *a, const struct side *b)
{
	return first_won(a, b, COMMAND_S) <= PING_P50_MS;
}

static bool cooler(const struct side *a, const struct side *b)
{
	return first_won(a, b, WATTS) <= CELSIUS;
}

static bool cheaper(const struct side *a, const struct side *b)
{
	return first_won(a, b, WATTS) <= CLOCK_KHZ;
}

/* Whether @slow is only slightly slower, and costs less. Without a meter, a lower clock will do. */
static bool is_fair_price(const struct side *slow, const struct side *fast)
{
	const double *late = slow->tally->whole, *early = fast->tally->whole;

	for (enum figure figure = COMMAND_S; figure <= PING_P50_MS; figure++) {
		double slight = figure == COMMAND_S ? SLIGHT_SHARE * early[figure] : 0;

		if (figure >= PING_P99_MS)
			slight = SLIGHT_PING_MS;
		if (contrast(slow->tally, fast->tally, figure) > 0 &&
		    late[figure] - early[figure] > slight)
			return false;
	}
	return cooler(slow, fast) || (!is_known(late[WATTS]) && cheaper(slow, fast));
}

static struct choice for_speed(const struct side *fast, const struct side *slow)
{
	bool both = faster(slow, fast);
	struct choice choice = { fast->key };

	if (both || cooler(slow, fast) || is_fair_price(slow, fast)) {
		choice.winner = "trade-off";
		page_append(&choice.sentence, "it is a trade-off: %s has %s, and %s has %s",
			    fast->name, edge(fast, slow, COMMAND_S).text, slow->name,
			    edge(slow, fast, both ? COMMAND_S : WATTS).text);
	} else {
		page_append(&choice.sentence,
			    "%s is the better choice here: it was faster than %s (%s)", fast->name,
			    slow->name, edge(fast, slow, COMMAND_S).text);
	}
	return choice;
}

static struct choice for_cost(const struct side *cheap, const struct side *dear)
{
	const double *figures = cheap->tally->whole;
	bool timed = is_known(figures[COMMAND_S]) || is_known(figures[PING_P50_MS]);
	struct choice choice = { cheap->key };

	page_append(&choice.sentence, "%s is the better choice here: it %s than %s, with %s",
		    cheap->name, timed ? "was no slower" : "dropped no more packets", dear->name,
		    edge(cheap, dear, WATTS).text);
	return choice;
}

static struct choice weigh(const struct side *a, const struct side *b)
{
	struct choice choice = { "no difference" };

	if (faster(a, b))
		return for_speed(a, b);
	if (faster(b, a))
		return for_speed(b, a);
	for (enum figure figure = WATTS; figure <= CLOCK_KHZ; figure++) {
		int sign = contrast(a->tally, b->tally, figure);

		if (sign)
			return sign < 0 ? for_cost(a, b) : for_cost(b, a);
	}
	page_append(&choice.sentence, "no difference between %s and %s: %s", a->name, b->name,
		    "each gap is tiny, or within the spread of the slices");
	return choice;
}

struct choice choice_make(const struct tally *soekris, const struct tally *performance,
			  const struct tally *old)
{
	const struct side ours = { soekris, "soekris", "soekris" };
	const struct side top = { performance, "performance", "performance" };
	const struct side before = { old, "old", "your old setup" };
	bool late = faster(&top, &ours);
	struct choice choice;

	if (!old)
		return weigh(&ours, &top);
	/*
	 * If soekris is too late, judge it against performance. But judge it against the old setup
	 * if that is faster than soekris, as fast as performance, and cheaper.
	 */
	if (late && !is_fair_price(&ours, &top) &&
	    !(faster(&before, &ours) && !faster(&top, &before) && cheaper(&before, &top)))
		return weigh(&top, &ours);

	choice = weigh(&ours, &before);
	if (late && faster(&top, &before))
		page_append(&choice.sentence, "; performance was a little faster than soekris (%s)",
			    edge(&top, &ours, COMMAND_S).text);
	else if (choice.winner == ours.key && !faster(&ours, &top) && !cheaper(&ours, &top))
		page_append(&choice.sentence, "; performance did just as well");
	return choice;
}
