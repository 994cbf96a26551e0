// SPDX-License-Identifier: GPL-2.0-only
/* The verdict of a live comparison: first never be late, and then be cool. */

#include "measure/choice.h"

/* What any governor that scales must lose, to see a load and then to switch. */
#define SLIGHT_SHARE 0.10
#define SLIGHT_PING_MS 1.0

struct side {
	const struct tally *tally;
	const char *key, *name;
};

struct edge {
	char text[80];
};

/* The first figure from @first to @last in which @a beats @b, in words; or "". */
static struct edge edge(const struct side *a, const struct side *b, enum figure first,
			enum figure last)
{
	struct edge out = { "" };

	for (enum figure figure = first; figure <= last && !*out.text; figure++)
		if (contrast(a->tally, b->tally, figure) < 0)
			snprintf(out.text, sizeof(out.text), "%s %s against %s",
				 figure_kinds[figure].label,
				 figure_format(figure, a->tally->whole[figure]).text,
				 figure_format(figure, b->tally->whole[figure]).text);
	return out;
}

#define FASTER(a, b) (edge(a, b, COMMAND_S, PING_P50_MS).text)
#define COOLER(a, b) (edge(a, b, WATTS, CELSIUS).text)
#define CHEAPER(a, b) (edge(a, b, WATTS, CLOCK_KHZ).text)

/* Whether @slow loses only slightly, and saves for it. Without a meter, a lower clock counts. */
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
	return *COOLER(slow, fast) || (!is_known(late[WATTS]) && *CHEAPER(slow, fast));
}

static struct choice for_speed(const struct side *fast, const struct side *slow)
{
	bool both = *FASTER(slow, fast);
	struct choice choice = { fast->key };

	if (both || *COOLER(slow, fast) || is_fair_price(slow, fast)) {
		choice.winner = "trade-off";
		append(&choice.sentence, "it is a trade-off: %s has %s, and %s has %s", fast->name,
		       FASTER(fast, slow), slow->name,
		       both ? FASTER(slow, fast) : CHEAPER(slow, fast));
	} else {
		append(&choice.sentence, "%s is the better choice here: it was faster than %s (%s)",
		       fast->name, slow->name, FASTER(fast, slow));
	}
	return choice;
}

static struct choice for_cost(const struct side *cheap, const struct side *dear)
{
	const double *figures = cheap->tally->whole;
	bool timed = is_known(figures[COMMAND_S]) || is_known(figures[PING_P50_MS]);
	struct choice choice = { cheap->key };

	append(&choice.sentence, "%s is the better choice here: it %s than %s, with %s",
	       cheap->name, timed ? "was no slower" : "dropped no more packets", dear->name,
	       CHEAPER(cheap, dear));
	return choice;
}

static struct choice weigh(const struct side *a, const struct side *b)
{
	struct choice choice = { "no difference" };

	if (*FASTER(a, b))
		return for_speed(a, b);
	if (*FASTER(b, a))
		return for_speed(b, a);
	for (enum figure figure = WATTS; figure <= CLOCK_KHZ; figure++) {
		int sign = contrast(a->tally, b->tally, figure);

		if (sign)
			return sign < 0 ? for_cost(a, b) : for_cost(b, a);
	}
	append(&choice.sentence, "no difference between %s and %s: %s", a->name, b->name,
	       "each gap is tiny, or within the spread of the slices");
	return choice;
}

struct choice choice_make(const struct tally *soekris, const struct tally *performance,
			  const struct tally *old)
{
	const struct side ours = { soekris, "soekris", "soekris" };
	const struct side top = { performance, "performance", "performance" };
	const struct side before = { old, "old", "your old setup" };
	bool late = *FASTER(&top, &ours);
	struct choice choice;

	if (!old)
		return weigh(&ours, &top);
	/* Then performance is the one to beat, unless the old setup has its speed for less. */
	if (late && !is_fair_price(&ours, &top) &&
	    !(*FASTER(&before, &ours) && !*FASTER(&top, &before) && *CHEAPER(&before, &top)))
		return weigh(&top, &ours);

	choice = weigh(&ours, &before);
	if (late && *FASTER(&top, &before))
		append(&choice.sentence, "; performance was a little faster than soekris (%s)",
		       FASTER(&top, &ours));
	else if (choice.winner == ours.key && !*FASTER(&ours, &top) && !*CHEAPER(&ours, &top))
		append(&choice.sentence, "; performance did just as well");
	return choice;
}
