// SPDX-License-Identifier: GPL-2.0-only
/* Changes that can be taken back. Each is journalled under /run before it is made. */

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/module.h"
#include "txn/restore.h"
#include "txn/txn.h"
#include "util/file.h"
#include "util/output.h"
#include "util/signals.h"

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

/* The first @before stands. */
int txn_record(int owner, const char *name, const char *before)
{
	if (journal_find(&undo, owner, name))
		return EXIT_OK;
	journal_record(&undo, owner, name, before, "");
	return journal_save(&undo, JOURNAL_UNDO);
}

/* So that the next txn_record() of it stands. */
void txn_forget(int owner, const char *name)
{
	journal_drop(&undo, journal_find(&undo, owner, name));
}

/* As module_load(), but it leaves *@said alone if there is nothing to load. */
int txn_load(const char *module, char **said)
{
	if (exists("/sys/module/%s", module))
		return EXIT_OK;
	if (txn_record(OWNER_LOADED, module, ""))
		return EXIT_FAILED;
	*said = module_load(module);
	return EXIT_OK;
}

int txn_tunable(const char *name, const char *value)
{
	char now[ATTR_SIZE];
	int err;

	tunable_read(name, now, sizeof(now));
	if (txn_record(OWNER_TUNABLES, name, now))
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
	__freed char *text = freqs_to_sysfs(skips);

	return txn_tunable("skip_freqs", text);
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
	return txn_record(policy->id, GOVERNOR_FILE, policy->governor);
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
