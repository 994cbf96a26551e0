/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_PROCESS_H
#define SOEKRISCTL_PROCESS_H

#include <sys/types.h>

#include "util/util.h"

void signals_hold(void);
bool interrupted(void);
bool sleep_until(double deadline);
bool sleep_for(double seconds);
void wait_for_child(double seconds);
void signals_release(void);

/*
 * Starts a program, with no signal held. Its descriptors from @first to @last become @fd.
 * Returns its process, or a negative errno.
 */
pid_t spawn(const char *path, char *const *argv, int fd, int first, int last, bool own_session);

#endif
