// SPDX-License-Identifier: GPL-2.0-only
/* The setup that is running, as settings of ours, whichever tool made it. */

#include "config/import.h"
#include "config/running.h"
#include "system/board.h"
#include "system/machine.h"
#include "system/module.h"
#include "system/thermal.h"
#include "txn/journal.h"
#include "util/file.h"

/* The module's, where they are not 0. */
static const unsigned int defaults[NR_TUNABLES] = {
	[KEY_UP_THRESHOLD] = 80,
	[KEY_RESYNC_INTERVAL_MS] = 1000,
};

/* The owner's limit, or 0. The kernel shows only the tightest of everybody's requests. */
static unsigned int owners_limit(const struct policy *policy, enum limit limit)
{
	unsigned int khz = policy_resolve(policy, limit, policy->limit[limit]);

	if (khz == (limit == LIMIT_MIN ? policy->lowest : policy->highest))
		return 0;
	/* A driver that does not list its boost entries has them in the table even while off. */
	if (limit == LIMIT_MAX && khz == read_number(POLICY_DIR "/cpuinfo_max_freq", policy->id))
		return 0;
	if (!thermal_hides_limit(policy) || policy->limit[limit] < policy->limit[LIMIT_MAX])
		return khz;
	note_at(NOWHERE, "left behind: policy%d's %s=%u (%s)", policy->id, limit_files[limit], khz,
		"a thermal or firmware cap hides yours; import again once it is lifted");
	return 0;
}

/* One line serves if every policy has the same. */
static void import_limit(struct config *config, const struct policies *policies, enum limit limit)
{
	struct setting setting = { limit == LIMIT_MIN ? KEY_MIN_FREQ : KEY_MAX_FREQ };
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
		config_override(config, &(struct config){ &setting, 1 });
}

/* All of soekris's own carry over, and of another governor's those that mean the same. */
static void import_tunables(struct config *config, const struct policy *policy, bool speak)
{
	__freed char *left = NULL;
	bool ours = !strcmp(policy->governor, GOVERNOR);
	glob_t found;

	policy_find_settings(policy, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *name = file_name(found.gl_pathv[i]);
		long long value = read_number("%s", found.gl_pathv[i]);
		struct setting setting;

		if (value < 0)
			continue;
		if (!ours && !has_word("io_is_busy ignore_nice_load", name))
			append(&left, " %s=%lld", name, value);
		else if (config_lookup(name, &setting) && setting.key != KEY_SKIP_FREQS)
			config_put(config, &(struct setting){ setting.key, policy->id, value });
	}
	globfree(&found);
	if (speak && !ours)
		note_at(NOWHERE, "left behind: %s%s%s (soekris takes its place)", policy->governor,
			left ? ", with" : "", left ?: "");
}

static void import_skips(struct config *config, const struct policies *policies)
{
	struct freqs boards;

	module_skips(&config->skips);
	board_skips(board_find(), policies, &boards);
	if (config->skips.count != boards.count ||
	    memcmp(config->skips.khz, boards.khz, boards.count * sizeof(*boards.khz)))
		config_put(config, &(struct setting){ KEY_SKIP_FREQS, ALL_POLICIES });
}

static void drop_defaults(struct config *config)
{
	size_t kept = 0;

	for (size_t i = 0; i < config->count; i++) {
		const struct setting *setting = &config->settings[i];

		if (setting->key == KEY_SKIP_FREQS || setting->key >= NR_TUNABLES ||
		    setting->value != defaults[setting->key])
			config->settings[kept++] = *setting;
	}
	config->count = kept;
}

int import_running(struct config *config)
{
	struct journal unfinished = { 0 };
	struct policies policies;
	int code;

	policies_read(&policies);
	journal_load(&unfinished, JOURNAL_UNDO);
	code = require_cpufreq(&policies);
	if (!code && unfinished.first)
		code = fail(EXIT_FAILED, "another soekrisctl has changed the setup for a while; %s",
			    "let it finish, or run 'soekrisctl doctor' to put things back");
	if (!code) {
		import_limit(config, &policies, LIMIT_MIN);
		import_limit(config, &policies, LIMIT_MAX);
		for_each_policy(policy, &policies)
			import_tunables(config, policy,
					policy == policies.all ||
						strcmp(policy->governor, policy[-1].governor));
		if (policies_run(&policies, GOVERNOR))
			import_skips(config, &policies);
		if (policies.offline)
			warn_user("a policy whose CPUs are all offline does not show its limits");
		import_settle(config);
		drop_defaults(config);
	}
	journal_free(&unfinished);
	policies_free(&policies);
	return code;
}
