// SPDX-License-Identifier: GPL-2.0-only
/* "enable --save": put the flags into the text of soekris.conf, and disturb nothing else. */

#include "config/config.h"
#include "util/text.h"

static void add_value(FILE *out, const struct config *flags, const struct setting *flag)
{
	const char *quote = flag->key == KEY_SKIP_FREQS && flags->skips.count > 1 ? "\"" : "";

	fprintf(out, "%s%s%s", quote, config_spell(flags, flag).text, quote);
}

/* The line has parsed, so its first '=' ends the key, and any '#' starts a comment. */
static void replace_value(FILE *out, const struct lines *lines, const struct config *flags,
			  const struct setting *flag)
{
	const char *raw = lines->raw;
	size_t start = strcspn(raw, "=") + 1, end = strcspn(raw, "#\r\n");

	while (end > start && strchr(" \t", raw[end - 1]))
		end--;
	while (start < end && strchr(" \t", raw[start]))
		start++;
	fwrite(raw, 1, start, out);
	add_value(out, flags, flag);
	fwrite(raw + end, 1, lines->raw_len - end, out);
}

/* @text must have passed config_parse().  */
char *config_edit(const char *text, const struct config *flags)
{
	struct lines lines = { .next = skip_bom(text) };
	bool written[NR_KEYS] = { false };
	char ending[3] = "\n";
	FILE *out = text_open();

	if (!*text)
		fprintf(out, "# Settings for the soekris governor; see soekrisctl(8).\n");
	fwrite(text, 1, lines.next - text, out);

	while (lines_next(&lines)) {
		const struct setting *flag = NULL;
		char *name, *value;
		struct setting setting;

		config_split(lines.clean, &name, &value);
		if (name && config_lookup(name, &setting))
			flag = config_find(flags, setting.key, ALL_POLICIES);

		if (flag && setting.policy == ALL_POLICIES && !written[flag->key]) {
			replace_value(out, &lines, flags, flag);
			written[flag->key] = true;
		} else {
			/* A line that would overrule the flag becomes a comment. */
			fprintf(out, "%s%.*s", flag ? "#" : "", (int)lines.raw_len, lines.raw);
		}
		if (lines.ending_len)
			copy_string(ending, lines.ending_len + 1, lines.raw + lines.raw_len);
		fprintf(out, "%s", ending);
	}

	for (size_t i = 0; i < flags->count; i++) {
		if (written[flags->settings[i].key])
			continue;
		fprintf(out, "%s=", key_names[flags->settings[i].key]);
		add_value(out, flags, &flags->settings[i]);
		fprintf(out, "%s", ending);
	}
	return text_close(out);
}
