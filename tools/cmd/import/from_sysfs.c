// SPDX-License-Identifier: GPL-2.0-only
/* The setup that is running, as settings of ours, whichever tool made it. */

#include <unistd.h>

#include "cmd/import/import.h"
#include "system/machine.h"
#include "system/module.h"
#include "system/thermal.h"
#include "txn/txn.h"
#include "util/file.h"

/* The owner's limit, or 0. Unless the requests are known, it may be another driver's. */
static unsigned int owners_limit(const struct policy *policy, enum limit limit)
{
	unsigned int max = policy_own(policy, LIMIT_MAX);
	/* The ceiling holds the floor down. */
	unsigned int khz = MIN(policy_own(policy, limit), max);

	if (policy->requests_known && policy_is_held(policy, limit))
		note_user("left behind: policy%d's %s=%u (another driver's %s, and not yours)",
			  policy->id, limit_files[limit], policy->limit[limit],
			  limit == LIMIT_MIN ? "floor" : "cap");
	if (khz == (limit == LIMIT_MIN ? policy->lowest : policy->highest))
		return 0;
	if (policy->requests_known || khz < max || !thermal_hides_limit(policy))
		return khz;
	note_user("left behind: policy%d's %s=%u (%s)", policy->id, limit_files[limit], khz,
		  "a thermal or firmware cap hides yours");
	return 0;
}

/* One line serves if every policy has the same. */
static void import_limit(struct config *config, const struct policies *policies, enum limit limit)
{
	struct setting setting = { KEY_MIN_FREQ + limit };
	bool same = !policies->offline;

	for_each_policy(policy, policies) {
		unsigned int khz = owners_limit(policy, limit);

		same &= policy == policies->all || khz == setting.value;
		setting.policy = policy->id;
		setting.value = khz;
		config_put(config, &setting);
	}
	setting.policy = ALL_POLICIES;
	if (same)
		config_replace(config, &setting);
}

/* Imports all of soekris's tunables; of another governor's, only those that mean the same. */
static void import_tunables(struct config *config, const struct policy *policy, bool speak)
{
	__freed char *left = NULL;
	bool ours = policy_runs_soekris(policy);

	for_each_path(path, "%s", policy_settings(policy).text) {
		const char *name = file_name(*path);
		double value = read_number("%s", *path);
		struct setting setting;

		if (value < 0)
			continue;
		if (!ours && !has_word("io_is_busy ignore_nice_load", name))
			append(&left, " %s=%.0f", name, value);
		else if (config_lookup(name, &setting) && setting.key != KEY_SKIP_FREQS)
			config_put(config, &(struct setting){ setting.key, policy->id, value });
	}
	if (speak && !ours)
		note_user("left behind: %s%s%s (soekris takes its place)", policy->governor,
			  left ? ", with" : "", left ?: "");
}

static void import_skips(struct config *config, const struct policies *policies)
{
	struct freqs boards = board_skips(board_find(), policies);

	config->skips = module_skips();
	if (!freqs_equal(&config->skips, &boards))
		config_put(config, &(struct setting){ KEY_SKIP_FREQS, ALL_POLICIES });
}

static void drop_defaults(struct config *config)
{
	size_t kept = 0;

	for (size_t i = 0; i < config->count; i++) {
		const struct setting *setting = &config->settings[i];

		if (setting->key == KEY_SKIP_FREQS || setting->key >= NR_TUNABLES ||
		    setting->value != tunable_defaults[setting->key])
			config->settings[kept++] = *setting;
	}
	config->count = kept;
}

static bool requests_known(const struct policies *policies)
{
	for_each_policy(policy, policies)
		if (!policy->requests_known)
			return false;
	return true;
}

/* Only the module shows who set a limit. If it is not loaded, root loads it for a moment. */
static int find_requests(struct policies *policies)
{
	int code = EXIT_OK;

	if (requests_known(policies) || module_loaded() || geteuid())
		return EXIT_OK;
	/* Go on without a transaction, unless another run holds the lock and may change limits. */
	if (txn_begin_measuring())
		return journal_is_locked() ? EXIT_FAILED : EXIT_OK;
	for_each_policy(policy, policies)
		code = code ?: txn_find_requests(policy);
	return txn_rollback(code);
}

static const char *advise_module(void)
{
	if (module_loaded())
		return "reload the module, and import again";
	if (geteuid())
		return "import again as root, or after 'modprobe " MODULE "'";
	return "import again once 'modprobe " MODULE "' works";
}

int import_running(struct config *config, struct config *unsure)
{
	__cleanup(journal_free) struct journal owed = journal_read(JOURNAL_UNDO);
	__freed struct policies *policies = policies_read();
	bool known;

	if (require_cpufreq(policies))
		return EXIT_NO_CPUFREQ;
	if (owed.first)
		return fail(EXIT_FAILED, "another soekrisctl has changed the setup for a while; %s",
			    "let it finish, or run 'soekrisctl doctor' to put things back");
	if (find_requests(policies))
		return EXIT_FAILED;
	known = requests_known(policies);
	for (enum limit limit = 0; limit < NR_LIMITS; limit++)
		import_limit(known ? config : unsure, policies, limit);
	import_settle(unsure);
	if (!known)
		warn_user("cannot tell your limits from another driver's, so none is imported; %s",
			  advise_module());
	for_each_policy(policy, policies)
		import_tunables(config, policy,
				policy == policies->all ||
					strcmp(policy->governor, policy[-1].governor));
	if (policies_run_soekris(policies))
		import_skips(config, policies);
	if (policies->offline)
		warn_user("a policy whose CPUs are all offline does not show its limits");
	import_settle(config);
	drop_defaults(config);
	return EXIT_OK;
}
