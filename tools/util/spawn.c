// SPDX-License-Identifier: GPL-2.0-only
/* Starting another program, without a shell. */

#include <signal.h>
#include <spawn.h>
#include <unistd.h>

#include "util/spawn.h"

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
