// SPDX-License-Identifier: GPL-2.0-only
/* What one line of another tool's file plainly says. No variable or call is followed. */

#include "system/rivals.h"

#define BLANKS " \t"

/* What follows the first @part of @text, or NULL. */
static const char *after(const char *text, const char *part)
{
	const char *found = strstr(text, part);

	return found ? found + strlen(part) : NULL;
}

static struct brief first_word(const char *text)
{
	text += strspn(text, BLANKS "\"'=");
	return brief_format("%.*s", (int)strcspn(text, BLANKS "\"'=<>|;&,)#\\"), text);
}

/* @cpu may be ALL_POLICIES. */
static enum claim judge(const struct contest *contest, int cpu, const char *value)
{
	__freed char *why = NULL;
	enum limit limit = (enum limit)contest->knob;
	enum claim claim = CLAIM_NONE;
	unsigned int khz = 0;
	bool known = *value && !strpbrk(value, "$`%");

	if (contest->knob == KNOB_GOVERNOR)
		return !known ? CLAIM_MAYBE : strcmp(value, GOVERNOR) ? CLAIM_OTHER : CLAIM_OURS;
	/* Try a plain number first: scripts lift a ceiling with one that freq_parse() refuses. */
	known = parse_uint(value, &khz) || (known && freq_parse(value, &khz, &why));
	for_each_policy(policy, contest->policies) {
		unsigned int ours = contest->khz[policy - contest->policies->all];

		if (!ours || (cpu != ALL_POLICIES && !policy_has_cpu(policy, cpu)))
			continue;
		if (!known)
			return CLAIM_MAYBE;
		if (policy_resolve(policy, limit, khz) != policy_resolve(policy, limit, ours))
			return CLAIM_OTHER;
		claim = CLAIM_OURS;
	}
	return claim;
}

static int cpu_named(const char *line)
{
	static const char *const leads[] = { "/policy", "/cpu/cpu", " -c ", " --cpu " };

	for (size_t i = 0; i < ARRAY_SIZE(leads); i++) {
		const char *number = after(line, leads[i]);

		if (number && strspn(number, DIGITS) &&
		    strchr("/ ", number[strspn(number, DIGITS)]))
			return first_number(number);
	}
	return ALL_POLICIES;
}

/* Whether the path that ends with @name follows a ">" or a "tee". */
static bool is_target(const char *line, const char *name)
{
	const char *tee = strstr(line, "tee ");

	if (tee && tee < name && tee + strcspn(tee, ";|&") >= name)
		return true;
	while (name > line && !strchr(BLANKS ">", name[-1]))
		name--;
	while (name > line && strchr(BLANKS, name[-1]))
		name--;
	return name > line && name[-1] == '>';
}

/* Where the value that @line writes to @knob begins: "" if unknown, NULL if it writes none. */
static const char *find_value(const char *line, enum knob knob)
{
	static const char *const options[NR_KNOBS][2] = {
		[KNOB_MIN] = { " -d", " --min" },
		[KNOB_MAX] = { " -u", " --max" },
		[KNOB_GOVERNOR] = { " -g", " --governor" },
	};
	const char *program = after(line, "cpufreq-set") ?: after(line, "frequency-set");
	const char *end = after(line, knob_file(knob));

	if (program)
		return after(program, options[knob][0]) ?: after(program, options[knob][1]);
	if (!end)
		return NULL;
	/* tmpfiles.d has the value last. */
	if (has_word("w w+ w- w!", first_word(line).text))
		return strrchr(end, ' ') ?: strrchr(end, '\t');
	/* sysfs.conf and udev assign it. */
	if (end[strspn(end, BLANKS "}")] == '=')
		return after(end, "==") ? NULL : strchr(end, '=');
	/* systemd runs no shell, so there ">" and "|" are only words. */
	if (starts_with(line, "Exec") && !strstr(line, "sh -"))
		return NULL;
	if (!is_target(line, end))
		return NULL;
	return after(line, "echo -n ") ?: after(line, "echo ") ?: "";
}

enum claim line_writes(const struct contest *contest, const char *line)
{
	__freed char *copy = xasprintf("%.*s", (int)strcspn(line, "#"), line);
	const char *text = copy + strspn(copy, BLANKS);
	const char *value = find_value(text, contest->knob);
	enum claim claim;

	if (!value || *text == ';' || starts_with(text, "Description=") ||
	    starts_with(text, "ExecStop") || starts_with(text, "CPUPOWER_STOP"))
		return CLAIM_NONE;
	claim = judge(contest, cpu_named(text), first_word(value).text);
	/* A limit on a condition may well be meant for another governor. */
	if (claim == CLAIM_OTHER && contest->knob != KNOB_GOVERNOR &&
	    (text > copy || strstr(text, "&&") || strstr(text, "||")))
		return CLAIM_MAYBE;
	return claim;
}

enum claim line_sets(const struct contest *contest, const char *line, const char *prefix,
		     struct brief *name)
{
	static const char *const stems[NR_KNOBS] = { "min", "max", "governor" };
	struct brief value;

	*name = first_word(line);
	if (has_word("export option", name->text)) {
		line = after(line, name->text);
		*name = first_word(line);
	}
	if (!starts_with_any_case(name->text, TEXT("%s%s", prefix, stems[contest->knob])))
		return CLAIM_NONE;
	value = first_word(after(line, name->text));
	if (!*value.text || !strcmp(value.text, "0"))
		return CLAIM_NONE;
	/* UCI adds the policy's number to the name. */
	return judge(contest, strpbrk(name->text, DIGITS) ? first_number(name->text) : ALL_POLICIES,
		     value.text);
}
