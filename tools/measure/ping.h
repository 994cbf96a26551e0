/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_PING_H
#define SOEKRISCTL_PING_H

#include "util/unknown.h"
#include "util/util.h"

struct probe {
	double sent;
	float ms; /* UNKNOWN until it is answered */
	int tag;
};

/* Echo requests to one host. All zeroes is none. */
struct pinger {
	int fd;
	bool ipv6;
	struct probe *probes;
	size_t count;
};

/* It reports its errors, and returns an exit code. The host must answer. */
int ping_open(struct pinger *pinger, const char *host);
void ping_send(struct pinger *pinger, int tag);
void ping_collect(struct pinger *pinger);

#endif
