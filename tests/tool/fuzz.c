// SPDX-License-Identifier: GPL-2.0-only
/* libFuzzer's entry: every input goes to every parser, and what they promise is checked. */

#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "import.h"
#include "journal.h"
#include "rivals.h"
#include "text.h"

static void require(bool holds)
{
	if (!holds)
		abort();
}

/* What parses is printed so that it parses to the same. */
static void fuzz_frequency(const char *text)
{
	struct str why = { 0 }, again = { 0 };
	unsigned int khz, back;

	if (freq_parse(text, &khz, &why)) {
		str_printf(&again, "%sMHz", MHZ(khz));
		require(freq_parse(again.data, &back, &why) && back == khz);
	}
	str_free(&why);
	str_free(&again);
}

/* A saved file means what the old one and the flags did, and saving again changes nothing. */
static void fuzz_config(const char *text)
{
	struct setting settings[] = { { KEY_MAX_FREQ, ALL_POLICIES, 437500 },
				      { KEY_SKIP_FREQS, ALL_POLICIES } };
	struct config flags = { settings, ARRAY_SIZE(settings), { 2, { 48000, 200000 } } };
	struct config before = { 0 }, after = { 0 };
	struct str once = { 0 }, twice = { 0 };

	if (!config_parse(&before, "fuzz", text)) {
		config_check(&before);
		config_override(&before, &flags);
		config_edit(text, &flags, &once);
		config_edit(once.data, &flags, &twice);
		require(!strcmp(once.data, twice.data));
		require(!config_parse(&after, "fuzz", once.data) && after.count == before.count);
		require(!memcmp(&after.skips, &flags.skips, sizeof(flags.skips)));
		for (size_t i = 0; i < before.count; i++) {
			const struct setting *old = &before.settings[i];

			require(config_find(&after, old->key, old->policy)->value == old->value);
		}
	}
	config_free(&before);
	config_free(&after);
	str_free(&once);
	str_free(&twice);
}

/* Whatever is imported is something that "enable" will read. */
static void fuzz_import(const char *text)
{
	struct import import;

	if (!import_text(&import, "fuzz", text)) {
		for (size_t i = 0; i < import.limits.count; i++) {
			const struct setting *limit = &import.limits.settings[i];

			require(limit->value >= FREQ_LEAST_KHZ && limit->value <= FREQ_MOST_KHZ);
			require(limit->policy >= ALL_POLICIES && limit->policy < POLICY_ID_LIMIT);
		}
	}
	import_free(&import);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct journal journal = { 0 };
	struct freqs freqs = { 0 };
	struct str text = { 0 };

	str_add(&text, (const char *)data, size);
	if (!text_decode("fuzz", &text)) {
		fuzz_frequency(text.data);
		fuzz_config(text.data);
		fuzz_import(text.data);
		text_sets_governor(text.data);
		freqs_from_sysfs(&freqs, text.data);
		freqs_format(&freqs);
		journal_parse(&journal, text.data);
		journal_free(&journal);
	}
	str_free(&text);
	return 0;
}
