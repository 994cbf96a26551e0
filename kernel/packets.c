// SPDX-License-Identifier: GPL-2.0-only
/*
 * See packets as they arrive: a netfilter ingress hook on every device of every
 * namespace, while any policy is ours. It comes before the bridge, PPPoE and flow
 * offload, in a softirq or in NAPI's thread alike, and does not look at the packet.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/netdevice.h>
#include <linux/netfilter.h>
#include <linux/slab.h>

#include "../gov_soekris.h"

#ifdef CONFIG_NETFILTER_INGRESS

/**
 * struct soekris_tap - the hook on one device, which holds no reference to it
 * @rcu: netfilter's readers may outlast the hook
 * @node: in soekris_taps
 * @ops: the hook
 */
struct soekris_tap {
	struct rcu_head rcu;
	struct list_head node;
	struct nf_hook_ops ops;
};

/* Under RTNL, as the notifier is. */
static LIST_HEAD(soekris_taps);
/* The policies that are ours. */
static atomic_t soekris_users;

static unsigned int soekris_ingress(void *priv, struct sk_buff *skb,
				    const struct nf_hook_state *state)
{
	soekris_sampler_packet();
	return NF_ACCEPT;
}

static void soekris_tap(struct net_device *dev)
{
	struct soekris_tap *tap = kzalloc(sizeof(*tap), GFP_KERNEL);

	if (tap) {
		tap->ops = (struct nf_hook_ops){
			.hook = soekris_ingress,
			.dev = dev,
			.pf = NFPROTO_NETDEV,
			.hooknum = NF_NETDEV_INGRESS,
			.priority = INT_MIN,
		};
		if (!nf_register_net_hook(dev_net(dev), &tap->ops)) {
			list_add(&tap->node, &soekris_taps);
			return;
		}
	}

	kfree(tap);
	pr_warn_ratelimited("packets on %s will be noticed late\n", dev->name);
}

static void soekris_untap(struct net_device *dev)
{
	struct soekris_tap *tap;

	list_for_each_entry(tap, &soekris_taps, node) {
		if (tap->ops.dev == dev) {
			nf_unregister_net_hook(dev_net(dev), &tap->ops);
			list_del(&tap->node);
			kfree_rcu(tap, rcu);
			return;
		}
	}
}

/* A device that moves to another namespace leaves the old one first. */
static int soekris_device_event(struct notifier_block *block, unsigned long event, void *info)
{
	if (event == NETDEV_REGISTER)
		soekris_tap(netdev_notifier_info_to_dev(info));
	else if (event == NETDEV_UNREGISTER)
		soekris_untap(netdev_notifier_info_to_dev(info));
	return NOTIFY_DONE;
}

static struct notifier_block soekris_notifier = { .notifier_call = soekris_device_event };

/*
 * The notifier is told of the devices that exist as it comes and goes. That takes
 * RTNL and the hotplug lock, and so cannot be done in the core's callbacks.
 */
static void soekris_follow_users(struct work_struct *work)
{
	static bool listening;
	bool wanted = atomic_read(&soekris_users);

	if (wanted && !listening) {
		listening = !register_netdevice_notifier(&soekris_notifier);
	} else if (!wanted && listening) {
		unregister_netdevice_notifier(&soekris_notifier);
		listening = false;
		/* The module may go next. */
		synchronize_net();
	}
}

static DECLARE_WORK(soekris_users_work, soekris_follow_users);

static void soekris_add_users(int count)
{
	atomic_add(count, &soekris_users);
	queue_work(soekris_chores, &soekris_users_work);
}

#else

/* The sampler's watchdog is all that there is. */
static void soekris_add_users(int count)
{
}

#endif

void soekris_packets_get(void)
{
	soekris_add_users(1);
}

void soekris_packets_put(void)
{
	soekris_add_users(-1);
}
