// SPDX-License-Identifier: GPL-2.0-only
/* The owner's command: started without a shell, and never left running. */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cmd/compare/live.h"
#include "util/output.h"
#include "util/process.h"

/* How soon a signal is noticed, and how long the command then has to tidy up. */
#define POLL_SECONDS 0.25
#define GRACE_MS 500

/* It gets a session of its own, so that all that it starts can be ended with it. */
int child_start(struct child *child, bool quiet)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	pid_t pid = null < 0 ? -errno :
			       spawn(*child->argv, child->argv, null, STDIN_FILENO,
				     quiet ? STDERR_FILENO : STDOUT_FILENO, true);

	close(null);
	if (pid > 0) {
		child->pid = pid;
		return EXIT_OK;
	}
	return fail(EXIT_INPUT, "cannot run '%.60s': %s%s", *child->argv, strerror(-pid),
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
int child_wait(struct child *child, double deadline)
{
	double left = deadline - time_now();
	int status;

	wait_for_child(left < POLL_SECONDS ? left : POLL_SECONDS);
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
