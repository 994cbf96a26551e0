// SPDX-License-Identifier: GPL-2.0-only
/* Changes that can be taken back. Each is journalled under /run before it is made. */

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "file.h"
#include "module.h"
#include "output.h"
#include "signals.h"
#include "thermal.h"
#include "txn.h"

static struct journal undo, state;
static int guard_pipe;
static pid_t guard;

const struct journal *txn_changes(void)
{
	return &undo;
}

const struct journal *txn_state(void)
{
	return &state;
}

static void forget_changes(void)
{
	journal_free(&undo);
	journal_save(&undo, JOURNAL_UNDO);
}

/* Undoes what a soekrisctl that was killed has left. Returns whether there was anything. */
static bool recover(void)
{
	journal_load(&undo, JOURNAL_UNDO);
	if (!undo.first)
		return false;
	restore_all(&undo);
	forget_changes();
	return true;
}

/* A process that outlives SIGKILL or a crash of this one, still holding the lock. */
static int start_guard(void)
{
	int ends[2];
	char byte;

	fflush(NULL);
	guard = pipe2(ends, O_CLOEXEC) ? -1 : fork();
	if (guard < 0)
		return fail(EXIT_FAILED, "cannot fork: %s", strerror(errno));
	if (guard) {
		close(ends[0]);
		guard_pipe = ends[1];
		return EXIT_OK;
	}
	setsid();
	close(ends[1]);
	while (read(ends[0], &byte, 1) < 0 && errno == EINTR)
		;
	recover();
	journal_unlock();
	_exit(0);
}

int txn_begin(void)
{
	int code = journal_lock();

	if (code)
		return code;
	signals_hold();
	if (recover())
		warn_user("an earlier soekrisctl was killed; its changes have now been undone");
	journal_load(&state, JOURNAL_STATE);
	return start_guard();
}

/* Returns @code, unless a signal is waiting to end the program. */
int txn_commit(int code)
{
	progress_clear();
	forget_changes();
	journal_free(&state);
	close(guard_pipe);
	waitpid(guard, NULL, 0);
	signals_release();
	return code;
}

int txn_rollback(int code)
{
	if (!restore_all(&undo))
		code = EXIT_FAILED;
	else if (undo.first && code == EXIT_FAILED)
		fail(code, "%severything is back as it was", interrupted() ? "interrupted; " : "");
	return txn_commit(code);
}

static int record(int owner, const char *name, const char *before)
{
	if (journal_find(&undo, owner, name))
		return EXIT_OK;
	journal_record(&undo, owner, name, before, "");
	return journal_save(&undo, JOURNAL_UNDO);
}

/* The caller checks whether the governor has appeared: modprobe may have been told not to. */
bool txn_load(const char *module, struct str *why)
{
	if (exists("/sys/module/%s", module))
		return true;
	return !record(OWNER_LOADED, module, "") && module_load(module, why);
}

int txn_tunable(const char *name, const char *value)
{
	char now[ATTR_SIZE];
	int err;

	tunable_read(name, now, sizeof(now));
	if (record(OWNER_TUNABLES, name, now))
		return EXIT_FAILED;
	if (!strcmp(now, value))
		return EXIT_OK;
	err = tunable_write(name, value);
	if (err)
		return fail(EXIT_FAILED, "the module refused %s=%s: %s", name, value,
			    strerror(-err));
	tunable_read(name, now, sizeof(now));
	if (strcmp(now, value))
		return fail(EXIT_FAILED, "%s reads '%s' after writing '%s'", name, now, value);
	return EXIT_OK;
}

int txn_skips(const struct freqs *skips)
{
	struct str text = { 0 };
	int code;

	freqs_to_sysfs(skips, &text);
	code = txn_tunable("skip_freqs", str_get(&text));
	str_free(&text);
	return code;
}

static void remember_settings(const struct policy *policy)
{
	char value[NAME_SIZE];
	struct stat status;
	glob_t found;

	policy_find_settings(policy, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];

		if (!stat(path, &status) && status.st_mode & 0200 &&
		    read_attr(value, sizeof(value), "%s", path) && !strpbrk(value, "\t\n"))
			journal_record(&undo, policy->id, path + strlen(CPUFREQ_DIR "/"), value,
				       "");
	}
	globfree(&found);
}

/* With its settings. Call it before changing limits, which move userspace's speed. */
int txn_remember_governor(struct policy *policy)
{
	if (journal_find(&undo, policy->id, GOVERNOR_FILE))
		return EXIT_OK;
	policy_refresh(policy);
	if (!*policy->governor)
		return EXIT_OK;
	if (strcmp(policy->governor, GOVERNOR))
		remember_settings(policy);
	return record(policy->id, GOVERNOR_FILE, policy->governor);
}

/* The governor that was running at the start gets its settings back. */
int txn_governor(struct policy *policy, const char *governor)
{
	const struct change *first;
	int err;

	if (txn_remember_governor(policy))
		return EXIT_FAILED;
	if (!strcmp(policy->governor, governor))
		return EXIT_OK;
	err = policy_write_governor(policy, governor);
	if (err)
		return fail(EXIT_FAILED, "policy%d refused %s (%s) and still runs %s; see dmesg",
			    policy->id, governor, strerror(-err), policy->governor);
	if (strcmp(policy->governor, governor))
		return fail(EXIT_FAILED, "policy%d accepted %s, but runs %s", policy->id, governor,
			    policy->governor);

	first = journal_find(&undo, policy->id, GOVERNOR_FILE);
	if (first && !strcmp(first->before, governor))
		restore_governor_settings(&undo, policy->id);
	return EXIT_OK;
}

/* What "enable" last asked for, if that can still be the owner's request; or else 0. */
static unsigned int enabled_request(const struct policy *policy, enum limit limit, bool capped)
{
	const struct change *enabled = journal_find(&state, policy->id, limit_files[limit]);
	unsigned int shown = policy_resolve(policy, limit, policy->limit[limit]), khz;

	/* A floor cannot show above the ceiling. */
	if (limit == LIMIT_MIN)
		capped = policy->limit[LIMIT_MIN] == policy->limit[LIMIT_MAX];
	if (enabled && parse_uint(enabled->after, &khz) &&
	    (policy_resolve(policy, limit, khz) == shown || (capped && khz > shown)))
		return khz;
	return 0;
}

/*
 * A limit's file shows the tightest of all requests, and never the owner's own.
 * Writing a thermal cap back would make it permanent, so work out what the owner
 * asked for. @capped says that somebody else's request is the one on show.
 */
static unsigned int owners_request(const struct policy *policy, enum limit limit, bool capped)
{
	unsigned int khz = enabled_request(policy, limit, capped);

	if (khz)
		return khz;
	/* Boost that is off caps too. */
	if (limit == LIMIT_MAX &&
	    (capped || (policy->boost_off && policy->limit[limit] >= policy->highest)))
		return NO_LIMIT_KHZ;
	return policy->limit[limit];
}

static int remember_limit(const struct policy *policy, enum limit limit, bool capped)
{
	unsigned int khz = owners_request(policy, limit, capped);

	return record(policy->id, limit_files[limit], uint_format(khz).text);
}

/* Has soekris skip all above the policy's limit, if that leaves every policy a frequency. */
static bool skip_above_limit(const struct policy *held, const struct freqs *skips)
{
	bool possible = module_loaded() && held->table.count;
	struct freqs fence = *skips, usable;
	const struct policy *policy;
	struct policies policies;
	struct str text = { 0 };

	for (unsigned int i = 0; i < held->table.count; i++)
		if (held->table.khz[i] > held->limit[LIMIT_MAX])
			freqs_add(&fence, held->table.khz[i]);
	policies_read(&policies);
	for (policy = policies.all; policy < policies.end; policy++) {
		policy_usable(policy, policy->limit, &fence, &usable);
		possible &= usable.count > 0;
	}
	policies_free(&policies);

	freqs_to_sysfs(&fence, &text);
	possible = possible && !tunable_write("skip_freqs", str_get(&text));
	str_free(&text);
	return possible;
}

/* Lifts the owner's limit to see whether the one on show stays, with the clock held below it. */
static int probe_cap(struct policy *policy, const struct freqs *skips, bool *capped)
{
	unsigned int shown = policy->limit[LIMIT_MAX];
	char governor[NAME_SIZE], old_skips[ATTR_SIZE];
	bool loaded = tunable_read("skip_freqs", old_skips, sizeof(old_skips));
	unsigned int request = owners_request(policy, LIMIT_MAX, false);
	const char *holder;
	int code;

	if (loaded && record(OWNER_TUNABLES, "skip_freqs", old_skips))
		return EXIT_FAILED;
	if (skip_above_limit(policy, skips))
		holder = GOVERNOR;
	else if (policy_offers(policy, "userspace"))
		holder = "userspace";
	else
		return EXIT_OK;
	copy_string(governor, sizeof(governor), policy->governor);
	code = txn_governor(policy, holder);
	if (code)
		return code;

	*capped = !policy_write_limit(policy, LIMIT_MAX, NO_LIMIT_KHZ) &&
		  policy->limit[LIMIT_MAX] == shown;
	if (*capped) {
		journal_drop(&undo, journal_find(&undo, policy->id, limit_files[LIMIT_MAX]));
		code = remember_limit(policy, LIMIT_MAX, true);
	} else {
		code = txn_limit(policy, LIMIT_MAX, request);
	}
	if (!code)
		code = txn_governor(policy, governor);
	return code || !loaded ? code : txn_tunable("skip_freqs", old_skips);
}

/* Call it before changing the upper limit. Sets @capped if that is not the owner's. */
int txn_remember_max(struct policy *policy, const struct freqs *skips, bool *capped)
{
	int code;

	policy_refresh(policy);
	*capped = thermal_hides_limit(policy);
	code = remember_limit(policy, LIMIT_MAX, *capped);
	if (code || *capped || policy->limit[LIMIT_MAX] >= policy->highest ||
	    enabled_request(policy, LIMIT_MAX, false))
		return code;
	return probe_cap(policy, skips, capped);
}

int txn_limit(struct policy *policy, enum limit limit, unsigned int khz)
{
	int err;

	if (!journal_find(&undo, policy->id, limit_files[limit]) &&
	    remember_limit(policy, limit, thermal_hides_limit(policy)))
		return EXIT_FAILED;
	err = policy_write_limit(policy, limit, khz);
	if (err)
		return fail(EXIT_FAILED, "policy%d refused %s=%u: %s", policy->id,
			    limit_files[limit], khz, strerror(-err));
	return EXIT_OK;
}
