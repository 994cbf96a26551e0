// SPDX-License-Identifier: GPL-2.0-only
/* Loading governors, and soekris's tunables. */

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/module.h"
#include "system/policy.h"
#include "util/file.h"

#define MODPROBE_OUTPUT_LIMIT (1024 * 1024)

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

/* Such a module starts with the board's skips. An older one starts with none. */
bool module_knows_board(const char *name)
{
	char known[NAME_SIZE];

	return read_attr(known, sizeof(known), MODULE_DIR "/parameters/board") &&
	       !strcmp(known, name);
}

/* For the running kernel, wherever OpenWrt, "make install", DKMS or the kernel's tree puts it. */
bool module_installed(void)
{
	static const char *const places[] = { ".", "*", "updates/dkms", "kernel/drivers/cpufreq" };
	bool installed = module_loaded();
	struct utsname system;
	glob_t found;

	uname(&system);
	for (size_t i = 0; i < ARRAY_SIZE(places) && !installed; i++) {
		find_paths(&found, "/lib/modules/%s/%s/" MODULE ".ko*", system.release, places[i]);
		installed = found.gl_pathc;
		globfree(&found);
	}
	return installed;
}

/* Empty if it is not loaded, or if the kernel strips versions. */
void module_version(char *text, size_t size)
{
	read_attr(text, size, MODULE_DIR "/version");
}

/* Returns its process, or 0. */
static pid_t spawn_modprobe(const char *name, int output)
{
	/* cron and su leave sbin out of PATH. */
	static const char *const paths[] = { "modprobe", "/sbin/modprobe", "/usr/sbin/modprobe" };
	char *const args[] = { (char *)*paths, (char *)name, NULL };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	pid_t child = 0;
	sigset_t none;

	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
	for (size_t i = 0; i < ARRAY_SIZE(paths) && !child; i++)
		if (posix_spawnp(&child, paths[i], &actions, &attributes, args, environ))
			child = 0;
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return child;
}

/*
 * Returns the first line of what modprobe said, to be freed. The caller looks
 * whether the governor has appeared: modprobe may have been told to do nothing.
 */
char *module_load(const char *name)
{
	int ends[2];
	pid_t child;
	char *said;

	if (pipe2(ends, O_CLOEXEC))
		return xasprintf("%m");
	child = spawn_modprobe(name, ends[1]);
	close(ends[1]);
	read_stream(ends[0], &said, MODPROBE_OUTPUT_LIMIT);
	close(ends[0]);
	*strchrnul(said, '\n') = '\0';
	if (child)
		waitpid(child, NULL, 0);
	else
		append(&said, "there is no modprobe");
	return said;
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

int module_write_skips(const struct freqs *skips)
{
	__freed char *text = freqs_to_sysfs(skips);

	return tunable_write("skip_freqs", text);
}
