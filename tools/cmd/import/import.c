// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl import */

#include "cmd/command.h"
#include "cmd/import/import.h"
#include "config/uci.h"
#include "util/text.h"

static void print_settings(const struct config *config, const char *prefix)
{
	struct page skips = freqs_to_sysfs(&config->skips);

	for (size_t i = 0; i < config->count; i++) {
		const struct setting *setting = &config->settings[i];

		print_part(PLAIN, "%s", prefix);
		if (setting->policy != ALL_POLICIES)
			print_part(PLAIN, "policy%d.", setting->policy);
		if (setting->key == KEY_SKIP_FREQS)
			print_line("%s=%s", key_names[setting->key],
				   *skips.text ? skips.text : "none");
		else
			print_line("%s=%u", key_names[setting->key], setting->value);
	}
}

static int cmd_import(char **operands)
{
	__cleanup(config_free) struct config config = { 0 }, unsure = { 0 };
	__freed char *text = *operands ? text_load(*operands, false) : NULL;
	const char *file = *operands;
	bool off = false;
	int code;

	if (file && !text)
		return EXIT_INPUT;
	code = file ? import_text(&config, &off, file, text) : import_running(&config, &unsure);
	if (code)
		return code;

	print_line("# Made by 'soekrisctl import' from %s", file ?: "the running setup");
	if (unsure.count) {
		print_line("# These may be another driver's. Uncomment those that you have set.");
		print_settings(&unsure, "#");
	} else if (!config.count) {
		print_line("# No limit was carried over, and soekris needs no other setting.");
	} else if (off) {
		print_line("# That file was switched off, so its limits are too.");
		note_at((struct origin){ file },
			"ENABLE is off, so the limits are commented out; %s",
			"Armbian has applied them regardless since April 2024");
	}
	print_settings(&config, off ? "#" : "");
	if (!off && config.count && is_openwrt()) {
		note_user("to put that into " UCI_PATH ":");
		uci_print_commands(&config, "");
	}
	return EXIT_OK;
}

const struct command import_command = {
	.name = "import",
	.run = cmd_import,
	.max_operands = 1,
	.synopsis = " [FILE]",
	.summary = "print a soekris.conf that keeps the present limits",
	.about = "With no FILE, reads the running setup from sysfs, whichever tool made it.\n"
		 "As root it may load the module for a moment, to tell which limits are yours.\n"
		 "A FILE may be cpufrequtils' or cpupower's, OpenWrt's /etc/config/cpufreq, or a\n"
		 "boot script; - is standard input. It is never run, and only what is certain is\n"
		 "taken from it. The rest is reported by line number.\n",
	.examples = "  soekrisctl import >soekris.conf\n",
};
