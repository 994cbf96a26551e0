/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_SPAWN_H
#define SOEKRISCTL_SPAWN_H

#include <sys/types.h>

#include "util/util.h"

/*
 * Starts a program, with no signal held. Its descriptors from @first to @last become @fd.
 * Returns its process, or a negative errno.
 */
pid_t spawn(const char *path, char *const *argv, int fd, int first, int last, bool own_session);

#endif
