// SPDX-License-Identifier: GPL-2.0-only
/*
 * Signals and other programs. Signals are held while things are changed, and delivered
 * once they have been put back.
 */

#include <signal.h>
#include <spawn.h>
#include <time.h>
#include <unistd.h>

#include "util/process.h"

static sigset_t fatal, ended, saved;
static int caught;

void signals_hold(void)
{
	static const int harmless[] = { SIGCHLD, SIGCONT, SIGURG, SIGWINCH,
					SIGTSTP, SIGTTIN, SIGTTOU };
	static const int unless_ignored[] = { SIGHUP, SIGPIPE };
	struct sigaction action;

	/* Ctrl-Z is held too, or it could leave the clock pinned low. */
	sigfillset(&fatal);
	sigprocmask(SIG_BLOCK, &fatal, &saved);

	sigaddset(&ended, SIGCHLD);
	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		sigdelset(&fatal, harmless[i]);
	for (size_t i = 0; i < ARRAY_SIZE(unless_ignored); i++)
		if (!sigaction(unless_ignored[i], NULL, &action) && action.sa_handler == SIG_IGN)
			sigdelset(&fatal, unless_ignored[i]);
}

static int take_signal(const sigset_t *set, double seconds)
{
	struct timespec timeout = { .tv_sec = (long)seconds,
				    .tv_nsec = (seconds - (long)seconds) * 1e9 };

	return sigtimedwait(set, NULL, &timeout);
}

/* Returns at once if one has ended since the last call. */
void wait_for_child(double seconds)
{
	take_signal(&ended, seconds > 0 ? seconds : 0);
}

static void wait_for_signal(double seconds)
{
	int number = caught ?: take_signal(&fatal, seconds);

	if (number > 0)
		caught = number;
}

bool interrupted(void)
{
	wait_for_signal(0);
	return caught;
}

/* Returns false if interrupted. */
bool sleep_until(double deadline)
{
	double left;

	while (!caught && (left = deadline - time_now()) > 0)
		wait_for_signal(left);
	return !caught;
}

bool sleep_for(double seconds)
{
	return sleep_until(time_now() + seconds);
}

/* Does not return if interrupted: the shell should see the signal. */
void signals_release(void)
{
	fflush(NULL);
	if (caught) {
		signal(caught, SIG_DFL);
		raise(caught);
	}
	sigprocmask(SIG_SETMASK, &saved, NULL);
	if (caught)
		exit(128 + caught);
}

pid_t spawn(const char *path, char *const *argv, int fd, int first, int last, bool own_session)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none;
	pid_t child;
	int err;

	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes,
				 POSIX_SPAWN_SETSIGMASK | (own_session ? POSIX_SPAWN_SETSID : 0));
	posix_spawn_file_actions_init(&actions);
	while (first <= last)
		posix_spawn_file_actions_adddup2(&actions, fd, first++);
	err = posix_spawnp(&child, path, &actions, &attributes, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return err ? -err : child;
}
