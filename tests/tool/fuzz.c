// SPDX-License-Identifier: GPL-2.0-only
/* libFuzzer's entry: every input goes to every parser, and what they promise is checked. */

#include <stdlib.h>
#include <string.h>

#include "cmd/import/import.h"
#include "config/uci.h"
#include "fuzz.h"
#include "system/rivals.h"
#include "txn/journal.h"
#include "util/text.h"

static void require(bool holds)
{
	if (!holds)
		abort();
}

/* What parses is printed so that it parses to the same. */
static void fuzz_frequency(const char *text)
{
	__freed char *why = NULL;
	__freed char *again = NULL;
	unsigned int khz, back;

	if (freq_parse(text, &khz, &why)) {
		again = xasprintf("%sMHz", MHZ(khz));
		require(freq_parse(again, &back, &why) && back == khz);
	}
}

/* A saved file means what the old one and the flags did, and saving again changes nothing. */
static void fuzz_config(const char *text, bool uci)
{
	__cleanup(config_free) struct config before = { 0 }, after = { 0 };
	__freed char *once = NULL;
	__freed char *twice = NULL;
	typeof(config_parse) *parse = uci ? uci_parse : config_parse;
	struct setting settings[] = { { KEY_MAX_FREQ, ALL_POLICIES, 437500 },
				      { KEY_SKIP_FREQS, ALL_POLICIES } };
	struct config flags = { settings, ARRAY_SIZE(settings), { 2, { 48000, 200000 } } };

	if (!parse(&before, "fuzz", text)) {
		config_check(&before);
		config_override(&before, &flags);
		once = uci ? uci_edit("fuzz", text, &flags) : config_edit(text, &flags);
		twice = uci ? uci_edit("fuzz", once, &flags) : config_edit(once, &flags);
		require(!strcmp(once, twice));
		require(!parse(&after, "fuzz", once) && !after.off && after.count == before.count);
		require(!memcmp(&after.skips, &flags.skips, sizeof(flags.skips)));
		for (size_t i = 0; i < before.count; i++) {
			const struct setting *old = &before.settings[i];

			require(config_find(&after, old->key, old->policy)->value == old->value);
		}
	}
}

/* Whatever is imported is something that "enable" will read. */
static void fuzz_import(const char *text)
{
	__cleanup(config_free) struct config config = { 0 };
	bool off;

	if (!import_text(&config, &off, "fuzz", text)) {
		for (size_t i = 0; i < config.count; i++) {
			const struct setting *setting = &config.settings[i];
			unsigned int value = setting->value;

			if (setting->key < NR_TUNABLES)
				require(value <= 1 && setting->policy == ALL_POLICIES);
			else
				require(!value ||
					(value >= FREQ_LEAST_KHZ && value <= FREQ_MOST_KHZ));
			require(setting->policy >= ALL_POLICIES &&
				setting->policy < POLICY_ID_LIMIT);
		}
	}
}

/* A line that names neither the file nor a program for it does not write it. */
static void fuzz_rival(const char *text)
{
	struct policy policy = { .lowest = 600000, .highest = 1400000 };
	struct contest contest = { .policies = &(struct policies){ &policy, &policy + 1, 1 },
				   .khz = (unsigned int[]){ 1000000 } };
	struct brief name;

	for (contest.knob = 0; contest.knob < NR_KNOBS; contest.knob++) {
		require(!line_writes(&contest, text) || strstr(text, knob_file(contest.knob)) ||
			strstr(text, "-set"));
		line_sets(&contest, text, "", &name);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	__cleanup(journal_free) struct journal journal = { 0 };
	__freed char *text = memcpy(xcalloc(size + 1, 1), data, size);

	if (!text_check("fuzz", text, size)) {
		struct freqs freqs = freqs_from_sysfs(text);

		freqs_format(&freqs);
		fuzz_frequency(text);
		fuzz_config(text, false);
		fuzz_config(text, true);
		fuzz_import(text);
		fuzz_rival(text);
		journal_parse(&journal, text);
	}
	return 0;
}
