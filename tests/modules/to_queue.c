// SPDX-License-Identifier: GPL-2.0-only
/* While it is loaded, every IPv4 packet for this host goes to NFQUEUE 0, as for an inline IDS. */

#include <linux/module.h>
#include <linux/netfilter.h>
#include <net/net_namespace.h>

static unsigned int to_queue(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	return NF_QUEUE_NR(0);
}

static const struct nf_hook_ops ops = {
	.hook = to_queue,
	.pf = NFPROTO_IPV4,
	.hooknum = NF_INET_LOCAL_IN,
};

static int __init to_queue_init(void)
{
	return nf_register_net_hook(&init_net, &ops);
}
module_init(to_queue_init);

static void __exit to_queue_exit(void)
{
	nf_unregister_net_hook(&init_net, &ops);
	synchronize_net();
}
module_exit(to_queue_exit);

MODULE_DESCRIPTION("Send packets to an NFQUEUE");
MODULE_LICENSE("GPL");
