// SPDX-License-Identifier: GPL-2.0-only
/*
 * See packets as they arrive: a tap like tcpdump's, which reads none of them. It comes before
 * tc, netfilter, the bridge and flow offload, in a softirq or in NAPI's thread alike.
 */

#include <linux/delay.h>
#include <net/net_namespace.h>
#include <net/netns/generic.h>

#include "../gov_soekris.h"

static unsigned int soekris_net_id;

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

static int soekris_tap(struct net *net)
{
	struct packet_type *tap = net_generic(net, soekris_net_id);

	tap->type = htons(ETH_P_ALL);
	tap->func = soekris_receive;
	/* Or else each packet that is sent would be cloned. */
	tap->ignore_outgoing = true;
	if (soekris_tap_needed(tap, net))
		dev_add_pack(tap);
	return 0;
}

static void soekris_untap(struct net *net)
{
	struct packet_type *tap = net_generic(net, soekris_net_id);

	if (soekris_tap_needed(tap, net))
		__dev_remove_pack(tap);
}

static struct pernet_operations soekris_net_ops = {
	.init = soekris_tap,
	/* One grace period follows this, for all the namespaces together. */
	.pre_exit = soekris_untap,
	.id = &soekris_net_id,
	.size = sizeof(struct packet_type),
};

void soekris_packets_watch(bool wanted)
{
	static bool tapped;

	if (!IS_ENABLED(CONFIG_NET) || wanted == tapped)
		return;

	/* If we are built in, a driver may have come before the network core. */
	while (system_state < SYSTEM_RUNNING)
		msleep(100);

	if (tapped)
		unregister_pernet_subsys(&soekris_net_ops);
	tapped = wanted && !register_pernet_subsys(&soekris_net_ops);
}
