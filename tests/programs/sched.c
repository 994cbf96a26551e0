// SPDX-License-Identifier: GPL-2.0-only
/*
 * sched nice|fifo PRIORITY COMMAND...   Debian's BusyBox has neither nice nor chrt
 * sched deadline PERCENT COMMAND...     that share of every 10 ms
 * sched turn PRIORITY US                sleep 500 ms, spin so long, and go on under SCHED_FIFO
 */

#include <err.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "../modules/burn.h"

#define POLICY_DEADLINE 6
#define PERIOD_NS 10000000

static int fifo(int priority)
{
	return sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ priority });
}

static int deadline(int percent)
{
	struct {
		uint32_t size, policy;
		uint64_t flags;
		uint32_t nice, priority;
		uint64_t runtime, deadline, period;
	} attr = { sizeof(attr), POLICY_DEADLINE, 0, 0, 0, PERIOD_NS / 100 * percent,
		   PERIOD_NS,	 PERIOD_NS };

	return syscall(SYS_sched_setattr, 0, &attr, 0);
}

static int64_t now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static void turn(int priority, int us)
{
	usleep(500000);
	for (int64_t until = now_us() + us; now_us() < until;)
		burn(5);
	if (fifo(priority))
		err(1, "fifo %d", priority);
	for (;;)
		burn(1000);
}

int main(int argc, char **argv)
{
	int number, failed;

	if (argc < 4)
		errx(2, "wanted nice, fifo, deadline or turn, a number, and what to do");

	number = atoi(argv[2]);
	if (!strcmp(argv[1], "turn"))
		turn(number, atoi(argv[3]));
	if (!strcmp(argv[1], "fifo"))
		failed = fifo(number);
	else if (!strcmp(argv[1], "deadline"))
		failed = deadline(number);
	else
		failed = setpriority(PRIO_PROCESS, 0, number);
	if (failed)
		err(1, "%s %s", argv[1], argv[2]);

	execvp(argv[3], argv + 3);
	err(1, "%s", argv[3]);
}
