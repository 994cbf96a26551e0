// SPDX-License-Identifier: GPL-2.0-only
/* Writing UCI. "enable --save" puts the flags and the switch in, and disturbs nothing else. */

#include "config/uci.h"
#include "util/text.h"

struct editor {
	const struct config *flags;
	FILE *out;
	const char *copied; /* the text before this has been dealt with */
	const char *ending;
	struct freqs skips; /* the entries to write, where "none" is one of 0 */
	/* What the file says already. */
	bool has_switch, has_key[NR_KEYS];
	struct freqs has_skips;
};

static void copy_up_to(struct editor *editor, const char *end)
{
	fwrite(editor->copied, 1, end - editor->copied, editor->out);
	editor->copied = end;
}

static bool ends_line(const struct uci_statement *statement)
{
	return strchr("\r\n", *statement->end);
}

static void replace_value(struct editor *editor, const struct uci_statement *option,
			  const char *value)
{
	copy_up_to(editor, option->value_start);
	fprintf(editor->out, "%s'%s'", option->value_start == option->value_end ? " " : "", value);
	editor->copied = option->value_end;
}

static void comment_out(struct editor *editor, const struct uci_statement *option)
{
	copy_up_to(editor, option->start);
	fprintf(editor->out, "#");
	while (editor->copied < option->end) {
		const char *byte = editor->copied;

		copy_up_to(editor, byte + 1);
		if (*byte == '\n' || (*byte == '\r' && byte[1] != '\n'))
			fprintf(editor->out, "#");
	}
	if (!ends_line(option))
		fprintf(editor->out, "%s", editor->ending);
}

/* Takes out a line that has nothing else, with the ending of the line before. */
static bool remove_line(struct editor *editor, const struct uci_statement *option)
{
	const char *start = option->start;

	while (strchr(" \t", start[-1]))
		start--;
	if (!strchr("\r\n", start[-1]) || option->value_end != option->end)
		return false;
	start -= starts_with(start - 2, "\r\n") ? 2 : 1;
	copy_up_to(editor, start);
	editor->copied = option->end;
	return true;
}

/* An entry that is still wanted stays, with its comment. */
static bool keep_skip(struct editor *editor, const struct uci_statement *option)
{
	__freed char *why = NULL;
	unsigned int khz;
	bool keep = freq_parse(option->value, &khz, &why) && freqs_has(&editor->skips, khz) &&
		    (option->kind == UCI_LIST || !editor->has_skips.count);

	if (keep)
		freqs_add(&editor->has_skips, khz);
	return keep;
}

static void edit_option(struct editor *editor, const struct uci_statement *option, bool general,
			bool last_general)
{
	const struct setting *flag = NULL;
	struct setting setting;

	if (config_lookup(option->name, &setting))
		flag = config_find(editor->flags, setting.key, ALL_POLICIES);

	if (!strcmp(option->name, UCI_SWITCH)) {
		replace_value(editor, option, "1");
		editor->has_switch = true;
	} else if (flag && flag->key == KEY_SKIP_FREQS) {
		if (!(last_general && keep_skip(editor, option)) && !remove_line(editor, option))
			comment_out(editor, option);
	} else if (flag && general && !editor->has_key[flag->key]) {
		replace_value(editor, option, config_spell(editor->flags, flag).text);
		editor->has_key[flag->key] = true;
	} else if (flag) {
		/* It would overrule the flag. */
		comment_out(editor, option);
	}
}

static void add_line(struct editor *editor, const char *keyword, const char *name,
		     const char *value)
{
	fprintf(editor->out, "%s\t%s %s '%s'", editor->ending, keyword, name, value);
}

static void add_missing(struct editor *editor)
{
	const struct config *flags = editor->flags;
	const struct freqs *skips = &editor->skips;

	if (!editor->has_switch)
		add_line(editor, "option", UCI_SWITCH, "1");
	for (size_t n = 0; n < flags->count; n++) {
		const struct setting *flag = &flags->settings[n];
		const char *name = key_names[flag->key];

		if (flag->key != KEY_SKIP_FREQS && !editor->has_key[flag->key])
			add_line(editor, "option", name, config_spell(flags, flag).text);
		for (unsigned int i = 0; flag->key == KEY_SKIP_FREQS && i < skips->count; i++)
			if (!freqs_has(&editor->has_skips, skips->khz[i]))
				add_line(editor, "list", name, freq_spell(skips->khz[i]).text);
	}
}

/* What is missing goes at the end of the last general section, and before any ';' there. */
static void end_section(struct editor *editor, const struct uci_statement *last)
{
	bool commented_out = editor->copied == last->end;
	long len;

	copy_up_to(editor, ends_line(last) || commented_out ? last->end : last->value_end);
	len = ftell(editor->out);
	add_missing(editor);
	if (ftell(editor->out) > len && !ends_line(last) && commented_out)
		fputs(editor->ending, editor->out);
}

static void edit_file(struct editor *editor, const struct uci_file *file)
{
	const struct uci_statement *next, *section = NULL, *general = NULL;

	for (next = file->all; next != file->end; next++)
		if (uci_is_general(next))
			general = next;
	for (next = file->all; next != file->end; next++) {
		if (next->kind == UCI_CONFIG)
			section = next;
		else if (section && next->kind != UCI_PACKAGE)
			edit_option(editor, next, uci_is_general(section), section == general);
		if (general && section == general &&
		    (next + 1 == file->end || next[1].kind == UCI_CONFIG))
			end_section(editor, next);
	}
	copy_up_to(editor, editor->copied + strlen(editor->copied));
	if (ftell(editor->out) && !strchr("\r\n", editor->copied[-1]))
		fputs(editor->ending, editor->out);
	if (!general) {
		fputs("config " UCI_SECTION " 'main'", editor->out);
		add_missing(editor);
		fputs(editor->ending, editor->out);
	}
}

/* Returns NULL once it has reported an error. A byte order mark goes, as uci cannot read it. */
char *uci_edit(const char *name, const char *text, const struct config *flags)
{
	const char *ending = text + strcspn(text, "\r\n");
	struct editor editor = {
		.flags = flags,
		.skips = flags->skips,
		.copied = skip_bom(text),
		.ending = *ending != '\r' ? "\n" : (ending[1] == '\n' ? "\r\n" : "\r"),
	};
	__cleanup(uci_free) struct uci_file file = { 0 };

	if (uci_split(&file, name, text))
		return NULL;
	if (!editor.skips.count)
		freqs_add(&editor.skips, 0);
	editor.out = text_open();
	edit_file(&editor, &file);
	return text_close(editor.out);
}

/* To standard error: shell commands, one a line, that put these settings into the UCI file. */
void uci_print_commands(const struct config *config, const char *indent)
{
	for (size_t i = 0; i < config->count; i++) {
		const struct setting *setting = &config->settings[i];
		struct brief section = { "@" UCI_SECTION "[-1]" };

		if (setting->policy != ALL_POLICIES) {
			section = brief_format("policy%d", setting->policy);
			fprintf(stderr, "%suci set soekris.%s=policy\n", indent, section.text);
		}
		fprintf(stderr, "%suci set 'soekris.%s.%s=%s'\n", indent, section.text,
			key_names[setting->key], config_spell(config, setting).text);
	}
	fprintf(stderr, "%suci commit soekris\n", indent);
}
