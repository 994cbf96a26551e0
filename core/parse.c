// SPDX-License-Identifier: GPL-2.0-only
/* Tunables to and from text. Every refusal is -EINVAL, an overflow too. */

#include <linux/kernel.h>
#include <linux/string.h>

#include "parse.h"

#define SEPARATORS " ,\t\r\n"

int soekris_parse_number(const char *text, const struct soekris_range *range, u32 *value)
{
	u32 number;

	if (kstrtou32(text, 10, &number))
		return -EINVAL;
	if ((number < range->min || number > range->max) && (number || !range->or_zero))
		return -EINVAL;

	WRITE_ONCE(*value, number);
	return 0;
}

/* On failure @skips holds rubbish. */
int soekris_parse_skips(const char *text, struct soekris_skips *skips)
{
	/* Anything lower is MHz, typed for kHz. */
	static const struct soekris_range khz = { .min = 10000, .max = U32_MAX };
	char word[sizeof("+4294967295")];
	size_t len;

	for (skips->count = 0;; skips->count++, text += len) {
		text += strspn(text, SEPARATORS);
		len = strcspn(text, SEPARATORS);
		if (!len)
			break;
		if (len >= sizeof(word) || skips->count == SOEKRIS_MAX_SKIPS)
			return -EINVAL;

		memcpy(word, text, len);
		word[len] = '\0';
		if (soekris_parse_number(word, &khz, &skips->khz[skips->count]))
			return -EINVAL;
	}

	skips->count = soekris_sort_unique(skips->khz, skips->count);
	return 0;
}

/* Print a line of as many whole entries as fit, and return its length. */
int soekris_format_list(char *buf, size_t size, const u32 *list, unsigned int count)
{
	unsigned int i;
	int len = 0;

	for (i = 0; i < count && len + sizeof(" 4294967295\n") <= size; i++)
		len += scnprintf(buf + len, size - len, "%s%u", i ? " " : "", list[i]);
	return len + scnprintf(buf + len, size - len, "\n");
}
