// SPDX-License-Identifier: GPL-2.0-only
/*
 * nic0 receives real frames by NAPI, in a softirq or, once its "threaded" file says
 * so, in a thread. nic1 is where they can be bridged or routed to. Both count and
 * discard what they are given to send. With the protocol ETH_P_XDSA, nic0 is the
 * conduit of a switch, as under DSA, and nic1 the port at which its frames arrive again.
 */

#include <linux/delay.h>
#include <linux/etherdevice.h>
#include <linux/if_vlan.h>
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

static ushort protocol = ETH_P_IP;
module_param(protocol, ushort, 0644);
MODULE_PARM_DESC(protocol, "the frames' EtherType");

static ushort vlan;
module_param(vlan, ushort, 0644);
MODULE_PARM_DESC(vlan, "the frames' VLAN, or 0 for none");

static bool followed;
module_param(followed, bool, 0644);
MODULE_PARM_DESC(followed, "a frame's latency includes its wait in any queue, such as a shaper's");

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

/**
 * struct trailer - the last bytes of a frame
 * @head: the buffer in which it was made
 * @at_ns: when it arrived
 * @number: its place in the run
 */
struct trailer {
	void *head;
	u64 at_ns;
	u32 number;
} __packed;

static struct net_device *devices[2];
static u32 packet_loops, *latencies, stack_ns[STACK_TIMES];
static atomic_t served, copies, under_way;

static struct trailer *trailer_of(const struct sk_buff *skb)
{
	return (struct trailer *)skb_tail_pointer(skb) - 1;
}

static void note_latency(u32 number, u64 at_ns)
{
	latencies[number % MAX_PACKETS] = min_t(u64, ktime_get_ns() - at_ns, U32_MAX);
}

/* Of this and the end of the frame's work, the later one counts. */
static void frame_ends(struct sk_buff *skb)
{
	note_latency(trailer_of(skb)->number, trailer_of(skb)->at_ns);
	atomic_dec(&under_way);
}

static struct sk_buff *make_frame(struct queue *queue, u32 number, u64 at_ns)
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
	eth->h_proto = htons(protocol);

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
	*trailer_of(skb) = (struct trailer){ skb->head, at_ns, number };

	eth_type_trans(skb, devices[0]);
	skb->protocol = htons(protocol);
	if (vlan)
		__vlan_hwaccel_put_tag(skb, htons(ETH_P_8021Q), vlan);
	if (followed) {
		atomic_inc(&under_way);
		skb->destructor = frame_ends;
	}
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
#if defined(CONFIG_ARM) || defined(CONFIG_ARM64)
		asm volatile("yield");
#endif
	}
}

static void serve_one(struct queue *queue, u64 *until_ns)
{
	u32 number = atomic_inc_return(&served) - 1;
	u64 ns, at_ns = queue->ring[queue->tail % RING];
	struct sk_buff *skb = make_frame(queue, number, at_ns);

	work(until_ns);
	ns = ktime_get_ns();
	if (skb)
		netif_receive_skb(skb);
	else
		queue->drops++;
	stack_ns[number % STACK_TIMES] = ktime_get_ns() - ns;
	work(until_ns);
	note_latency(number, at_ns);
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
	while (atomic_read(&under_way))
		msleep(20);
}

void nic_reset(void)
{
	int i;

	atomic_set(&served, 0);
	atomic_set(&copies, 0);
	for (i = 0; i < nr_cpu_ids; i++)
		queues[i].drops = 0;
}

static int compare(const void *a, const void *b)
{
	return (*(const u32 *)a > *(const u32 *)b) - (*(const u32 *)a < *(const u32 *)b);
}

struct nic_figures nic_figures(void)
{
	struct nic_figures figures = { .packets = atomic_read(&served),
				       .copies = atomic_read(&copies) };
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
	/* The bit outlasts the clone, which skb_cloned() does not. */
	if (skb->cloned || trailer_of(skb)->head != skb->head)
		atomic_inc(&copies);
	dev->stats.tx_packets++;
	dev->stats.tx_bytes += skb->len;
	dev_consume_skb_any(skb);
	return NETDEV_TX_OK;
}

static const struct net_device_ops nic_ops = { .ndo_start_xmit = transmit };

static int pass_to_port(struct sk_buff *skb, struct net_device *dev, struct packet_type *type,
			struct net_device *orig_dev)
{
	skb = skb_share_check(skb, GFP_ATOMIC);
	if (!skb)
		return NET_RX_DROP;

	skb->dev = devices[1];
	skb->protocol = htons(ETH_P_IP);
	return netif_receive_skb(skb);
}

static struct packet_type conduit = { .type = htons(ETH_P_XDSA), .func = pass_to_port };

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
	dev_add_pack(&conduit);
	calibrate();
	return 0;
}

void nic_device_exit(void)
{
	int i;

	for (i = 0; i < nr_cpu_ids; i++)
		napi_disable(&queues[i].napi);
	dev_remove_pack(&conduit);
	remove_devices();
}
