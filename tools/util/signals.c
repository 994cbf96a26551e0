// SPDX-License-Identifier: GPL-2.0-only
/* Signals are held while things are changed, and delivered once they have been put back. */

#include <signal.h>
#include <time.h>

#include "util/signals.h"

static sigset_t fatal, saved;
static int caught;

void signals_hold(void)
{
	static const int harmless[] = { SIGCHLD, SIGCONT, SIGURG, SIGWINCH,
					SIGTSTP, SIGTTIN, SIGTTOU };
	static const int unless_ignored[] = { SIGHUP, SIGPIPE };
	struct sigaction action;
	sigset_t all;

	/* Ctrl-Z is held too, or it could leave the clock pinned low. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &saved);

	fatal = all;
	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		sigdelset(&fatal, harmless[i]);
	for (size_t i = 0; i < ARRAY_SIZE(unless_ignored); i++)
		if (!sigaction(unless_ignored[i], NULL, &action) && action.sa_handler == SIG_IGN)
			sigdelset(&fatal, unless_ignored[i]);
}

static void wait_for_signal(int64_t ns)
{
	struct timespec timeout = { .tv_sec = ns / NSEC_PER_SEC, .tv_nsec = ns % NSEC_PER_SEC };
	int number = caught ? caught : sigtimedwait(&fatal, NULL, &timeout);

	if (number > 0)
		caught = number;
}

bool interrupted(void)
{
	wait_for_signal(0);
	return caught;
}

/* Returns false if interrupted. */
bool sleep_until(int64_t deadline_ns)
{
	int64_t left;

	while (!caught && (left = deadline_ns - now_ns()) > 0)
		wait_for_signal(left);
	return !caught;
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
