// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl enable */

#include "cmd/command.h"
#include "config/plan_check.h"
#include "config/store.h"
#include "system/floor.h"
#include "system/machine.h"
#include "system/module.h"
#include "system/rivals.h"
#include "txn/limits.h"
#include "util/file.h"
#include "util/signals.h"
#include "util/text.h"

#define POLL_MS 100
#define MAX_WAIT_SECONDS 86400

static struct {
	const char *config;
	unsigned int wait_seconds;
	bool save, service;
	struct config flags; /* those that stand for a key of the file */
} options;

struct enable {
	struct plan *plan;
	struct policies *policies;
	struct journal *state; /* what "disable" will find, if all goes well */
};

/* What a policy's limits are to become. */
struct limits {
	bool write[NR_LIMITS];
	bool configured[NR_LIMITS]; /* or else going back to what it was */
	unsigned int khz[NR_LIMITS];
};

static void wait_for_driver(unsigned int seconds)
{
	double deadline = time_now() + seconds;
	size_t count = 0, before;
	bool first = true;

	/* A driver adds its policies one by one, so wait until it has stopped. */
	for (;; first = false) {
		void *mark = pool_mark();

		before = count;
		count = policies_read()->count;
		pool_release(mark);
		if (count ? first || count == before : time_now() >= deadline)
			return;
		sleep_ms(POLL_MS);
	}
}

static int load_module(void)
{
	const char *why = module_loaded() ? "" : txn_load(MODULE), *cure;

	if (!why)
		return EXIT_FAILED;
	if (module_loaded())
		return EXIT_OK;
	if (strcasestr(why, "key "))
		cure = "Secure Boot needs its signing key enrolled with 'mokutil --import'";
	else if (is_openwrt())
		cure = "install the kmod-cpufreq-soekris that was built for this kernel";
	else
		cure = "install soekris-dkms and kernel headers, or run 'make install'";
	return fail(EXIT_NO_MODULE, "the " MODULE " module cannot be loaded%s%s%s: %s",
		    *why ? " (" : "", why, *why ? ")" : "", cure);
}

/* Carries a change of this transaction over into what "disable" undoes. */
static void keep(struct enable *enable, int owner, const char *name, const char *after)
{
	const struct change *change = journal_find(txn_changes(), owner, name);

	if (!change)
		return;
	journal_record(enable->state, owner, name, change->before, after);
	/* If an earlier run still owes it, that is now for "disable" to pay. */
	txn_record(owner, name, change->before);
}

/* A @value of NULL means that the configuration does not set it, or no longer does. */
static int apply_tunable(struct enable *enable, const char *name, const char *value)
{
	struct change *ours = journal_find(enable->state, OWNER_TUNABLES, name);
	int code = EXIT_OK;

	if (value) {
		code = txn_tunable(name, value);
		keep(enable, OWNER_TUNABLES, name, value);
	} else if (ours) {
		/* What the owner has written by hand since then stays. */
		if (!strcmp(tunable_read(name), ours->after))
			code = txn_tunable(name, ours->before);
		journal_drop(enable->state, ours);
	}
	return code;
}

static int apply_numbers(struct enable *enable)
{
	int code = EXIT_OK;

	for (enum key key = KEY_SKIP_FREQS + 1; key < NR_TUNABLES && !code; key++) {
		const struct setting *setting = config_find(&enable->plan->config, key,
							    ALL_POLICIES);

		code = apply_tunable(enable, key_names[key],
				     setting ? uint_format(setting->value) : NULL);
	}
	return code;
}

/* Until the new limits hold, the old skips do too, if that leaves every policy a frequency. */
static int skip_old_and_new(struct enable *enable)
{
	const struct freqs *wanted = enable->plan->skips;
	struct freqs *both = module_skips();

	freqs_merge(both, wanted);
	for_each_policy(policy, enable->policies) {
		if (!policy_usable(policy, policy->limit, both)->count ||
		    !policy_runs_soekris(policy) || both->count > MAX_SKIPS)
			return txn_skips(wanted);
	}
	return txn_skips(both);
}

static int apply_skips(struct enable *enable)
{
	char *text = freqs_to_sysfs(enable->plan->skips);
	const char *name = key_names[KEY_SKIP_FREQS];

	if (!enable->plan->skips_are_the_modules)
		keep(enable, OWNER_TUNABLES, name, text);
	else
		journal_drop(enable->state, journal_find(enable->state, OWNER_TUNABLES, name));
	return txn_skips(enable->plan->skips);
}

static struct limits choose_limits(const struct enable *enable, const struct policy *policy)
{
	struct limits limits = { .khz = { policy->limit[LIMIT_MIN], policy->limit[LIMIT_MAX] } };

	for (enum limit limit = 0; limit < NR_LIMITS; limit++) {
		const struct change *ours = journal_find(enable->state, policy->id,
							 limit_files[limit]);

		limits.configured[limit] = plan_limit(enable->plan, policy, limit,
						      &limits.khz[limit]);
		limits.write[limit] = limits.configured[limit] ||
				      (ours && parse_uint(ours->before, &limits.khz[limit]));
	}
	return limits;
}

/*
 * soekris should never run outside the new limits, so narrow them before it starts.
 * The old governor moves to the new edge, which must then not be a skipped one.
 */
static int narrow_limits(struct enable *enable, struct policy *policy, const struct limits *limits)
{
	const struct freqs *skips = enable->plan->skips;
	const struct freqs *usable = policy_usable(policy, limits->khz, skips);
	int code = EXIT_OK;
	bool capped;

	if (limits->write[LIMIT_MIN] && usable->count && usable->khz[0] > policy->limit[LIMIT_MIN])
		code = txn_limit(policy, LIMIT_MIN, usable->khz[0]);
	if (code || !limits->write[LIMIT_MAX])
		return code;
	code = txn_remember_max(policy, skips, &capped);
	if (!code && usable->count && freqs_top(usable) < policy->limit[LIMIT_MAX])
		code = txn_limit(policy, LIMIT_MAX, freqs_top(usable));
	return code;
}

static int write_limit(struct enable *enable, struct policy *policy, const struct limits *limits,
		       enum limit limit)
{
	int code;

	if (!limits->write[limit])
		return EXIT_OK;
	code = txn_limit(policy, limit, limits->khz[limit]);
	if (limits->configured[limit])
		keep(enable, policy->id, limit_files[limit], uint_format(limits->khz[limit]));
	else
		journal_drop(enable->state,
			     journal_find(enable->state, policy->id, limit_files[limit]));
	return code;
}

/* Others may narrow the limits further, heat above all. They must not be wider than asked. */
static int check_limits(const struct policy *policy, const struct limits *limits)
{
	unsigned int asked[NR_LIMITS], got[NR_LIMITS];

	for (enum limit limit = 0; limit < NR_LIMITS; limit++) {
		asked[limit] = policy_resolve(policy, limit, limits->khz[limit]);
		got[limit] = policy_shown(policy, limit);
	}
	if ((limits->configured[LIMIT_MAX] && got[LIMIT_MAX] > asked[LIMIT_MAX]) ||
	    (limits->configured[LIMIT_MIN] && got[LIMIT_MIN] < asked[LIMIT_MIN] &&
	     got[LIMIT_MIN] < got[LIMIT_MAX]))
		return fail(EXIT_FAILED,
			    "policy%d accepted limits of %s to %s MHz, but has %s to %s",
			    policy->id, MHZ(asked[LIMIT_MIN]), MHZ(asked[LIMIT_MAX]),
			    MHZ(got[LIMIT_MIN]), MHZ(got[LIMIT_MAX]));
	if ((limits->configured[LIMIT_MAX] && got[LIMIT_MAX] < asked[LIMIT_MAX]) ||
	    (limits->configured[LIMIT_MIN] && got[LIMIT_MIN] < asked[LIMIT_MIN]))
		warn_user("policy%d is held at or below %s MHz for now, by %s", policy->id,
			  MHZ(got[LIMIT_MAX]),
			  limits->configured[LIMIT_MAX] ? "a thermal or firmware cap" :
							  "its upper limit");
	return EXIT_OK;
}

/* The first governor that was not soekris is the one to go back to, with its settings. */
static int keep_governor(struct enable *enable, struct policy *policy)
{
	struct change *first = journal_find(enable->state, policy->id, GOVERNOR_FILE);
	int code = txn_remember_governor(policy);

	if (code || (first && strcmp(first->before, GOVERNOR)))
		return code;
	journal_drop(enable->state, first);
	keep(enable, policy->id, GOVERNOR_FILE, GOVERNOR);
	for (const struct change *change = txn_changes()->first; change; change = change->next)
		if (change->owner == policy->id && is_governor_setting(change))
			keep(enable, policy->id, change->name, "");
	return EXIT_OK;
}

static int switch_policy(struct enable *enable, struct policy *policy)
{
	struct limits limits = choose_limits(enable, policy);
	enum limit first;
	int code;

	code = keep_governor(enable, policy);
	if (!code)
		code = narrow_limits(enable, policy, &limits);
	if (!code)
		code = txn_governor(policy, GOVERNOR);

	/* Where the limits cross on the way, the upper one wins. */
	first = limits.khz[LIMIT_MAX] > policy->limit[LIMIT_MAX] ? LIMIT_MIN : LIMIT_MAX;
	if (!code)
		code = write_limit(enable, policy, &limits, first);
	if (!code)
		code = write_limit(enable, policy, &limits, !first);
	return code ? code : check_limits(policy, &limits);
}

static void name_rivals(bool overwritten)
{
	for (struct rival *rival = rivals_find(&for_the_governor, overwritten); rival;
	     rival = rival->next)
		warn_user("%s %s the governor too. %s.", rival->name,
			  rival->sure ? "sets" : "may set", rival->cure);
}

/* After a moment, in which a service that watches the governor would have acted. */
static int read_back(struct enable *enable)
{
	if (!sleep_for(POLL_MS / 1e3))
		return EXIT_FAILED;
	for_each_policy(policy, enable->policies) {
		if (txn_refresh(policy))
			return EXIT_FAILED;
		if (!policy_runs_soekris(policy))
			return fail(EXIT_FAILED, "policy%d accepted " GOVERNOR ", but now runs %s",
				    policy->id, policy->governor);
	}
	return EXIT_OK;
}

static int apply(struct enable *enable)
{
	int code;

	code = skip_old_and_new(enable);
	if (!code)
		code = apply_numbers(enable);
	for_each_policy(policy, enable->policies)
		if (!code)
			code = switch_policy(enable, policy);
	if (!code)
		code = apply_skips(enable);
	if (!code)
		code = read_back(enable);
	name_rivals(code && !interrupted());
	return code;
}

static int save(const char *path, const struct config *flags)
{
	int code = config_save(path, flags);

	if (code)
		journal_save(txn_state(), JOURNAL_STATE);
	return code;
}

static void report_board(const struct plan *plan)
{
	const struct soekris_board *board = plan->board;
	const char *hold = tunable_read(key_names[KEY_SAMPLING_DOWN_FACTOR]);

	if (plan->skips_are_the_boards) {
		print_line("Known board (%s): skipping %s, as %s.", board->name,
			   MHZ_LIST(plan->skips), board->reason);
		print_line("  See %s; --skip or skip_freqs overrides this.", board->source);
	}
	if (!board->fragile_source)
		return;
	print_line("Switching has crashed these routers, so OpenWrt ships them on performance.");
	print_line("  See %s.", board->fragile_source);
	print_part(PLAIN, "  By default " GOVERNOR " switches at most %d times a second here",
		   SOEKRIS_FRAGILE_SWITCHES);
	if (strcmp(hold, "0"))
		print_part(PLAIN, ", but not with sampling_down_factor=%s", hold);
	print_line(".");
}

static void report(const struct enable *enable, bool saved)
{
	const struct plan *plan = enable->plan;

	if (plan->board)
		report_board(plan);
	for_each_policy(policy, enable->policies) {
		const struct change *first = journal_find(enable->state, policy->id, GOVERNOR_FILE);
		const struct freqs *usable = policy_usable(policy, policy->limit, plan->skips);
		const struct freqs *skipped = policy_skipped(policy, plan->skips);
		struct floor floor = floor_read(policy);

		if (!usable->count)
			warn_user("policy%d's limits leave only skipped frequencies, and win",
				  policy->id);
		print_part(PLAIN, "policy%d: ", policy->id);
		print_part(GREEN, GOVERNOR);
		if (first && strcmp(first->before, GOVERNOR))
			print_part(PLAIN, " (was %s)", first->before);
		if (usable->count)
			print_part(PLAIN, ", %s%s%s MHz", MHZ(usable->khz[0]),
				   usable->count > 1 ? " to " : "",
				   usable->count > 1 ? MHZ(freqs_top(usable)) : "");
		if (floor.raised)
			print_part(PLAIN, ", idling at %s MHz", MHZ(floor.khz));
		print_line("%s%s", skipped->count ? ", skipping " : "",
			   skipped->count ? MHZ_LIST(skipped) : "");
	}
	if (config_find(&plan->config, KEY_MAX_SLOWDOWN, ALL_POLICIES))
		print_line(PROMISE, to_uint(tunable_read(key_names[KEY_MAX_SLOWDOWN])));
	plan_warn_of_unskipped(plan, enable->policies);
	if (enable->policies->offline)
		warn_user("a policy whose CPUs are all offline keeps its governor; %s",
			  "run this again once they are online");
	if (saved)
		print_line("Saved in %s.", plan->path);
	else if (plan->config.off)
		print_line("The service is off in %s; --save turns it on.", plan->path);
}

static int run(struct enable *enable)
{
	int code;

	enable->policies = policies_read();
	enable->state = journal_read(JOURNAL_STATE);
	code = require_governors(enable->policies);
	if (!code)
		code = load_module();
	if (!code)
		code = plan_check_module(enable->plan);
	if (code)
		return code;

	plan_choose_skips(enable->plan, enable->policies, enable->state);
	code = plan_check(enable->plan, enable->policies);
	if (code)
		return code;

	code = apply(enable);
	if (!code)
		code = journal_save(enable->state, JOURNAL_STATE);
	if (!code && options.save)
		code = save(enable->plan->path, &options.flags);
	return code;
}

static int cmd_enable(char **operands)
{
	struct enable enable = { 0 };
	int code;

	if (options.save && options.config && !strcmp(options.config, "-"))
		return fail(EXIT_INPUT, "--save cannot write to standard input");
	if (options.save && options.service)
		return fail(EXIT_INPUT, "--save turns the service on, so it excludes --service");
	report_begin();
	/* The file may be one that only root can read, so this comes first. */
	code = require_root("enable");
	if (!code) {
		enable.plan = plan_load(options.config, &options.flags, options.save);
		code = enable.plan ? EXIT_OK : EXIT_INPUT;
	}
	if (!code && options.service && enable.plan->config.off) {
		report_end();
		return disable_command.run(operands);
	}
	if (!code) {
		wait_for_driver(options.wait_seconds);
		code = txn_begin();
	}
	if (!code) {
		code = run(&enable);
		code = code ? txn_rollback(code) : txn_commit(code);
	}
	if (!code)
		report(&enable, options.save);
	report_end();
	if (!code)
		config_tell_service(enable.plan->path, options.save);
	return code;
}

static int parse_setting(enum key key, const char *flag, const char *value)
{
	char *clean = text_clean(value, strlen(value));

	return config_set(&options.flags, &(struct setting){ key, ALL_POLICIES, .at.name = flag },
			  clean);
}

/* Each --skip adds to the list, but for "none". */
static int parse_skip(const char *value)
{
	struct freqs *skips = &options.flags.skips, *earlier = freqs_copy(skips);

	if (parse_setting(KEY_SKIP_FREQS, "--skip", value))
		return EXIT_INPUT;
	if (skips->count)
		freqs_merge(skips, earlier);
	if (skips->count > MAX_SKIPS)
		return fail(EXIT_INPUT, "--skip: more than %d frequencies", MAX_SKIPS);
	return EXIT_OK;
}

static int parse_min(const char *value)
{
	return parse_setting(KEY_MIN_FREQ, "--min", value);
}

static int parse_max(const char *value)
{
	return parse_setting(KEY_MAX_FREQ, "--max", value);
}

static int parse_max_slowdown(const char *value)
{
	return parse_setting(KEY_MAX_SLOWDOWN, "--max-slowdown", value);
}

static int parse_wait(const char *value)
{
	if (parse_uint(value, &options.wait_seconds) && options.wait_seconds <= MAX_WAIT_SECONDS)
		return EXIT_OK;
	return fail(EXIT_INPUT, "--wait: '%.40s' is not a number of seconds from 0 to %d", value,
		    MAX_WAIT_SECONDS);
}

static const struct flag flags[] = {
	{ "skip", "F", "never use these frequencies; 'none' overrides a board's list",
	  .parse = parse_skip, .spaced = true },
	{ "min", "F", "the lowest frequency, or 'none'", .parse = parse_min, .spaced = true },
	{ "max", "F", "the highest frequency, or 'none'", .parse = parse_max, .spaced = true },
	{ "max-slowdown", "N", "let work end up to N% later, to run cooler (1 to 75; 5)",
	  .parse = parse_max_slowdown, .spaced = true },
	{ "save", "", "write these four to the file, keeping its comments", &options.save },
	{ "config", "FILE", "take the settings from FILE, in either format",
	  .text = &options.config },
	{ "wait", "SECONDS", "wait that long for a cpufreq driver to load", .parse = parse_wait },
	{ "service", "", "disable instead, if a UCI file's 'enabled' is off", &options.service },
	{ "" },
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
