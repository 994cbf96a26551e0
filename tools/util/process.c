// SPDX-License-Identifier: GPL-2.0-only
/*
 * Signals and other programs. Signals are held (blocked) while the machine's settings are being
 * changed, and are delivered once the changes have been committed or undone.
 */

#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "util/file.h"
#include "util/process.h"

#define WRITE_TIMEOUT_US 500000

static sigset_t ending, saved;
static int holds, caught;

/* Calls nest, and only the last signals_release() counts. */
void signals_hold(void)
{
	static const int harmless[] = { SIGCHLD, SIGCONT, SIGURG, SIGWINCH,
					SIGTSTP, SIGTTIN, SIGTTOU };
	static const int unless_ignored[] = { SIGHUP, SIGPIPE };
	struct sigaction action;

	if (holds++)
		return;
	/* Ctrl-Z is held too, or it could leave the clock pinned low. */
	sigfillset(&ending);
	sigprocmask(SIG_BLOCK, &ending, &saved);

	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		sigdelset(&ending, harmless[i]);
	for (size_t i = 0; i < ARRAY_SIZE(unless_ignored); i++)
		if (!sigaction(unless_ignored[i], NULL, &action) && action.sa_handler == SIG_IGN)
			sigdelset(&ending, unless_ignored[i]);
}

void signals_heed_give_way(void)
{
	sigaddset(&ending, SIGNAL_GIVE_WAY);
}

static void wait_for_signal(const sigset_t *set, double seconds)
{
	struct timespec timeout = { .tv_sec = (long)seconds,
				    .tv_nsec = (seconds - (long)seconds) * 1e9 };
	int number = caught ?: sigtimedwait(set, NULL, &timeout);

	if (number > 0 && number != SIGCHLD)
		caught = number;
}

/* Returns at once if a child has ended since the last call. Returns false if interrupted. */
bool wait_for_child(double seconds)
{
	sigset_t set = ending;

	sigaddset(&set, SIGCHLD);
	wait_for_signal(&set, clamp(seconds, 0, INT32_MAX));
	return !caught;
}

bool interrupted(void)
{
	wait_for_signal(&ending, 0);
	return caught;
}

/* Returns false if interrupted. */
bool sleep_until(double deadline)
{
	double left;

	while (!caught && (left = deadline - time_now()) > 0)
		wait_for_signal(&ending, left);
	return !caught;
}

bool sleep_for(double seconds)
{
	return sleep_until(time_now() + seconds);
}

/* Whether signals_release() will end the program. */
bool interrupted_fatally(void)
{
	return interrupted() && caught != SIGNAL_GIVE_WAY;
}

/* Says in words what has made interrupted() true. */
const char *interruption(void)
{
	return caught == SIGNAL_GIVE_WAY ? "ended by enable or disable" : "interrupted";
}

/* If a fatal signal came while held, the program now dies of it, so that the shell sees that. */
void signals_release(void)
{
	bool fatal = caught && caught != SIGNAL_GIVE_WAY;

	writes_time_out(true);
	fflush(NULL);
	writes_time_out(false);
	if (--holds)
		return;
	if (fatal) {
		/* Printing to a closed pipe may have left a SIGPIPE, which is not the cause. */
		signal(SIGPIPE, SIG_IGN);
		signal(caught, SIG_DFL);
		raise(caught);
	}
	sigprocmask(SIG_SETMASK, &saved, NULL);
	if (fatal)
		exit(128 + caught);
}

static void do_nothing(int number)
{
}

/* A timer, because O_NONBLOCK would also change the terminal or pipe for all who share it. */
void writes_time_out(bool on)
{
	static struct sigaction before;
	static int depth;
	const struct timeval period = { .tv_usec = on ? WRITE_TIMEOUT_US : 0 };
	sigset_t timer;

	if (!holds || (on ? depth++ : --depth))
		return;
	sigemptyset(&timer);
	sigaddset(&timer, SIGALRM);
	setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL);
	if (on)
		sigaction(SIGALRM, &(struct sigaction){ .sa_handler = do_nothing }, &before);
	sigprocmask(on ? SIG_UNBLOCK : SIG_BLOCK, &timer, NULL);
	if (!on)
		sigaction(SIGALRM, &before, NULL);
}

/* The process's name in /proc/PID/stat may hold anything, so parse from the last ')'. */
pid_t parent_of(pid_t pid)
{
	struct page status = read_attr("/proc/%d/stat", pid);
	const char *end = strrchr(status.text, ')');

	return end ? first_number(end) : 0;
}

int become(const char *path, char *const *argv)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	execvp(path, argv);
	return errno;
}
