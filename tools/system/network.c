// SPDX-License-Identifier: GPL-2.0-only
/* Packets that the machine could not keep up with. What a shaper drops on purpose is not here. */

#include "system/network.h"
#include "util/file.h"
#include "util/util.h"

#define DEV_LIMIT (16 * 1024 * 1024)

/* The columns of /proc/net/dev. The first includes full backlogs, and what the NIC missed. */
#define RX_DROP 3
#define RX_FIFO 4
#define TX_DROP 11

double network_drops(void)
{
	char *field = read_file("/proc/net/dev", DEV_LIMIT, NULL);
	double drops = *field ? 0 : -1;

	while ((field = strchr(field, ':')))
		drops += sum_columns(++field, 1 << RX_DROP | 1 << RX_FIFO | 1 << TX_DROP);
	return drops;
}
