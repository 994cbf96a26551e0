/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_CHILD_H
#define SOEKRISCTL_CHILD_H

#include <sys/types.h>

#include "util/util.h"

/* A run of the owner's command, while signals are held. */
struct child {
	char **argv;
	pid_t pid; /* 0 once it has ended */
};

/* These report their errors, and return an exit code. child_wait() fails if interrupted. */
int child_start(struct child *child, bool quiet);
int child_wait(struct child *child, double deadline);

#endif
