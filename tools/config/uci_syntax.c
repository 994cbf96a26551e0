// SPDX-License-Identifier: GPL-2.0-only
/* The syntax of OpenWrt's UCI files. What uci would drop or refuse is an error here. */

#include "config/uci.h"
#include "util/text.h"

#define BLANKS " \t\v\f"
#define WORD_ENDS BLANKS "\r\n#;"

static const char *const keywords[NR_UCI_KINDS] = { "package", "config", "option", "list" };

struct reader {
	const char *next;
	struct origin at;
	char *words; /* where the next one goes, without its quotes */
};

/* uci takes a keyword's first letter for it. Returns NR_UCI_KINDS for any other word. */
static enum uci_kind find_kind(const char *word)
{
	size_t len = strcspn(word, WORD_ENDS);
	enum uci_kind kind = 0;

	while (kind < NR_UCI_KINDS &&
	       ((len != 1 && len != strlen(keywords[kind])) || strncmp(word, keywords[kind], len)))
		kind++;
	return kind;
}

static bool take_line_ending(struct reader *reader)
{
	if (*reader->next != '\r' && *reader->next != '\n')
		return false;
	reader->next += starts_with(reader->next, "\r\n") ? 2 : 1;
	reader->at.line++;
	return true;
}

/* Goes past blank lines and comments. Returns false at the end of the text. */
static bool find_statement(struct reader *reader)
{
	do {
		reader->next += strspn(reader->next, BLANKS);
		if (*reader->next == '#')
			reader->next += strcspn(reader->next, "\r\n");
	} while (take_line_ending(reader));
	return *reader->next;
}

/*
 * Returns what is wrong, or NULL. uci lets a quote run over several lines, but no setting
 * does, and then the line at fault would not be known.
 */
static const char *take_word(struct reader *reader)
{
	char quote = 0;

	while (!strchr(quote ? "\r\n" : WORD_ENDS, *reader->next)) {
		char byte = *reader->next++;

		if (byte == '\\' && quote != '\'') {
			bool goes_on = take_line_ending(reader);

			if (!*reader->next)
				return "the file ends in a backslash";
			if (!goes_on)
				*reader->words++ = *reader->next++;
		} else if (byte == quote) {
			quote = 0;
		} else if (!quote && (byte == '\'' || byte == '"')) {
			quote = byte;
		} else {
			*reader->words++ = byte;
		}
	}
	*reader->words++ = '\0';
	return quote ? "a quote is not closed" : NULL;
}

static const char *take_end(struct reader *reader)
{
	bool semicolon = *reader->next == ';';
	bool bare = semicolon && !strchr(BLANKS "'\"", reader->next[-1]);
	const char *rest;

	reader->next += semicolon;
	rest = reader->next + strspn(reader->next, BLANKS);
	if (semicolon && !bare && *rest && strchr("\r\n", *rest))
		warn_at(reader->at, "uci and LuCI cannot read a line that ends in ';'");
	if (strchr("#\r\n", *rest))
		reader->next = rest + strcspn(rest, "\r\n");
	else if (bare)
		return "uci drops what follows this ';'; put quotes around the value";
	return NULL;
}

static const char *take_statement(struct reader *reader, struct uci_statement *statement)
{
	statement->kind = find_kind(reader->next);
	if (statement->kind == NR_UCI_KINDS)
		return "expected 'config', 'option', 'list' or a '#' comment";
	reader->next += strcspn(reader->next, WORD_ENDS);

	for (int i = 0;; i++) {
		const char *word = reader->words, *start, *problem;

		reader->next += strspn(reader->next, BLANKS);
		if (strchr(WORD_ENDS, *reader->next))
			return *statement->name ? take_end(reader) : "a name is missing";
		start = reader->next;
		problem = take_word(reader);
		if (problem)
			return problem;
		if (i > 1)
			return "too many words; write it as: option NAME 'THE VALUE'";
		*(i ? &statement->value : &statement->name) = word;
		statement->value_start = i ? start : reader->next;
		statement->value_end = reader->next;
	}
}

/* On a screen, a word processor's characters look like the right ones. */
static void report(const struct uci_statement *statement, const char *problem)
{
	__freed char *clean = NULL;
	size_t len = strcspn(statement->start, "#\r\n");

	clean = text_clean(statement->start, len);
	if (strlen(clean) != len)
		problem = "uci does not read curly quotes or special spaces";
	fail_at(statement->at, "%s", problem);
}

int uci_split(struct uci_file *file, const char *name, const char *text)
{
	struct reader reader = { skip_bom(text), { name, 1 } };
	size_t count = 0;
	int errors = 0;

	file->words = xcalloc(strlen(text) + 1, 1);
	reader.words = file->words;
	while (errors < MAX_ERRORS && find_statement(&reader)) {
		struct uci_statement statement = { 0, reader.at, "", "", reader.next };
		const char *problem = take_statement(&reader, &statement);

		if (problem) {
			report(&statement, problem);
			statement.value = "";
			reader.next += strcspn(reader.next, "\r\n");
			errors++;
		}
		statement.end = reader.next;
		file->all = make_room(file->all, count, sizeof(statement));
		file->all[count++] = statement;
	}
	file->end = count ? file->all + count : NULL;
	return errors ? EXIT_INPUT : EXIT_OK;
}

void uci_free(struct uci_file *file)
{
	free(file->all);
	free(file->words);
}

/* No key of soekris.conf is a keyword, so the first word tells the two apart. */
bool uci_recognise(const char *text)
{
	struct reader reader = { skip_bom(text) };

	return find_statement(&reader) && find_kind(reader.next) != NR_UCI_KINDS;
}

/* Whether it opens the section for all policies. */
bool uci_is_general(const struct uci_statement *statement)
{
	return statement->kind == UCI_CONFIG && !strcmp(statement->name, UCI_SECTION);
}
