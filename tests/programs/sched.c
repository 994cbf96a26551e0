// SPDX-License-Identifier: GPL-2.0-only
/* sched nice|fifo PRIORITY COMMAND...: Debian's BusyBox has neither nice nor chrt. */

#include <err.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct sched_param param;

	if (argc < 4)
		errx(2, "wanted nice or fifo, a priority and a command");

	param.sched_priority = atoi(argv[2]);
	if (strcmp(argv[1], "fifo") ? setpriority(PRIO_PROCESS, 0, param.sched_priority) :
				      sched_setscheduler(0, SCHED_FIFO, &param))
		err(1, "%s %s", argv[1], argv[2]);

	execvp(argv[3], argv + 3);
	err(1, "%s", argv[3]);
}
