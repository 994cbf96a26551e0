/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_PROCESS_H
#define SOEKRISCTL_PROCESS_H

#include <signal.h>

#include "util/util.h"

/* From one soekrisctl to another. A process that does not expect it ignores it. */
#define SIGNAL_GIVE_WAY SIGURG

void signals_hold(void);
bool interrupted(void);
bool interrupted_fatally(void);
const char *interruption(void);
bool sleep_until(double deadline);
bool sleep_for(double seconds);
bool wait_for_child(double seconds);
void signals_release(void);

/* SIGNAL_GIVE_WAY then interrupts as the others do, but does not end the program. */
void signals_heed_give_way(void);

/*
 * While signals are held, nothing would end a write to a reader that has stopped. Between
 * a call with true and one with false, it fails with EINTR after half a second. Pairs nest.
 */
void writes_time_out(bool on);

pid_t parent_of(pid_t pid);

/* Runs a program in place of this one, with no signal held. Returns the errno of a failure. */
int become(const char *path, char *const *argv);

#endif
