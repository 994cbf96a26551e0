// SPDX-License-Identifier: GPL-2.0-only
/* Loading governors, and soekris's tunables. */

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "file.h"
#include "module.h"
#include "policy.h"

/* The first appears only once there is a cpufreq driver. */
static const char *tunables_dir(void)
{
	return exists(CPUFREQ_DIR "/" GOVERNOR) ? CPUFREQ_DIR "/" GOVERNOR :
						  MODULE_DIR "/parameters";
}

bool module_loaded(void)
{
	return exists("%s", tunables_dir());
}

static void exec_modprobe(const char *name, int output)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	execlp("modprobe", "modprobe", name, NULL);
	/* cron and su leave sbin out of PATH. */
	execl("/sbin/modprobe", "modprobe", name, NULL);
	execl("/usr/sbin/modprobe", "modprobe", name, NULL);
	_exit(127);
}

/* On failure @why has the first line of what modprobe said, if it said anything. */
bool module_load(const char *name, struct str *why)
{
	int ends[2], status = -1;
	pid_t child;

	if (pipe2(ends, O_CLOEXEC))
		return false;
	child = fork();
	if (!child)
		exec_modprobe(name, ends[1]);
	close(ends[1]);
	read_stream(ends[0], why, SIZE_MAX / 4);
	close(ends[0]);
	if (child > 0)
		waitpid(child, &status, 0);

	why->len = strcspn(why->data, "\n");
	why->data[why->len] = '\0';
	if (!why->len && WIFEXITED(status) && WEXITSTATUS(status) == 127)
		str_printf(why, "there is no modprobe");
	return !status;
}

/* The kernel refuses while a policy uses it, and then it should stay. */
void module_unload(const char *name)
{
	syscall(SYS_delete_module, name, O_NONBLOCK);
}

bool tunable_read(const char *name, char *text, size_t size)
{
	return read_attr(text, size, "%s/%s", tunables_dir(), name);
}

int tunable_write(const char *name, const char *text)
{
	return write_attr(text, "%s/%s", tunables_dir(), name);
}

void module_skips(struct freqs *skips)
{
	char text[ATTR_SIZE];

	tunable_read("skip_freqs", text, sizeof(text));
	skips->count = 0;
	freqs_from_sysfs(skips, text);
}
