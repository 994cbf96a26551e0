// SPDX-License-Identifier: GPL-2.0-only
/* Text files as any editor on any system saves them. */

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "file.h"
#include "text.h"

static void add_utf8(struct str *text, uint32_t code)
{
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	char bytes[4];

	for (int i = more; i; i--, code >>= 6)
		bytes[i] = 0x80 | (code & 0x3f);
	bytes[0] = more ? (0xff80 >> more) | code : code;
	str_add(text, bytes, more + 1);
}

/* @high is the place of the high byte in each pair. */
static void from_utf16(struct str *content, int high)
{
	const unsigned char *bytes = (const unsigned char *)content->data;
	struct str text = { 0 };
	uint32_t lead = 0;

	str_add(&text, "", 0);
	for (size_t i = 2; i + 1 < content->len; i += 2) {
		uint32_t unit = bytes[i + high] << 8 | bytes[i + !high];

		if ((unit & 0xfc00) == 0xd800)
			lead = unit;
		else if ((unit & 0xfc00) == 0xdc00)
			add_utf8(&text, 0x10000 + ((lead & 0x3ff) << 10 | (unit & 0x3ff)));
		else
			add_utf8(&text, unit);
	}
	str_free(content);
	*content = text;
}

int text_decode(const char *name, struct str *content)
{
	struct origin at = { name, 1 };

	if (!(content->len % 2) && starts_with(str_get(content), "\xff\xfe"))
		from_utf16(content, 1);
	else if (!(content->len % 2) && starts_with(str_get(content), "\xfe\xff"))
		from_utf16(content, 0);

	if (strlen(str_get(content)) == content->len)
		return EXIT_OK;
	for (const char *byte = content->data; *byte; byte++)
		at.line += *byte == '\n';
	return fail_at(at, "a NUL byte: this is not a text file (save it as UTF-8)");
}

/* A @path of "-" is standard input. */
int text_load(const char *path, bool may_be_missing, struct str *content)
{
	struct origin at = { path };
	int err = strcmp(path, "-") ? read_file(path, content, TEXT_LIMIT) :
				      read_stream(STDIN_FILENO, content, TEXT_LIMIT);

	if (err == -ENOENT && may_be_missing)
		return EXIT_OK;
	if (err == -EFBIG)
		return fail_at(at, "larger than 1 MiB, so not a configuration file");
	if (err)
		return fail_at(at, "%s", strerror(-err));
	return text_decode(path, content);
}

/* Replaces the contents of @clean. */
void text_clean(struct str *clean, const char *raw, size_t len)
{
	static const char *const swaps[][2] = {
		{ TEXT_BOM, "" },	  { "\xe2\x80\x8b", "" }, /* zero-width space */
		{ "\xc2\xa0", " " }, /* no-break space */
		{ "\xe2\x80\x89", " " }, /* thin space */
		{ "\xe2\x80\xaf", " " }, /* narrow no-break space */
		{ "\xe2\x80\x98", "'" },  { "\xe2\x80\x99", "'" },
		{ "\xe2\x80\x9c", "\"" }, { "\xe2\x80\x9d", "\"" },
	};

	clean->len = 0;
	str_add(clean, "", 0);
	for (const char *end = raw + len; raw < end;) {
		size_t i = *raw & 0x80 ? 0 : ARRAY_SIZE(swaps);

		while (i < ARRAY_SIZE(swaps) && !starts_with(raw, swaps[i][0]))
			i++;
		if (i < ARRAY_SIZE(swaps)) {
			str_add(clean, swaps[i][1], strlen(swaps[i][1]));
			raw += strlen(swaps[i][0]);
		} else {
			str_add(clean, raw++, 1);
		}
	}
}

bool lines_next(struct lines *lines)
{
	const char *end;

	if (!*lines->next)
		return false;
	lines->raw = lines->next;
	lines->raw_len = strcspn(lines->raw, "\r\n");
	end = lines->raw + lines->raw_len;
	lines->ending_len = starts_with(end, "\r\n") ? 2 : !!*end;
	lines->next = end + lines->ending_len;
	lines->at.line++;
	text_clean(&lines->clean, lines->raw, lines->raw_len);
	return true;
}

void lines_end(struct lines *lines)
{
	str_free(&lines->clean);
}
