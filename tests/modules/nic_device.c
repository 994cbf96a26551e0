// SPDX-License-Identifier: GPL-2.0-only
/*
 * nic0 receives real frames by NAPI, in a softirq or, once its "threaded" file says
 * so, in a thread. nic1 is where they can be bridged or routed to. Both count and
 * discard what they are given to send.
 */

#include <linux/etherdevice.h>
#include <linux/ip.h>
#include <linux/module.h>
#include <linux/sort.h>
#include <linux/udp.h>
#include <linux/version.h>
#include <linux/vmalloc.h>
#include <net/checksum.h>

#include "board.h"
#include "burn.h"
#include "nic.h"

#define MAX_QUEUES 16
#define RING 1024
#define MAX_PACKETS 400000
#define STACK_TIMES 1024
#define FRAME_BYTES 128

static bool pppoe;
module_param(pppoe, bool, 0644);
MODULE_PARM_DESC(pppoe, "the frames are a PPPoE session's, and not IPv4");

/* Otherwise they are for another host. A route lookup would wake RCU, and keep the tick going. */
static bool routed;
module_param(routed, bool, 0644);
MODULE_PARM_DESC(routed, "the frames are sent to nic0's address, from 10.1.1.2 for 10.1.2.2");

static struct queue {
	struct napi_struct napi;
	struct completion *last;
	u64 ring[RING];
	u32 head, tail, drops;
} queues[MAX_QUEUES];

static struct net_device *devices[2];
static u32 packet_loops, *latencies, stack_ns[STACK_TIMES];
static atomic_t served;

static struct sk_buff *make_frame(struct queue *queue)
{
	static const u8 stranger[ETH_ALEN] = { 2, 0, 0, 0, 0, 1 },
			peer[ETH_ALEN] = { 2, 0, 0, 0, 0, 2 };
	struct sk_buff *skb = napi_alloc_skb(&queue->napi, FRAME_BYTES);
	struct ethhdr *eth;
	struct iphdr *ip;

	if (!skb)
		return NULL;

	eth = skb_put_zero(skb, FRAME_BYTES);
	memcpy(eth->h_dest, routed ? devices[0]->dev_addr : stranger, ETH_ALEN);
	memcpy(eth->h_source, peer, ETH_ALEN);
	eth->h_proto = htons(pppoe ? ETH_P_PPP_SES : ETH_P_IP);

	ip = (void *)(eth + 1);
	*ip = (struct iphdr){
		.version = 4,
		.ihl = 5,
		.tot_len = htons(FRAME_BYTES - ETH_HLEN),
		.ttl = 64,
		.protocol = IPPROTO_UDP,
	};
	ip->saddr = htonl(0x0a010102);
	ip->daddr = htonl(0x0a010202);
	ip->check = ip_fast_csum(ip, ip->ihl);
	((struct udphdr *)(ip + 1))->len = htons(FRAME_BYTES - ETH_HLEN - sizeof(*ip));

	skb->protocol = eth_type_trans(skb, devices[0]);
	return skb;
}

/*
 * Work for half a packet. QEMU's CPUs take turns at one virtual time, so with several
 * the work is done when its time is up, and the others get their turns meanwhile.
 */
static void work(u64 *until_ns)
{
	if (board_really_slows()) {
		burn(packet_loops / 2);
		return;
	}

	*until_ns += board_stretch_ns(PACKET_NS / 2);
	while (ktime_get_ns() < *until_ns) {
		burn(max(packet_loops / 16, 1U));
#ifdef CONFIG_ARM
		asm volatile("yield");
#endif
	}
}

static void serve_one(struct queue *queue, u64 *until_ns)
{
	u32 number = atomic_inc_return(&served) - 1;
	struct sk_buff *skb = make_frame(queue);
	u64 ns;

	work(until_ns);
	ns = ktime_get_ns();
	if (skb)
		netif_receive_skb(skb);
	else
		queue->drops++;
	stack_ns[number % STACK_TIMES] = ktime_get_ns() - ns;
	work(until_ns);

	ns = ktime_get_ns() - queue->ring[queue->tail % RING];
	latencies[number % MAX_PACKETS] = min_t(u64, ns, U32_MAX);
}

static int serve(struct napi_struct *napi, int budget)
{
	struct queue *queue = container_of(napi, struct queue, napi);
	u64 until_ns = ktime_get_ns();
	struct completion *last;
	int done;

	/* Pairs with the release in nic_arrive(), for a thread on another CPU. */
	for (done = 0; done < budget && queue->tail != smp_load_acquire(&queue->head); done++) {
		serve_one(queue, &until_ns);
		WRITE_ONCE(queue->tail, queue->tail + 1);
	}

	if (done < budget && napi_complete_done(napi, done)) {
		last = xchg(&queue->last, NULL);
		if (last)
			complete(last);
	}
	return done;
}

void nic_arrive(unsigned int cpu, u32 packets, u64 at_ns, struct completion *last)
{
	struct queue *queue = &queues[cpu];
	u32 head = queue->head, room = RING - (head - READ_ONCE(queue->tail));

	queue->drops += packets - min(packets, room);
	for (packets = min(packets, room); packets; packets--)
		queue->ring[head++ % RING] = at_ns;
	/* After the ring; see serve(). */
	smp_store_release(&queue->head, head);

	WRITE_ONCE(queue->last, last);
	if (head != READ_ONCE(queue->tail) || last)
		napi_schedule(&queue->napi);
}

void nic_quiesce(void)
{
	int i;

	for (i = 0; i < nr_cpu_ids; i++) {
		WRITE_ONCE(queues[i].last, NULL);
		napi_synchronize(&queues[i].napi);
	}
}

void nic_reset(void)
{
	int i;

	atomic_set(&served, 0);
	for (i = 0; i < nr_cpu_ids; i++)
		queues[i].drops = 0;
}

static int compare(const void *a, const void *b)
{
	return (*(const u32 *)a > *(const u32 *)b) - (*(const u32 *)a < *(const u32 *)b);
}

struct nic_figures nic_figures(void)
{
	struct nic_figures figures = { .packets = atomic_read(&served) };
	u32 i, kept = min_t(u32, figures.packets, MAX_PACKETS);

	sort(latencies, kept, sizeof(*latencies), compare, NULL);
	figures.p50_us = latencies[kept / 2] / 1000;
	figures.p99_us = latencies[kept * 99 / 100] / 1000;

	kept = min_t(u32, kept, STACK_TIMES);
	sort(stack_ns, kept, sizeof(*stack_ns), compare, NULL);
	figures.stack_ns = stack_ns[kept / 2];

	for (i = 0; i < nr_cpu_ids; i++)
		figures.drops += queues[i].drops;
	return figures;
}

static netdev_tx_t transmit(struct sk_buff *skb, struct net_device *dev)
{
	dev->stats.tx_packets++;
	dev->stats.tx_bytes += skb->len;
	dev_consume_skb_any(skb);
	return NETDEV_TX_OK;
}

static const struct net_device_ops nic_ops = { .ndo_start_xmit = transmit };

/*
 * A packet is to take PACKET_NS in all, so find what making and dropping it takes.
 * A board that really slows is at its top clock, and the quickest try is undisturbed.
 */
static void calibrate(void)
{
	u32 burn_ns = U32_MAX, bare_ns = U32_MAX, loops = 4000;
	int i;

	for (i = 0; i < 20; i++) {
		u64 start = ktime_get_ns();

		burn(loops);
		burn_ns = min_t(u32, burn_ns, ktime_get_ns() - start);
		if (!board_really_slows())
			continue;

		local_bh_disable();
		start = ktime_get_ns();
		serve_one(queues, &start);
		bare_ns = min_t(u32, bare_ns, ktime_get_ns() - start);
		local_bh_enable();
	}
	packet_loops = loops * (PACKET_NS - (board_really_slows() ? bare_ns : 0)) /
		       max(burn_ns, 1U);
}

static struct net_device *add_device(void)
{
	struct net_device *dev = alloc_netdev(0, "nic%d", NET_NAME_ENUM, ether_setup);

	if (!dev)
		return NULL;

	dev->netdev_ops = &nic_ops;
	dev->flags |= IFF_NOARP;
	eth_hw_addr_random(dev);
	if (!register_netdev(dev))
		return dev;

	free_netdev(dev);
	return NULL;
}

static void remove_devices(void)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(devices) && devices[i]; i++) {
		unregister_netdev(devices[i]);
		free_netdev(devices[i]);
	}
	vfree(latencies);
}

int nic_device_init(void)
{
	int i;

	if (nr_cpu_ids > MAX_QUEUES)
		return -EINVAL;

	latencies = vzalloc(MAX_PACKETS * sizeof(*latencies));
	devices[0] = latencies ? add_device() : NULL;
	devices[1] = devices[0] ? add_device() : NULL;
	if (!devices[1]) {
		remove_devices();
		return -ENOMEM;
	}

	for (i = 0; i < nr_cpu_ids; i++) {
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
		netif_napi_add(devices[0], &queues[i].napi, serve, NAPI_POLL_WEIGHT);
#else
		netif_napi_add(devices[0], &queues[i].napi, serve);
#endif
		napi_enable(&queues[i].napi);
	}
	calibrate();
	return 0;
}

void nic_device_exit(void)
{
	int i;

	for (i = 0; i < nr_cpu_ids; i++)
		napi_disable(&queues[i].napi);
	remove_devices();
}
