// SPDX-License-Identifier: GPL-2.0-only
/* Packets that the machine could not keep up with. What a shaper drops on purpose is not here. */

#include "system/network.h"
#include "util/util.h"

/* The columns of /proc/net/dev. The first includes full backlogs, and what the NIC missed. */
#define RX_DROP 3
#define RX_FIFO 4
#define TX_DROP 11

long long network_drops(void)
{
	FILE *file = fopen("/proc/net/dev", "re");
	long long drops = 0;
	char line[512];

	if (!file)
		return -1;
	while (fgets(line, sizeof(line), file)) {
		char *field = strchr(line, ':');

		for (int i = 0; field && i <= TX_DROP; i++)
			drops += strtoull(field + 1, &field, 10) *
				 (i == RX_DROP || i == RX_FIFO || i == TX_DROP);
	}
	fclose(file);
	return drops;
}
