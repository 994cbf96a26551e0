// SPDX-License-Identifier: GPL-2.0-only
/* While it is loaded, a tap takes every packet that comes or goes, as "tcpdump -i any" does. */

#include <linux/module.h>
#include <linux/netdevice.h>

static int sniff(struct sk_buff *skb, struct net_device *dev, struct packet_type *tap,
		 struct net_device *orig_dev)
{
	consume_skb(skb);
	return NET_RX_SUCCESS;
}

static struct packet_type tap = {
	.type = htons(ETH_P_ALL),
	.func = sniff,
	.af_packet_net = &init_net,
};

static int __init sniffer_init(void)
{
	dev_add_pack(&tap);
	return 0;
}
module_init(sniffer_init);

static void __exit sniffer_exit(void)
{
	dev_remove_pack(&tap);
}
module_exit(sniffer_exit);

MODULE_DESCRIPTION("Another packet tap");
MODULE_LICENSE("GPL");
