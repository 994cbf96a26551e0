// SPDX-License-Identifier: GPL-2.0-only
/*
 * The owner's command: started without a shell, and never left running.
 *
 * Each run has a keeper, a process between this one and the command. It inherits whatever the
 * command leaves behind, daemons too, and ends all that when the command or this process ends.
 */

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/compare/live.h"
#include "util/output.h"
#include "util/process.h"

/* How long to wait after SIGTERM, and again after SIGKILL: a process may hang in the kernel. */
#define GRACE_SECONDS 0.5
#define POLL_MS 10

struct run {
	pid_t pid;
	int err; /* why it could not start */
	int status;
	double began, ended; /* each is 0 until it has happened */
};

/* Returns in both, as fork() does. The child gets @signal when the parent dies. */
static pid_t fork_bound(int signal)
{
	pid_t parent = getpid(), pid = fork();

	if (pid)
		return pid;
	/* Away from the terminal, and from a signal to the parent's whole group. */
	setsid();
	prctl(PR_SET_PDEATHSIG, signal);
	if (getppid() != parent)
		_exit(EXIT_FAILED);
	return 0;
}

/* Forking is itself load, so the pause of @rest_seconds comes here, after both forks. */
static void execute(const struct child *child, double rest_seconds, bool quiet)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (null < 0)
		child->run->err = errno;
	for (int fd = STDIN_FILENO; fd <= (quiet ? STDERR_FILENO : STDOUT_FILENO); fd++)
		dup2(null, fd);
	if (null >= 0 && sleep_for(rest_seconds)) {
		child->run->began = time_now();
		child->run->err = become(*child->argv, child->argv);
	}
	_exit(EXIT_FAILED);
}

/* Returns whether any child is left. */
static bool reap(struct run *run)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (pid == run->pid) {
			run->ended = time_now();
			run->status = status;
		}
	}
	return !pid;
}

/* Signals the command's process group, and the orphans outside it that the keeper has adopted. */
static void signal_all(const struct run *run, int signal)
{
	kill(-run->pid, signal);
	for_each_path(path, "/proc/[0-9]*") {
		pid_t pid = first_number(*path);

		if (parent_of(pid) == getpid() && getpgid(pid) != run->pid)
			kill(pid, signal);
	}
}

static void end_all(struct run *run)
{
	double deadline = time_now() + GRACE_SECONDS;

	if (reap(run))
		signal_all(run, SIGTERM);
	while (reap(run) && time_now() < deadline + GRACE_SECONDS) {
		/* Repeatedly, as the keeper adopts the children of each process that dies. */
		if (time_now() > deadline)
			signal_all(run, SIGKILL);
		sleep_ms(POLL_MS);
	}
}

static void keep(const struct child *child, double rest_seconds, bool quiet)
{
	struct run *run = child->run;
	pid_t pid;

	prctl(PR_SET_CHILD_SUBREAPER, 1UL);
	pid = fork_bound(SIGKILL);
	if (!pid)
		execute(child, rest_seconds, quiet);
	if (pid < 0) {
		run->err = errno;
		_exit(EXIT_FAILED);
	}
	run->pid = pid;
	while (!run->ended && wait_for_child(INT32_MAX))
		reap(run);
	end_all(run);
	_exit(EXIT_OK);
}

int child_start(struct child *child, double rest_seconds, bool quiet)
{
	child->run = mmap(NULL, sizeof(*child->run), PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	child->keeper = child->run == MAP_FAILED ? -1 : fork_bound(SIGTERM);
	if (!child->keeper)
		keep(child, rest_seconds, quiet);
	return child->keeper < 0 ? fail(EXIT_FAILED, "cannot fork: %s", strerror(errno)) : EXIT_OK;
}

static int judge_run(const char *name, const struct run *run)
{
	if (run->err)
		return fail(EXIT_INPUT, "cannot run '%.60s': %s%s", name, strerror(run->err),
			    strchr(name, ' ') ? "; for a shell's line, use: -- sh -c 'LINE'" : "");
	if (!run->status)
		return EXIT_OK;
	return fail(EXIT_FAILED, "'%.60s' %s %d, so its time means nothing", name,
		    WIFEXITED(run->status) ? "exited with" : "died of signal",
		    WIFEXITED(run->status) ? WEXITSTATUS(run->status) : WTERMSIG(run->status));
}

/* Returns when the command ends, or at @deadline; it may also return early. */
int child_wait(struct child *child, double deadline)
{
	bool stopping = !wait_for_child(deadline - time_now());
	struct run run;
	int status;

	if (stopping)
		kill(child->keeper, SIGTERM);
	if (waitpid(child->keeper, &status, stopping ? 0 : WNOHANG) <= 0)
		return EXIT_OK;
	run = *child->run;
	munmap(child->run, sizeof(run));
	child->keeper = 0;
	child->seconds = run.ended - run.began;
	/* If the keeper was killed, only the command died with it, so kill the command's group. */
	if (WIFSIGNALED(status)) {
		run.status = status;
		if (run.pid)
			kill(-run.pid, SIGKILL);
	}
	return stopping ? EXIT_FAILED : judge_run(*child->argv, &run);
}
