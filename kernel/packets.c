// SPDX-License-Identifier: GPL-2.0-only
/*
 * See packets as they arrive: a tap like tcpdump's, which reads none of them, on each device of
 * each namespace that takes them in. It comes before tc, netfilter, the bridge and flow offload,
 * in a softirq or in NAPI's thread alike.
 */

#include <linux/slab.h>
#include <linux/xarray.h>

#include "../gov_soekris.h"

struct soekris_tap {
	struct rcu_head rcu;
	struct packet_type type; /* holds no reference to its device */
};

/* By the address of the device. */
static DEFINE_XARRAY(soekris_taps);

static int soekris_receive(struct sk_buff *skb, struct net_device *dev, struct packet_type *tap,
			   struct net_device *first_dev)
{
	soekris_sampler_packet(dev);
	if (!soekris_sole_receiver(skb, tap)) {
		consume_skb(skb);
		return NET_RX_SUCCESS;
	}

	/* No protocol wants it, and but for us the kernel would have said so. */
	dev_core_stats_rx_dropped_inc(dev);
	kfree_skb(skb);
	return NET_RX_DROP;
}

/*
 * Bridges, VLANs, veth and the like pass on what a device or a task has brought, and those are
 * seen. A tap there would cost each hop, and make the kernel copy what was sent with zero copy.
 */
static bool soekris_only_passes_on(const struct net_device *dev)
{
	return (dev->priv_flags & IFF_NO_QUEUE) && !dev->dev.parent;
}

/* Without memory for it, the watchdog is all that there is. */
static void soekris_tap(struct net_device *dev)
{
	struct soekris_tap *tap = kzalloc(sizeof(*tap), GFP_KERNEL);

	if (!tap || xa_insert(&soekris_taps, (unsigned long)dev, tap, GFP_KERNEL)) {
		kfree(tap);
		return;
	}
	tap->type.type = htons(ETH_P_ALL);
	tap->type.dev = dev;
	tap->type.func = soekris_receive;
	/* Or else each packet that is sent would be cloned. */
	tap->type.ignore_outgoing = true;
	dev_add_pack(&tap->type);
}

/* A device that moves to another namespace leaves the old one first. */
static int soekris_device_event(struct notifier_block *block, unsigned long event, void *info)
{
	struct net_device *dev = netdev_notifier_info_to_dev(info);
	struct soekris_tap *tap;

	if (event == NETDEV_REGISTER && !soekris_only_passes_on(dev))
		soekris_tap(dev);
	tap = event == NETDEV_UNREGISTER ? xa_erase(&soekris_taps, (unsigned long)dev) : NULL;
	if (tap) {
		__dev_remove_pack(&tap->type);
		kfree_rcu(tap, rcu);
	}
	return NOTIFY_DONE;
}

/* The notifier is told of the devices that exist as it comes and goes. That takes RTNL. */
void soekris_packets_watch(bool wanted)
{
	static struct notifier_block notifier = { .notifier_call = soekris_device_event };
	static bool listening;

	if (!IS_ENABLED(CONFIG_NET) || wanted == listening)
		return;

	if (listening) {
		unregister_netdevice_notifier(&notifier);
		/* The module may go next. */
		synchronize_net();
	}
	listening = wanted && !register_netdevice_notifier(&notifier);
}
