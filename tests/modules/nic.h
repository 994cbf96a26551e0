/* SPDX-License-Identifier: GPL-2.0-only */
/* The test NIC: a device with a queue for each CPU, and the traffic that arrives at it. */
#ifndef _NIC_H
#define _NIC_H

#include <linux/netdevice.h>

/* What a packet costs at the top clock, if the kernel only drops it. */
#define PACKET_NS 40000

/**
 * struct nic_figures - a run's
 * @packets: those that were served
 * @drops: those that found the ring full
 * @p50_us: the median time from arrival to the end of the work
 * @p99_us: its 99th percentile
 * @stack_ns: the median time that the kernel took over one
 * @copies: those that had been cloned or copied by the time that they were sent on
 */
struct nic_figures {
	u32 packets;
	u32 drops;
	u32 p50_us;
	u32 p99_us;
	u32 stack_ns;
	u32 copies;
};

int nic_device_init(void);
void nic_device_exit(void);
void nic_reset(void);
/* In the interrupt of @cpu's queue. @last, if given, is completed once all are served. */
void nic_arrive(unsigned int cpu, u32 packets, u64 at_ns, struct completion *last);
void nic_quiesce(void);
struct nic_figures nic_figures(void);

#endif /* _NIC_H */
