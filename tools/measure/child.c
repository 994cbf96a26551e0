// SPDX-License-Identifier: GPL-2.0-only
/* The owner's command: started without a shell, and never left running. */

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "measure/child.h"
#include "util/output.h"
#include "util/signals.h"

/* How soon a signal is noticed, and how long the command then has to tidy up. */
#define POLL_NS (250 * NSEC_PER_MSEC)
#define GRACE_MS 500

/* It gets a session of its own, so that all that it starts can be ended with it. */
int child_start(struct child *child, bool quiet)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none;
	int err;

	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID);
	posix_spawn_file_actions_init(&actions);
	for (int fd = STDIN_FILENO; fd <= (quiet ? STDERR_FILENO : STDOUT_FILENO); fd++)
		posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
	err = posix_spawnp(&child->pid, *child->argv, &actions, &attributes, child->argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	if (!err)
		return EXIT_OK;
	child->pid = 0;
	return fail(EXIT_INPUT, "cannot run '%.60s': %s%s", *child->argv, strerror(err),
		    strchr(*child->argv, ' ') ? "; for a shell's line, use: -- sh -c 'LINE'" : "");
}

static void stop(struct child *child)
{
	kill(-child->pid, SIGTERM);
	sleep_ms(GRACE_MS);
	kill(-child->pid, SIGKILL);
	/* One that hangs in the kernel must not hold up the restoring. */
	waitpid(child->pid, NULL, WNOHANG);
	child->pid = 0;
}

/* Returns when it ends, at the deadline, or sooner. */
int child_wait(struct child *child, int64_t deadline_ns)
{
	int64_t left = deadline_ns - now_ns();
	struct timespec timeout = { .tv_nsec = left < 0 ? 0 : left < POLL_NS ? left : POLL_NS };
	sigset_t ended;
	int status;

	sigemptyset(&ended);
	sigaddset(&ended, SIGCHLD);
	sigtimedwait(&ended, NULL, &timeout);
	if (interrupted()) {
		stop(child);
		return EXIT_FAILED;
	}
	if (waitpid(child->pid, &status, WNOHANG) <= 0)
		return EXIT_OK;
	child->pid = 0;
	if (!status)
		return EXIT_OK;
	return fail(EXIT_FAILED, "'%.60s' %s %d, so its time means nothing", *child->argv,
		    WIFEXITED(status) ? "exited with" : "died of signal",
		    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}
