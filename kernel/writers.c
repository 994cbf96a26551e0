// SPDX-License-Identifier: GPL-2.0-only
/* policyN/soekris_writers/: who changed the governor and the limits of any policy, ours or not. */

#include <linux/slab.h>

#include "../gov_soekris.h"

enum soekris_knob {
	KNOB_MIN,
	KNOB_MAX,
	KNOB_GOVERNOR,
	NR_KNOBS
};

struct soekris_write {
	s64 at_us;
	s32 khz; /* for a limit: the request when it was last seen */
	char governor[CPUFREQ_NAME_LEN]; /* or else the one that followed us */
	unsigned int count; /* of @names; 0 if no writer is known */
	char names[6][TASK_COMM_LEN]; /* the writer, and then its ancestors */
};

struct soekris_writers {
	struct list_head node;
	struct cpufreq_policy *policy;
	struct kobject *kobj;
	struct notifier_block min_nb, max_nb;
	struct soekris_write last[NR_KNOBS];
};

/* Removal holds the mutex while it waits for readers and notifiers, so they take only the lock. */
static DEFINE_MUTEX(soekris_writers_mutex);
static DEFINE_SPINLOCK(soekris_writers_lock); /* guards each @last */
static LIST_HEAD(soekris_writers_list); /* changed under both */
static bool soekris_writers_closed; /* under the mutex */
static struct cpumask soekris_just_taken; /* a CPU of each policy whose new governor is not noted */

static struct soekris_writers *soekris_writers_of(struct cpufreq_policy *policy)
{
	struct soekris_writers *w;

	list_for_each_entry(w, &soekris_writers_list, node)
		if (w->policy == policy)
			return w;
	return NULL;
}

static void soekris_note_writer(struct soekris_write *write)
{
	struct task_struct *task = current;

	write->at_us = ktime_to_us(ktime_get_boottime());
	rcu_read_lock();
	for (; task->pid && write->count < ARRAY_SIZE(write->names); write->count++) {
		get_task_comm(write->names[write->count], task->group_leader);
		task = rcu_dereference(task->real_parent);
	}
	rcu_read_unlock();
}

/*
 * Called by whoever changes the limit in force. A write that another's request hides calls nobody,
 * so a new value may not be the caller's: the next one could be a cooling device letting go.
 */
static int soekris_note_limit(struct soekris_writers *w, enum soekris_knob knob)
{
	struct soekris_write write = { .khz = soekris_requested_khz(w->policy, knob == KNOB_MAX) };

	if (soekris_in_sysfs_write(w->policy))
		soekris_note_writer(&write);
	spin_lock(&soekris_writers_lock);
	if (write.khz != w->last[knob].khz)
		w->last[knob] = write;
	spin_unlock(&soekris_writers_lock);
	return NOTIFY_DONE;
}

static int soekris_min_changed(struct notifier_block *nb, unsigned long khz, void *unused)
{
	return soekris_note_limit(container_of(nb, struct soekris_writers, min_nb), KNOB_MIN);
}

static int soekris_max_changed(struct notifier_block *nb, unsigned long khz, void *unused)
{
	return soekris_note_limit(container_of(nb, struct soekris_writers, max_nb), KNOB_MAX);
}

/* ->exit() is not told which governor follows. It is there when the writer has let go. */
static void soekris_note_governors(struct work_struct *work)
{
	struct cpufreq_policy *policy;
	struct soekris_writers *w;
	int cpu;

	for_each_possible_cpu(cpu) {
		if (!cpumask_test_and_clear_cpu(cpu, &soekris_just_taken))
			continue;
		policy = cpufreq_cpu_get(cpu);
		if (!policy)
			continue;

		down_read(&policy->rwsem);
		spin_lock(&soekris_writers_lock);
		w = soekris_writers_of(policy);
		if (w && !policy_is_inactive(policy) && policy->governor)
			strscpy(w->last[KNOB_GOVERNOR].governor, policy->governor->name,
				CPUFREQ_NAME_LEN);
		spin_unlock(&soekris_writers_lock);
		up_read(&policy->rwsem);
		cpufreq_cpu_put(policy);
	}
}

static DECLARE_WORK(soekris_governors_work, soekris_note_governors);

static struct cpufreq_policy *to_policy(struct kobject *kobj)
{
	return container_of(kobj->parent, struct cpufreq_policy, kobj);
}

static ssize_t writer_show(struct kobject *kobj, enum soekris_knob knob, char *buf)
{
	struct cpufreq_policy *policy = to_policy(kobj);
	struct soekris_write write;
	unsigned int i;
	int len;

	spin_lock(&soekris_writers_lock);
	write = soekris_writers_of(policy)->last[knob];
	spin_unlock(&soekris_writers_lock);

	if (write.count && knob == KNOB_GOVERNOR)
		len = sysfs_emit(buf, "%lld %s", write.at_us,
				 *write.governor ? write.governor : "-");
	else if (write.count && write.khz == soekris_requested_khz(policy, knob == KNOB_MAX))
		len = sysfs_emit(buf, "%lld %d", write.at_us, write.khz);
	else
		return sysfs_emit(buf, "\n");

	/* A task chooses its own name. An empty one is written as its NUL. */
	for (i = 0; i < write.count; i++) {
		const char *c = write.names[i];

		len += sysfs_emit_at(buf, len, " ");
		do {
			bool plain = *c > ' ' && *c <= '~' && *c != '\\';

			len += sysfs_emit_at(buf, len, plain ? "%.1s" : "%1pEh", c);
		} while (*c && *++c);
	}
	return len + sysfs_emit_at(buf, len, "\n");
}

static ssize_t request_show(struct kobject *kobj, enum soekris_knob knob, char *buf)
{
	return sysfs_emit(buf, "%d\n", soekris_requested_khz(to_policy(kobj), knob == KNOB_MAX));
}

struct soekris_knob_file {
	struct kobj_attribute attr;
	ssize_t (*show)(struct kobject *kobj, enum soekris_knob knob, char *buf);
	enum soekris_knob knob;
};

static ssize_t knob_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	struct soekris_knob_file *file = container_of(attr, struct soekris_knob_file, attr);

	return file->show(kobj, file->knob, buf);
}

#define SOEKRIS_FILE(_name, _mode, ...)                                                      \
	(&((struct soekris_knob_file){ __ATTR(_name, _mode, knob_show, NULL), __VA_ARGS__ }) \
		  .attr.attr)

static struct attribute *soekris_writers_attrs[] = {
	SOEKRIS_FILE(governor_writer, 0400, writer_show, KNOB_GOVERNOR),
	SOEKRIS_FILE(min_writer, 0400, writer_show, KNOB_MIN),
	SOEKRIS_FILE(max_writer, 0400, writer_show, KNOB_MAX),
	SOEKRIS_FILE(min_request, 0444, request_show, KNOB_MIN),
	SOEKRIS_FILE(max_request, 0444, request_show, KNOB_MAX),
	NULL,
};

static const struct attribute_group soekris_writers_group = { .attrs = soekris_writers_attrs };

/* Also undoes a soekris_watch() that has failed halfway. */
static void soekris_unwatch(struct soekris_writers *w)
{
	lockdep_assert_held(&soekris_writers_mutex);
	freq_qos_remove_notifier(&w->policy->constraints, FREQ_QOS_MIN, &w->min_nb);
	freq_qos_remove_notifier(&w->policy->constraints, FREQ_QOS_MAX, &w->max_nb);
	kobject_del(w->kobj);
	kobject_put(w->kobj);
	spin_lock(&soekris_writers_lock);
	list_del(&w->node);
	spin_unlock(&soekris_writers_lock);
	kfree(w);
}

/* If this fails, the policy is still governed, but has no directory. */
static void soekris_watch(struct cpufreq_policy *policy)
{
	struct soekris_writers *w;

	lockdep_assert_held(&soekris_writers_mutex);
	if (soekris_writers_closed || soekris_writers_of(policy) || !soekris_has_requests(policy))
		return;
	w = kzalloc(sizeof(*w), GFP_KERNEL);
	if (!w)
		return;

	w->policy = policy;
	w->last[KNOB_MIN].khz = soekris_requested_khz(policy, false);
	w->last[KNOB_MAX].khz = soekris_requested_khz(policy, true);
	/* Ahead of the core's notifiers, whose work would take policy->rwsem. */
	w->min_nb = (struct notifier_block){ .notifier_call = soekris_min_changed, .priority = 1 };
	w->max_nb = (struct notifier_block){ .notifier_call = soekris_max_changed, .priority = 1 };
	spin_lock(&soekris_writers_lock);
	list_add(&w->node, &soekris_writers_list);
	spin_unlock(&soekris_writers_lock);

	w->kobj = kobject_create_and_add("soekris_writers", &policy->kobj);
	if (!w->kobj || sysfs_create_group(w->kobj, &soekris_writers_group) ||
	    freq_qos_add_notifier(&policy->constraints, FREQ_QOS_MIN, &w->min_nb) ||
	    freq_qos_add_notifier(&policy->constraints, FREQ_QOS_MAX, &w->max_nb))
		soekris_unwatch(w);
}

/* The caller has taken @policy from us, or has given it to us. */
void soekris_writers_note(struct cpufreq_policy *policy, bool taken)
{
	struct soekris_write write = {};
	struct soekris_writers *w;

	if (taken)
		soekris_note_writer(&write);

	/* A policy that was offline when the module loaded has not been announced since. */
	mutex_lock(&soekris_writers_mutex);
	soekris_watch(policy);
	spin_lock(&soekris_writers_lock);
	w = soekris_writers_of(policy);
	if (w)
		w->last[KNOB_GOVERNOR] = write;
	spin_unlock(&soekris_writers_lock);
	mutex_unlock(&soekris_writers_mutex);

	if (taken) {
		cpumask_set_cpu(policy->cpu, &soekris_just_taken);
		queue_work(soekris_wq, &soekris_governors_work);
	}
}

static int soekris_policy_changed(struct notifier_block *nb, unsigned long event, void *policy)
{
	mutex_lock(&soekris_writers_mutex);
	if (event == CPUFREQ_CREATE_POLICY)
		soekris_watch(policy);
	else if (event == CPUFREQ_REMOVE_POLICY && soekris_writers_of(policy))
		soekris_unwatch(soekris_writers_of(policy));
	mutex_unlock(&soekris_writers_mutex);
	return NOTIFY_DONE;
}

static struct notifier_block soekris_policy_nb = { .notifier_call = soekris_policy_changed };

/* Takes no lock of a policy's: a write to scaling_governor may hold it, and wait for us to load. */
int soekris_writers_init(void)
{
	int cpu;

	if (cpufreq_register_notifier(&soekris_policy_nb, CPUFREQ_POLICY_NOTIFIER))
		return -ENODEV; /* cpufreq is disabled */

	/* A policy that is found under the mutex has its removal still to be announced. */
	mutex_lock(&soekris_writers_mutex);
	for_each_possible_cpu(cpu) {
		struct cpufreq_policy *policy = cpufreq_cpu_get(cpu);

		if (policy) {
			soekris_watch(policy);
			cpufreq_cpu_put(policy);
		}
	}
	mutex_unlock(&soekris_writers_mutex);
	return 0;
}

/* The notifier goes last, so that no policy is freed while it is watched. */
void soekris_writers_exit(void)
{
	struct soekris_writers *w, *next;

	mutex_lock(&soekris_writers_mutex);
	soekris_writers_closed = true;
	list_for_each_entry_safe(w, next, &soekris_writers_list, node)
		soekris_unwatch(w);
	mutex_unlock(&soekris_writers_mutex);
	cpufreq_unregister_notifier(&soekris_policy_nb, CPUFREQ_POLICY_NOTIFIER);
}
