// SPDX-License-Identifier: GPL-2.0-only
/* "enable --save": put the flags into the text of soekris.conf, and disturb nothing else. */

#include <string.h>

#include "config.h"
#include "text.h"

static void add_value(struct str *out, const struct config *flags, const struct setting *flag)
{
	if (flag->key == KEY_SKIP_FREQS && flags->skips.count) {
		const char *quote = flags->skips.count > 1 ? "\"" : "";

		for (unsigned int i = 0; i < flags->skips.count; i++)
			str_printf(out, "%s%sMHz", i ? " " : quote, MHZ(flags->skips.khz[i]));
		str_printf(out, "%s", quote);
	} else if (flag->value) {
		str_printf(out, "%sMHz", MHZ(flag->value));
	} else {
		str_printf(out, "none");
	}
}

/* The line has parsed, so its first '=' ends the key, and any '#' starts a comment. */
static void replace_value(struct str *out, const struct lines *lines, const struct config *flags,
			  const struct setting *flag)
{
	const char *raw = lines->raw;
	size_t start = strcspn(raw, "=") + 1, end = strcspn(raw, "#\r\n");

	while (end > start && strchr(" \t", raw[end - 1]))
		end--;
	while (start < end && strchr(" \t", raw[start]))
		start++;
	str_add(out, raw, start);
	add_value(out, flags, flag);
	str_add(out, raw + end, lines->raw_len - end);
}

/* @text must have passed config_parse(). */
void config_edit(const char *text, const struct config *flags, struct str *edited)
{
	struct lines lines = { .next = text };
	bool written[NR_KEYS] = { false };
	char ending[3] = "\n";

	if (!*text)
		str_printf(edited, "# Settings for the soekris governor; see soekrisctl(8).\n");
	if (starts_with(text, TEXT_BOM)) {
		str_printf(edited, TEXT_BOM);
		lines.next += strlen(TEXT_BOM);
	}

	while (lines_next(&lines)) {
		const struct setting *flag = NULL;
		struct config_line line;
		struct setting setting;

		config_split(lines.clean.data, &line);
		if (line.name && config_lookup(line.name, &setting))
			flag = config_find(flags, setting.key, ALL_POLICIES);

		if (flag && setting.policy == ALL_POLICIES && !written[flag->key]) {
			replace_value(edited, &lines, flags, flag);
			written[flag->key] = true;
		} else {
			/* A line that would overrule the flag becomes a comment. */
			str_add(edited, "#", !!flag);
			str_add(edited, lines.raw, lines.raw_len);
		}
		if (lines.ending_len)
			copy_string(ending, lines.ending_len + 1, lines.raw + lines.raw_len);
		str_printf(edited, "%s", ending);
	}
	lines_end(&lines);

	for (size_t i = 0; i < flags->count; i++) {
		if (written[flags->settings[i].key])
			continue;
		str_printf(edited, "%s=", key_names[flags->settings[i].key]);
		add_value(edited, flags, &flags->settings[i]);
		str_printf(edited, "%s", ending);
	}
}
