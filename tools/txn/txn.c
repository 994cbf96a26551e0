// SPDX-License-Identifier: GPL-2.0-only
/* Changes that can be taken back. Each is journalled under /run before it is made. */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/module.h"
#include "txn/txn.h"
#include "txn/watch.h"
#include "util/file.h"
#include "util/output.h"
#include "util/process.h"

static struct journal undo, state;
static bool unsaved; /* the last save of @undo failed, so its file is out of date */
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

static int save(void)
{
	unsaved = journal_save(&undo, JOURNAL_UNDO);
	return unsaved ? EXIT_FAILED : EXIT_OK;
}

static bool tell_owed(const struct journal *journal, bool all)
{
	if (!restore_tell_owed(journal, all))
		return false;
	note_user("the next enable, disable, doctor or compare tries again, from %s",
		  journal_path(JOURNAL_UNDO).text);
	return true;
}

void txn_tell_owed(void)
{
	__cleanup(journal_free) struct journal owed = { NULL };

	if (!journal_is_locked() && !journal_load(&owed, JOURNAL_UNDO))
		tell_owed(&owed, true);
}

/* Drops from @undo what somebody else has set since. Returns whether anybody has set anything. */
static bool concede(void)
{
	bool any = watch_concede(&undo);

	if (any)
		save();
	watch_end();
	return any;
}

/* Undoes what an earlier run has left. Sets @paid if there was something, and all is now undone. */
static int recover(bool *paid)
{
	journal_free(&undo);
	if (journal_load(&undo, JOURNAL_UNDO))
		return EXIT_FAILED;
	watch_resume();
	concede();
	if (!undo.first)
		return EXIT_OK;
	restore_all(&undo);
	for (struct change *change = undo.first; change; change = change->next)
		change->owed = true;
	*paid = !tell_owed(&undo, true);
	return save();
}

/* Forks the guard, which shares the lock and undoes the changes if this process is killed. */
static int start_guard(void)
{
	int ends[2];
	bool paid;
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
	while (read(ends[0], &byte, 1) > 0)
		;
	recover(&paid);
	journal_unlock();
	_exit(0);
}

/* Returns @code, unless a signal is waiting to end the program. */
static int end(int code)
{
	progress_clear();
	journal_free(&undo);
	journal_free(&state);
	if (guard > 0) {
		kill(guard, SIGKILL);
		waitpid(guard, NULL, 0);
		close(guard_pipe);
		since_update();
	}
	guard = 0;
	journal_unlock();
	signals_release();
	return code;
}

static int begin(bool urgent)
{
	bool paid = false;
	int code;

	signals_hold();
	code = journal_lock(urgent);
	if (code) {
		signals_release();
		return code;
	}
	if (!urgent)
		journal_offer_lock();
	code = recover(&paid);
	if (paid)
		warn_user("an earlier soekrisctl was killed, or could not undo its changes; %s",
			  "they have now been undone");
	code = code ?: journal_load(&state, JOURNAL_STATE) ?: start_guard();
	return code ? end(code) : EXIT_OK;
}

int txn_begin(void)
{
	return begin(true);
}

int txn_begin_measuring(void)
{
	return begin(false);
}

static bool is_ours(const struct change *change, const void *unused)
{
	return !change->owed;
}

int txn_commit(int code)
{
	journal_drop_if(&undo, is_ours, NULL);
	return end(save() ?: code);
}

int txn_rollback(int code)
{
	bool changed = undo.first, overruled = concede();
	const char *what;

	restore_all(&undo);
	what = overruled ? "all else" : undo.first ? "all that this run changed" : "everything";
	if (tell_owed(&undo, false))
		code = EXIT_FAILED;
	else if (changed && code == EXIT_FAILED)
		fail(code, "%s%s is back as it was",
		     interrupted() ? TEXT("%s; ", interruption()) : "", what);
	return end(save() ?: code);
}

/* Fails for an offline policy: its limits read as 0, which must never be saved and restored. */
int txn_refresh(struct policy *policy)
{
	if (policy_refresh(policy))
		return EXIT_OK;
	return fail(EXIT_FAILED, "policy%d has gone offline", policy->id);
}

/* The first @before is kept, even an earlier run's. An owed entry becomes this run's own change. */
int txn_record(int owner, const char *name, const char *before)
{
	struct change *change = journal_find(&undo, owner, name);

	if (change)
		change->owed = false;
	else
		journal_record(&undo, owner, name, before, "");
	return change && !unsaved ? EXIT_OK : save();
}

/* Drops an entry, so that its old value is not restored and txn_record() can save another. */
void txn_forget(int owner, const char *name)
{
	journal_drop(&undo, owner, name);
}

/* A module that does not load is no error here. @said gets modprobe's message, if any. */
int txn_load(const char *module, struct page *said)
{
	*said->text = '\0';
	if (exists("/sys/module/%s", module))
		return EXIT_OK;
	if (txn_record(OWNER_LOADED, module, ""))
		return EXIT_FAILED;
	*said = module_load(module);
	return EXIT_OK;
}

int txn_tunable(const char *name, const char *value)
{
	struct page now = tunable_read(name);
	int err;

	/* Nothing needs writing, so an owed entry must stay owed: txn_record() would clear that. */
	if (!strcmp(now.text, value) && journal_find(&undo, OWNER_TUNABLES, name))
		return EXIT_OK;
	if (txn_record(OWNER_TUNABLES, name, now.text))
		return EXIT_FAILED;
	if (!strcmp(now.text, value))
		return EXIT_OK;
	err = tunable_write(name, value);
	if (err)
		return fail(EXIT_FAILED, "the module refused %s=%s: %s", name, value,
			    strerror(-err));
	now = tunable_read(name);
	if (strcmp(now.text, value))
		return fail(EXIT_FAILED, "%s reads '%s' after writing '%s'", name, now.text, value);
	return EXIT_OK;
}

int txn_skips(const struct freqs *skips)
{
	return txn_tunable("skip_freqs", freqs_to_sysfs(skips).text);
}

static void remember_settings(const struct policy *policy)
{
	for_each_path(path, "%s", policy_settings(policy).text) {
		struct stat status;
		struct page value;

		if (!stat(*path, &status) && status.st_mode & 0200 && try_attr(*path, &value) &&
		    !strpbrk(value.text, "\t\n"))
			journal_record(&undo, policy->id, *path + strlen(CPUFREQ_DIR "/"),
				       value.text, "");
	}
}

/* Saves the governor and its settings. Call it before new limits move userspace's set speed. */
int txn_remember_governor(struct policy *policy)
{
	bool first = !journal_find(&undo, policy->id, GOVERNOR_FILE);

	if (txn_refresh(policy))
		return EXIT_FAILED;
	if (first && !policy_runs_soekris(policy))
		remember_settings(policy);
	return txn_record(policy->id, GOVERNOR_FILE, policy->governor);
}

/* Selects @governor. If that is the one that ran at the start, its settings are restored too. */
int txn_governor(struct policy *policy, const char *governor)
{
	const struct change *first;
	int err;

	if (txn_remember_governor(policy))
		return EXIT_FAILED;
	if (!strcmp(policy->governor, governor))
		return EXIT_OK;
	err = policy_write_governor(policy, governor);
	if (txn_refresh(policy))
		return EXIT_FAILED;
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
