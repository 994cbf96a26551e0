// SPDX-License-Identifier: GPL-2.0-only
/* Loading governors, and soekris's tunables. */

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/module.h"
#include "system/policy.h"
#include "util/file.h"
#include "util/output.h"
#include "util/process.h"

#define MODPROBE_OUTPUT_LIMIT (1024 * 1024)

/* The directory under cpufreq/ appears only once there is a cpufreq driver. */
static const char *tunables_dir(void)
{
	return exists(CPUFREQ_DIR "/" GOVERNOR) ? CPUFREQ_DIR "/" GOVERNOR :
						  MODULE_DIR "/parameters";
}

bool module_loaded(void)
{
	return exists("%s", tunables_dir());
}

int module_too_old(const char *what)
{
	return fail(EXIT_NO_MODULE, "the loaded module is too old for %s, and needs reloading: %s",
		    what,
		    "reboot, or run 'soekrisctl disable', 'rmmod " MODULE "' and enable again");
}

/* Looks wherever OpenWrt, "make install", DKMS or the kernel's tree puts this kernel's module. */
bool module_installed(void)
{
	static const char *const places[] = { ".", "*", "updates/dkms", "kernel/drivers/cpufreq" };
	struct utsname system;

	uname(&system);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		if (any_path(TEXT("/lib/modules/%s/%s/" MODULE ".ko*", system.release, places[i])))
			return true;
	return module_loaded();
}

/* Empty if it is not loaded, or if the kernel strips versions. */
struct page module_version(void)
{
	return read_attr(MODULE_DIR "/version");
}

/*
 * Returns the first line of what modprobe said. The caller looks
 * whether the governor has appeared: modprobe may have been told to do nothing.
 */
struct page module_load(const char *name)
{
	__freed char *said = NULL;
	/* cron and su leave sbin out of PATH. */
	static const char *const paths[] = { "modprobe", "/sbin/modprobe", "/usr/sbin/modprobe" };
	char *const args[] = { (char *)*paths, (char *)name, NULL };
	pid_t child;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return page_format("%s", strerror(errno));
	child = fork();
	if (!child) {
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
			become(paths[i], args);
		dprintf(ends[1], "there is no modprobe");
		_exit(EXIT_FAILED);
	}
	close(ends[1]);
	said = read_stream(ends[0], MODPROBE_OUTPUT_LIMIT, NULL);
	close(ends[0]);
	if (child < 0)
		return page_format("cannot fork");
	waitpid(child, NULL, 0);
	return page_format("%.*s", (int)strcspn(said, "\n"), said);
}

/* Failure is ignored: the kernel refuses while a policy uses the module, which should then stay. */
void module_unload(const char *name)
{
	syscall(SYS_delete_module, name, O_NONBLOCK);
}

bool tunable_exists(const char *name)
{
	return exists("%s/%s", tunables_dir(), name);
}

struct page tunable_read(const char *name)
{
	return read_attr("%s/%s", tunables_dir(), name);
}

int tunable_write(const char *name, const char *text)
{
	return write_attr(text, TEXT("%s/%s", tunables_dir(), name));
}

struct freqs module_skips(void)
{
	return freqs_from_sysfs(tunable_read("skip_freqs").text);
}

int debugfs_open(const char *command, const char *file, int *fd)
{
	if (geteuid())
		return fail(EXIT_NO_ROOT, "'%s' reads debugfs, so run it as root, or with sudo",
			    command);
	*fd = open(file, O_RDONLY | O_CLOEXEC);
	if (*fd >= 0)
		return EXIT_OK;
	if (errno == EBUSY)
		return fail(EXIT_FAILED, "another recording is running");
	if (errno != ENOENT)
		return fail(EXIT_FAILED, "cannot read %s: %s", file, strerror(errno));
	if (!module_loaded())
		return fail(EXIT_NO_MODULE,
			    "soekris is not loaded; 'soekrisctl enable' turns it on");
	if (!exists("/sys/kernel/debug"))
		return fail(EXIT_FAILED, "'%s' needs a kernel with debugfs", command);
	if (exists(DEBUG_DIR))
		return module_too_old(command);
	return fail(EXIT_FAILED, "%s is missing: run '%s'", file,
		    "mount -t debugfs none /sys/kernel/debug");
}
