// SPDX-License-Identifier: GPL-2.0-only
/*
 * policyN/soekris/. It is a kobject of its own because files on the policy's
 * take policy->rwsem, and could not be read while a switch blocks.
 */

#include <linux/kobject.h>
#include <linux/sysfs.h>

#include "../gov_soekris.h"
#include "../core/parse.h"

static struct soekris_policy *to_soekris_policy(struct kobject *kobj)
{
	return container_of(kobj->parent, struct cpufreq_policy, kobj)->governor_data;
}

static ssize_t sampling_period_us_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", READ_ONCE(to_soekris_policy(kobj)->period_us));
}

static ssize_t usable_freqs_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	struct soekris_policy *sp = to_soekris_policy(kobj);
	int len;

	mutex_lock(&soekris_mutex);
	len = soekris_format_khz(buf, PAGE_SIZE, sp->usable.khz, sp->usable.count);
	mutex_unlock(&soekris_mutex);
	return len;
}

static struct kobj_attribute sampling_period_us = __ATTR_RO(sampling_period_us);
static struct kobj_attribute usable_freqs = __ATTR_RO(usable_freqs);

struct soekris_counter_attr {
	struct kobj_attribute attr;
	size_t offset;
};

static ssize_t counter_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	size_t offset = container_of(attr, struct soekris_counter_attr, attr)->offset;
	unsigned long *counter = (void *)&to_soekris_policy(kobj)->counters + offset;

	return sysfs_emit(buf, "%lu\n", READ_ONCE(*counter));
}

#define SOEKRIS_COUNTER(_name)                                      \
	static struct soekris_counter_attr _name##_counter = {      \
		.attr.attr = { .name = #_name, .mode = 0444 },      \
		.attr.show = counter_show,                          \
		.offset = offsetof(struct soekris_counters, _name), \
	}

SOEKRIS_COUNTER(jumps);
SOEKRIS_COUNTER(falls);
SOEKRIS_COUNTER(resyncs);
SOEKRIS_COUNTER(failed_switches);
SOEKRIS_COUNTER(slowest_switch_us);

static struct attribute *soekris_policy_attrs[] = {
	&sampling_period_us.attr,
	&usable_freqs.attr,
	&jumps_counter.attr.attr,
	&falls_counter.attr.attr,
	&resyncs_counter.attr.attr,
	&failed_switches_counter.attr.attr,
	&slowest_switch_us_counter.attr.attr,
	NULL,
};

static const struct attribute_group soekris_policy_group = { .attrs = soekris_policy_attrs };

/* The kobject's release may come late, but it is the kernel's code and not ours. */
static void soekris_remove_dir(struct soekris_policy *sp)
{
	kobject_del(sp->kobj);
	kobject_put(sp->kobj);
}

int soekris_sysfs_init(struct soekris_policy *sp)
{
	int ret;

	sp->kobj = kobject_create_and_add("soekris", &sp->policy->kobj);
	if (!sp->kobj)
		return -ENOMEM;

	ret = sysfs_create_group(sp->kobj, &soekris_policy_group);
	if (ret)
		soekris_remove_dir(sp);
	return ret;
}

void soekris_sysfs_exit(struct soekris_policy *sp)
{
	sysfs_remove_group(sp->kobj, &soekris_policy_group);
	soekris_remove_dir(sp);
}
