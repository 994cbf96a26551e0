// SPDX-License-Identifier: GPL-2.0-only
/* While it is loaded, a tap on each NIC takes what comes and goes, as tcpdump's does. */

#include <linux/module.h>
#include <linux/netdevice.h>

static int sniff(struct sk_buff *skb, struct net_device *dev, struct packet_type *tap,
		 struct net_device *orig_dev)
{
	consume_skb(skb);
	return NET_RX_SUCCESS;
}

static struct packet_type taps[] = {
	[0 ... 1] = { .type = htons(ETH_P_ALL), .func = sniff },
};

static int __init sniffer_init(void)
{
	taps[0].dev = dev_get_by_name(&init_net, "nic0");
	taps[1].dev = dev_get_by_name(&init_net, "nic1");
	dev_add_pack(&taps[0]);
	dev_add_pack(&taps[1]);
	return 0;
}
module_init(sniffer_init);

static void __exit sniffer_exit(void)
{
	dev_remove_pack(&taps[0]);
	dev_remove_pack(&taps[1]);
	dev_put(taps[0].dev);
	dev_put(taps[1].dev);
}
module_exit(sniffer_exit);

MODULE_DESCRIPTION("Another packet tap");
MODULE_LICENSE("GPL");
