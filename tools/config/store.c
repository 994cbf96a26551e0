// SPDX-License-Identifier: GPL-2.0-only
/* Which file has the settings, in which format, and saving to it. */

#include <unistd.h>

#include "config/uci.h"
#include "util/file.h"
#include "util/text.h"

/* OpenWrt's service script, and where it keeps its last failure. */
#define SERVICE "/etc/init.d/soekris"
#define SERVICE_ERROR "/tmp/run/soekris.error"

bool is_openwrt(void)
{
	return exists("/etc/openwrt_release");
}

const char *config_default_path(void)
{
	return is_openwrt() ? UCI_PATH : CONFIG_PATH;
}

/* By whatever name. */
static bool is_the_services(const char *path)
{
	struct stat one, other;

	return !strcmp(path, UCI_PATH) ||
	       (!stat(path, &one) && !stat(UCI_PATH, &other) && one.st_dev == other.st_dev &&
		one.st_ino == other.st_ino);
}

static bool is_uci(const char *path, const char *text)
{
	return is_the_services(path) || uci_recognise(text);
}

static bool has_setting(const struct config *config, const struct config *from,
			const struct setting *setting)
{
	const struct setting *found = config_find(config, setting->key, setting->policy);

	return found && found->value == setting->value &&
	       (setting->key != KEY_SKIP_FREQS || freqs_equal(&config->skips, &from->skips));
}

/* The file stays as it is: which of two values is meant, only its owner knows. */
static void mention_unread_file(const struct config *config)
{
	__cleanup(config_free) struct config unread = { 0 };
	__freed char *text = NULL;
	size_t missing = 0;

	warn_user("on OpenWrt " UCI_PATH " counts, and " CONFIG_PATH " does not");
	text = text_load(CONFIG_PATH, true);
	config_parse(&unread, CONFIG_PATH, text ?: "");
	for (size_t i = 0; i < unread.count; i++)
		if (!has_setting(config, &unread, &unread.settings[i]))
			unread.settings[missing++] = unread.settings[i];
	unread.count = missing;
	if (missing) {
		note_user("to carry its settings over, run:");
		uci_print_commands(&unread, "    ");
	}
	note_user("removing " CONFIG_PATH " ends this warning");
}

/* @path must last as long as @config. */
int config_load(struct config *config, const char *path, bool may_be_missing)
{
	__freed char *text = text_load(path, may_be_missing);

	if (!text || (is_uci(path, text) ? uci_parse : config_parse)(config, path, text))
		return EXIT_INPUT;
	if (is_openwrt() && is_the_services(path) && exists(CONFIG_PATH))
		mention_unread_file(config);
	return EXIT_OK;
}

/* Reads the file again, as another run may have saved while this one waited for its turn. */
int config_save(const char *path, const struct config *flags)
{
	__freed char *text = text_load(path, true), *edited = NULL;
	int err;

	if (!text)
		return EXIT_INPUT;
	edited = is_uci(path, text) ? uci_edit(path, text, flags) : config_edit(text, flags);
	if (!edited)
		return EXIT_INPUT;
	err = strcmp(edited, text) ? replace_file(path, edited) : 0;
	if (err)
		return cannot_write(path, -err);

	if (is_openwrt() && !is_the_services(path))
		warn_user("the service reads " UCI_PATH ", and not %s", path);
	return EXIT_OK;
}

/*
 * @path has been applied. Only the script can have procd watch the file as it is now.
 * It runs this program, so the transaction must be over.
 */
void config_tell_service(const char *path, bool saved)
{
	if (!is_the_services(path))
		return;
	unlink(SERVICE_ERROR);
	if (saved && exists(SERVICE) && system(SERVICE " enable && " SERVICE " reload"))
		warn_user("the service did not start: see 'service soekris status'");
}
