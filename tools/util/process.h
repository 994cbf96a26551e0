/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_PROCESS_H
#define SOEKRISCTL_PROCESS_H

#include <signal.h>

#include "util/util.h"

/* Asks another soekrisctl to stop and free the lock. Any other process ignores it by default. */
#define SIGNAL_GIVE_WAY SIGURG

void signals_hold(void);
bool interrupted(void);
bool interrupted_fatally(void);
const char *interruption(void);
bool sleep_until(double deadline);
bool sleep_for(double seconds);
bool wait_for_child(double seconds);
void signals_release(void);

/* From now on SIGNAL_GIVE_WAY makes interrupted() true, but it never ends the program. */
void signals_heed_give_way(void);

/*
 * While signals are held, nothing would end a write to a reader that has stopped. Between a call
 * with true and one with false, such a write fails with EINTR after half a second. Pairs of calls
 * may nest.
 */
void writes_time_out(bool on);

pid_t parent_of(pid_t pid);

/* Runs a program in place of this one, with no signal held. Returns the errno of a failure. */
int become(const char *path, char *const *argv);

#endif
