// SPDX-License-Identifier: GPL-2.0-only
/* What the sections and options of /etc/config/soekris mean. */

#include <ctype.h>

#include "config/uci.h"
#include "util/text.h"

struct parser {
	struct config *config;
	const struct uci_statement *section;
	int policy; /* that the section is named after */
	/* Where config->skips began, and whether a value there was "none". */
	const struct uci_statement *skips_section;
	bool skips_none;
};

static bool is_name(const char *text)
{
	while (isalnum((unsigned char)*text) || *text == '_')
		text++;
	return !*text;
}

/* A second section of the same name adds to the first. */
static bool same_section(const struct uci_statement *one, const struct uci_statement *other)
{
	return one == other || (one && *one->value && !strcmp(one->value, other->value));
}

static int unknown_option(const struct uci_statement *option)
{
	const char *names[NR_KEYS + 1] = { [NR_KEYS] = UCI_SWITCH }, *near;

	memcpy(names, key_names, sizeof(key_names));
	near = near_name(option->name, names, ARRAY_SIZE(names));
	if (near)
		return fail_at(option->at, "unknown option '%.40s'; did you mean '%s'?",
			       option->name, near);
	return fail_at(option->at, "unknown option '%.40s'; soekrisctl(8) lists the keys",
		       option->name);
}

/* Returns ALL_POLICIES if the section's name is not a policy's. */
static int named_policy(const struct uci_statement *section)
{
	__freed char *key = xasprintf("%s.%s", section->value, key_names[KEY_MIN_FREQ]);
	struct setting setting;

	return config_lookup(key, &setting) ? setting.policy : ALL_POLICIES;
}

static int set_skips(struct parser *parser, const struct uci_statement *option,
		     struct setting *setting, const char *value)
{
	struct config *config = parser->config;
	struct freqs earlier = config->skips;
	bool adds = option->kind == UCI_LIST &&
		    same_section(parser->skips_section, parser->section);
	int code;

	if (!adds)
		config_warn_replaced(config, setting, option->name);
	code = config_set(config, setting, value);
	parser->skips_none &= adds;
	parser->skips_none |= *value && !config->skips.count && !code;
	parser->skips_section = parser->section;
	if (code || !adds)
		return code;

	freqs_merge(&config->skips, &earlier);
	if (parser->skips_none && config->skips.count)
		return fail_at(option->at, "skip_freqs: 'none' cannot be one of several values");
	if (config->skips.count > MAX_SKIPS)
		return fail_at(option->at, "skip_freqs: more than %d frequencies", MAX_SKIPS);
	return EXIT_OK;
}

static int set_switch(struct config *config, const struct uci_statement *option, const char *value)
{
	__freed char *why = NULL;
	unsigned int on;

	if (!config_parse_switch(value, &on, &why))
		return fail_at(option->at, UCI_SWITCH ": %s", why);
	config->off = !on;
	return EXIT_OK;
}

static int set_option(struct parser *parser, const struct uci_statement *option, const char *value)
{
	bool is_switch = !strcmp(option->name, UCI_SWITCH);
	struct setting setting = { .at = option->at };

	if (!is_switch && (!is_name(option->name) || !config_lookup(option->name, &setting)))
		return unknown_option(option);
	setting.policy = uci_is_general(parser->section) ? ALL_POLICIES : parser->policy;
	/* Any other type of section will do, if its name is a policy's. */
	if (!uci_is_general(parser->section) && setting.policy == ALL_POLICIES)
		return fail_at(parser->section->at, "expected \"config " UCI_SECTION "\", or %s",
			       "a policy with its number, as in \"config policy 'policy0'\"");
	if (setting.policy != ALL_POLICIES && (is_switch || setting.key < NR_TUNABLES))
		return fail_at(option->at, "%s holds for all policies, so it belongs under %s",
			       option->name, "\"config " UCI_SECTION "\"");

	/* To UCI, an empty option is one that is not there. */
	if (!is_switch && setting.key == KEY_SKIP_FREQS) {
		if (*value || option->kind == UCI_LIST)
			return set_skips(parser, option, &setting, value);
		warn_at(option->at, "an empty skip_freqs sets nothing; 'none' skips nothing");
	}
	if (!*value)
		return EXIT_OK;
	if (is_switch)
		return set_switch(parser->config, option, value);
	if (option->kind == UCI_LIST && config_find(parser->config, setting.key, setting.policy))
		return fail_at(option->at, "%s takes one value, not a list", option->name);
	config_warn_replaced(parser->config, &setting, option->name);
	return config_set(parser->config, &setting, value);
}

static int parse_statement(struct parser *parser, const struct uci_statement *statement)
{
	__freed char *value = text_clean(statement->value, strlen(statement->value));

	if (statement->kind == UCI_PACKAGE)
		return EXIT_OK;
	if (statement->kind == UCI_CONFIG) {
		parser->section = statement;
		parser->policy = named_policy(statement);
		if (!is_name(statement->value))
			return fail_at(statement->at, "a name has only letters, digits and '_'");
		if (uci_is_general(statement) && parser->policy != ALL_POLICIES)
			warn_at(statement->at, "this holds for every policy; did you mean \"%s\"?",
				"config policy");
		return EXIT_OK;
	}
	if (!parser->section)
		return fail_at(statement->at, "\"config " UCI_SECTION "\" has to come first");

	/* Inside UCI's quotes, a value is written as in soekris.conf. */
	if (!config_unquote(value))
		return fail_at(statement->at, "a quote is not closed");
	return set_option(parser, statement, trim(value));
}

/* To uci a CR is a blank, so it takes such a statement for more of the line before. */
static bool follows_bare_cr(const char *text, const char *start)
{
	bool cr = false;

	for (; start > text && start[-1] != '\n'; start--) {
		if (!isspace((unsigned char)start[-1]))
			return cr;
		cr |= start[-1] == '\r';
	}
	return false;
}

/* The service reads these files whole, but saving from the page would lose their settings. */
static void warn_unreadable(const struct uci_file *file, const char *name, const char *text)
{
	const struct uci_statement *next = file->all;
	struct origin first = { name, 1 };

	if (starts_with(text, TEXT_BOM))
		warn_at(first, "uci and LuCI cannot read a file with a byte order mark");
	while (next != file->end && !follows_bare_cr(text, next->start))
		next++;
	if (next != file->end)
		warn_at(next->at, "uci and LuCI cannot read this line; save with Unix line ends");
}

/* The last switch decides. If that is a line at fault, nobody knows what it was to say. */
static bool is_switched_off(const struct uci_file *file)
{
	bool general = false, off = false;

	for (const struct uci_statement *next = file->all; next != file->end; next++) {
		__freed char *why = NULL;
		unsigned int on;

		if (next->kind == UCI_CONFIG)
			general = uci_is_general(next);
		else if (general && !strcmp(next->name, UCI_SWITCH))
			off = config_parse_switch(next->value, &on, &why) && !on;
	}
	return off;
}

int uci_parse(struct config *config, const char *name, const char *text)
{
	__cleanup(uci_free) struct uci_file file = { 0 };
	struct parser parser = { config };
	int errors = uci_split(&file, name, text) ? MAX_ERRORS : 0;

	warn_unreadable(&file, name, text);
	config->off = true;
	config->switched_off = is_switched_off(&file);
	for (const struct uci_statement *next = file.all; next != file.end; next++)
		if (errors < MAX_ERRORS)
			errors += parse_statement(&parser, next) != EXIT_OK;
	return errors ? EXIT_INPUT : EXIT_OK;
}
