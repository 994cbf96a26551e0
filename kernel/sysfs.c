// SPDX-License-Identifier: GPL-2.0-only
/*
 * policyN/soekris/. It is a kobject of its own because files on the policy's
 * take policy->rwsem, and could not be read while a switch blocks.
 */

#include <linux/kobject.h>

#include "../gov_soekris.h"
#include "../core/parse.h"

static struct soekris_policy *to_soekris_policy(struct kobject *kobj)
{
	return container_of(kobj->parent, struct cpufreq_policy, kobj)->governor_data;
}

static ssize_t usable_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf);
static struct kobj_attribute usable_freqs = __ATTR(usable_freqs, 0444, usable_show, NULL);
static struct kobj_attribute usable_microvolts = __ATTR(usable_microvolts, 0444, usable_show, NULL);

static ssize_t usable_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	const struct soekris_usable *usable = &to_soekris_policy(kobj)->usable;
	int len;

	mutex_lock(&soekris_mutex);
	len = soekris_format_list(buf, PAGE_SIZE, attr == &usable_freqs ? usable->khz : usable->uv,
				  usable->count);
	mutex_unlock(&soekris_mutex);
	return len;
}

struct soekris_number {
	struct kobj_attribute attr;
	size_t offset;
};

static ssize_t number_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	size_t offset = container_of(attr, struct soekris_number, attr)->offset;
	unsigned long *number = (void *)to_soekris_policy(kobj) + offset;

	return sysfs_emit(buf, "%lu\n", READ_ONCE(*number));
}

#define SOEKRIS_NUMBER(_name, _field)                                          \
	(&((struct soekris_number){ __ATTR(_name, 0444, number_show, NULL),    \
				    offsetof(struct soekris_policy, _field) }) \
		  .attr.attr)

static struct attribute *soekris_policy_attrs[] = {
	&usable_freqs.attr,
	&usable_microvolts.attr,
	SOEKRIS_NUMBER(floor_freq, floor_khz),
	SOEKRIS_NUMBER(sampling_period_us, period_us),
	SOEKRIS_NUMBER(jumps, jumps),
	SOEKRIS_NUMBER(falls, falls),
	SOEKRIS_NUMBER(resyncs, resyncs),
	SOEKRIS_NUMBER(failed_switches, failed_switches),
	SOEKRIS_NUMBER(slowest_switch_us, slowest_switch_us),
	NULL,
};

static const struct attribute_group soekris_policy_group = { .attrs = soekris_policy_attrs };

int soekris_sysfs_init(struct soekris_policy *sp)
{
	sp->kobj = kobject_create_and_add("soekris", &sp->policy->kobj);
	return sp->kobj ? sysfs_create_group(sp->kobj, &soekris_policy_group) : -ENOMEM;
}
