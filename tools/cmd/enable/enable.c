// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl enable */

#include "cmd/command.h"
#include "cmd/enable/enable.h"
#include "config/config.h"
#include "system/machine.h"
#include "system/module.h"
#include "txn/txn.h"
#include "util/text.h"

#define MAX_WAIT_SECONDS 86400

static struct {
	const char *config;
	unsigned int wait_seconds;
	bool save, service;
	struct config flags; /* those that stand for a key of the file */
} options;

static void wait_for_driver(unsigned int seconds)
{
	double deadline = time_now() + seconds;
	size_t count = 0, before;

	/* A driver adds its policies one by one, so wait until it has stopped. */
	for (bool first = true;; first = false) {
		__freed struct policies *policies = policies_read();

		before = count;
		count = policies->count;
		if (count ? first || count == before : time_now() >= deadline)
			return;
		sleep_ms(POLL_MS);
	}
}

static int load_module(void)
{
	struct page why = { "" };
	const char *cure;

	if (!module_loaded() && txn_load(MODULE, &why))
		return EXIT_FAILED;
	if (module_loaded())
		return EXIT_OK;
	if (strcasestr(why.text, "key "))
		cure = "Secure Boot needs its signing key enrolled with 'mokutil --import'";
	else if (is_openwrt())
		cure = "install the kmod-cpufreq-soekris that was built for this kernel";
	else
		cure = "install soekris-dkms and kernel headers, or run 'make install'";
	return fail(EXIT_NO_MODULE, "the " MODULE " module cannot be loaded%s%s%s: %s",
		    *why.text ? " (" : "", why.text, *why.text ? ")" : "", cure);
}

static int run(struct enable *enable)
{
	int code;

	enable->policies = policies_read();
	enable->state = journal_read(JOURNAL_STATE);
	code = require_governors(enable->policies) ?: load_module();
	code = code ?: plan_check_board(&enable->plan);
	code = code ?: plan_check_tunables(&enable->plan);
	if (code)
		return code;

	plan_choose_skips(&enable->plan, enable->policies, &enable->state);
	code = plan_check(&enable->plan, enable->policies) ?: enable_apply(enable);
	code = code ?: journal_save(&enable->state, JOURNAL_STATE);
	if (code || !options.save)
		return code;
	code = config_save(enable->plan.path, &options.flags);
	if (code)
		journal_save(txn_state(), JOURNAL_STATE);
	return code;
}

static void enable_free(struct enable *enable)
{
	config_free(&enable->plan.config);
	free(enable->policies);
	journal_free(&enable->state);
}

static int cmd_enable(char **operands)
{
	__cleanup(enable_free) struct enable enable = { 0 };
	int code;

	if (options.save && options.config && !strcmp(options.config, "-"))
		return fail(EXIT_INPUT, "--save cannot write to standard input");
	if (options.save && options.service)
		return fail(EXIT_INPUT, "--save turns the service on, so it excludes --service");
	report_begin();
	/* The file may be one that only root can read, so this comes first. */
	code = require_root("enable") ?:
		       plan_load(&enable.plan, options.config, &options.flags, options.save);
	if (code && options.service && enable.plan.config.switched_off) {
		warn_user("the file turns " GOVERNOR " off; mend it before you turn it on again");
		return disable_command.run(operands);
	}
	if (code)
		return code;
	if (options.service && plan_spares_comparison(&enable.plan))
		return note_user("nothing has changed, so %s",
				 "the compare or doctor that is running goes on");
	if (options.service && enable.plan.config.off)
		return disable_command.run(operands);
	wait_for_driver(options.wait_seconds);
	code = txn_begin();
	if (code)
		return code;
	code = run(&enable);
	code = code ? txn_rollback(code) : txn_commit(code);
	if (code)
		return code;
	enable_report(&enable, options.save);
	report_end();
	config_tell_service(enable.plan.path, options.save);
	return EXIT_OK;
}

static int parse_setting(const struct flag *flag, const char *value)
{
	__freed char *clean = text_clean(value, strlen(value));
	struct setting setting = { flag->key, ALL_POLICIES, .at.name = flag->name };

	return config_set(&options.flags, &setting, clean);
}

/* Each --skip adds to the list, but for "none". */
static int parse_skip(const struct flag *flag, const char *value)
{
	struct freqs *skips = &options.flags.skips, earlier = *skips;

	if (parse_setting(flag, value))
		return EXIT_INPUT;
	if (skips->count)
		freqs_merge(skips, &earlier);
	if (skips->count > MAX_SKIPS)
		return fail(EXIT_INPUT, "--skip: more than %d frequencies", MAX_SKIPS);
	return EXIT_OK;
}

static int parse_wait(const struct flag *flag, const char *value)
{
	if (parse_uint(value, &options.wait_seconds) && options.wait_seconds <= MAX_WAIT_SECONDS)
		return EXIT_OK;
	return fail(EXIT_INPUT, "--wait: '%.40s' is not a number of seconds from 0 to %d", value,
		    MAX_WAIT_SECONDS);
}

static const struct flag flags[] = {
	{ "--skip", "F", "never use these frequencies; 'none' overrides a board's list",
	  .parse = parse_skip, .key = KEY_SKIP_FREQS, .spaced = true },
	{ "--min", "F", "the lowest frequency, or 'none'", .parse = parse_setting,
	  .key = KEY_MIN_FREQ, .spaced = true },
	{ "--max", "F", "the highest frequency, or 'none'", .parse = parse_setting,
	  .key = KEY_MAX_FREQ, .spaced = true },
	{ "--max-slowdown", "N", "let work end up to N% later, to run cooler (1 to 75; 5)",
	  .parse = parse_setting, .key = KEY_MAX_SLOWDOWN, .spaced = true },
	{ "--save", "", "write these four to the file, keeping its comments", &options.save },
	{ "--config", "FILE", "take the settings from FILE, in either format",
	  .text = &options.config },
	{ "--wait", "SECONDS", "wait that long for a cpufreq driver to load", .parse = parse_wait },
	{ "--service", "", "disable instead, if a UCI file's 'enabled' is off", &options.service },
	{ NULL },
};

const struct command enable_command = {
	.name = "enable",
	.run = cmd_enable,
	.flags = flags,
	.synopsis =
		" [--skip F]... [--min F] [--max F] [--max-slowdown N]\n"
		"                         [--save] [--config FILE] [--wait SECONDS] [--service]",
	.summary = "switch every policy to soekris",
	.about = "Loads the module, applies " CONFIG_PATH " (on OpenWrt, " UCI_PATH ")\n"
		 "and then the flags, and reads the result back. After a failure everything is as\n"
		 "it was.\n",
	.examples = "  soekrisctl enable\n"
		    "  soekrisctl enable --skip 48MHz,200MHz\n"
		    "  soekrisctl enable --min 600MHz --max 1.4GHz --save\n"
		    "  soekrisctl enable --max-slowdown 30% --save\n",
};
