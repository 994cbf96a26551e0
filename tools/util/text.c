// SPDX-License-Identifier: GPL-2.0-only
/* Text files as editors save them. */

#include <errno.h>
#include <unistd.h>

#include "util/file.h"
#include "util/text.h"

int text_check(const char *name, const char *text, size_t len)
{
	struct origin at = { name, 1 };

	if (strlen(text) == len)
		return EXIT_OK;
	for (; *text; text++)
		at.line += *text == '\n';
	return fail_at(at, "a NUL byte: this is not a text file (save it as UTF-8)");
}

/* A @path of "-" is standard input. */
char *text_load(const char *path, bool may_be_missing)
{
	struct origin at = { path };
	int len;
	char *text = strcmp(path, "-") ? read_file(path, TEXT_LIMIT, &len) :
					 read_stream(STDIN_FILENO, TEXT_LIMIT, &len);

	if (len >= 0 ? !text_check(path, text, len) : len == -ENOENT && may_be_missing)
		return text;
	if (len == -EFBIG)
		fail_at(at, "larger than 1 MiB, so not a configuration file");
	else if (len < 0)
		fail_at(at, "%s", strerror(-len));
	free(text);
	return NULL;
}

const char *skip_bom(const char *text)
{
	return starts_with(text, TEXT_BOM) ? text + strlen(TEXT_BOM) : text;
}

/* Returns a copy with typographic spaces and quotes made plain. It is never longer than @raw. */
char *text_clean(const char *raw, size_t len)
{
	static const char *const swaps[][2] = {
		{ TEXT_BOM, "" },	  { "\xe2\x80\x8b", "" }, /* zero-width space */
		{ "\xc2\xa0", " " }, /* no-break space */
		{ "\xe2\x80\x89", " " }, /* thin space */
		{ "\xe2\x80\xaf", " " }, /* narrow no-break space */
		{ "\xe2\x80\x98", "'" },  { "\xe2\x80\x99", "'" },
		{ "\xe2\x80\x9c", "\"" }, { "\xe2\x80\x9d", "\"" },
	};
	char *clean = xcalloc(len + 1, 1), *to = clean;

	for (const char *end = raw + len; raw < end;) {
		size_t i = *raw & 0x80 ? 0 : ARRAY_SIZE(swaps);

		while (i < ARRAY_SIZE(swaps) && !starts_with(raw, swaps[i][0]))
			i++;
		if (i < ARRAY_SIZE(swaps)) {
			*to = *swaps[i][1];
			to += !!*to;
			raw += strlen(swaps[i][0]);
		} else {
			*to++ = *raw++;
		}
	}
	return clean;
}

bool lines_next(struct lines *lines)
{
	const char *end;

	free(lines->clean);
	lines->clean = NULL;
	if (!*lines->next)
		return false;
	lines->raw = lines->next;
	lines->raw_len = strcspn(lines->raw, "\r\n");
	end = lines->raw + lines->raw_len;
	lines->ending_len = starts_with(end, "\r\n") ? 2 : !!*end;
	lines->next = end + lines->ending_len;
	lines->at.line++;
	lines->clean = text_clean(lines->raw, lines->raw_len);
	return true;
}
