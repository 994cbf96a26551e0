// SPDX-License-Identifier: GPL-2.0-only
/* The tunables. Each is a file in cpufreq/soekris/, and a module parameter. */

#include <linux/kobject.h>
#include <linux/module.h>
#include <linux/string.h>

#include "../gov_soekris.h"
#include "../core/parse.h"

struct soekris_tunables soekris_tunables = {
	.max_slowdown = SOEKRIS_SLOWDOWN,
	.up_threshold = SOEKRIS_UP_THRESHOLD,
	.resync_interval_ms = SOEKRIS_RESYNC_INTERVAL_MS,
};

struct soekris_tunable {
	struct kobj_attribute attr;
	u32 *value; /* the number that it sets; NULL for skip_freqs */
	struct soekris_range range;
};

/* The kobject that holds cpufreq/soekris/, once that exists. Under soekris_mutex. */
static struct kobject *soekris_parent;

/*
 * Return whether @test holds for the table of any policy, ours or not.
 *
 * Only try the lock of another governor's: a write to scaling_governor holds it while
 * it waits for this module to load. The governor's init makes up for what is missed.
 */
static bool soekris_any_table(bool (*test)(struct cpufreq_frequency_table *table,
					   struct soekris_skips *skips),
			      struct soekris_skips *skips)
{
	bool any = false;
	int cpu;

	for_each_online_cpu(cpu) {
		struct soekris_policy *sp = per_cpu(soekris_policy_of, cpu);
		struct cpufreq_policy *policy = sp ? NULL : cpufreq_cpu_get(cpu);

		if (sp)
			any |= test(sp->policy->freq_table, skips);
		if (!policy)
			continue;

		if (down_read_trylock(&policy->rwsem)) {
			any |= !policy_is_inactive(policy) && test(policy->freq_table, skips);
			up_read(&policy->rwsem);
		}
		cpufreq_cpu_put(policy);
	}
	return any;
}

static void soekris_apply(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct soekris_policy *sp = per_cpu(soekris_policy_of, cpu);

		if (sp && cpu == sp->policy->cpu) {
			soekris_switch_refresh(sp, SOEKRIS_FOR_TUNABLES);
			soekris_switch_soon(sp);
		}
	}
}

/* The board's skips depend on the drivers' tables, which can come at any time. */
static void soekris_follow_board(struct cpufreq_frequency_table *table)
{
	struct soekris_skips *skips = &soekris_tunables.skips;
	bool more;

	if (soekris_tunables.skips_given || !soekris_this_board)
		return;

	more = soekris_board_add_skips(table, skips);
	if (soekris_any_table(soekris_board_add_skips, skips) || more)
		soekris_apply();
}

static int soekris_set_skips(const char *text)
{
	struct soekris_skips skips;

	if (soekris_parse_skips(text, &skips) || soekris_any_table(soekris_all_skipped, &skips))
		return -EINVAL;

	soekris_tunables.skips = skips;
	soekris_tunables.skips_given = true;
	return 0;
}

static int soekris_set(const struct soekris_tunable *tunable, const char *text)
{
	int ret;

	mutex_lock(&soekris_mutex);
	ret = tunable->value ? soekris_parse_number(text, &tunable->range, tunable->value) :
			       soekris_set_skips(text);
	if (!ret)
		soekris_apply();
	mutex_unlock(&soekris_mutex);
	return ret;
}

static int soekris_get(const struct soekris_tunable *tunable, char *buf)
{
	const struct soekris_skips *skips = &soekris_tunables.skips;
	int len;

	if (tunable->value)
		return scnprintf(buf, PAGE_SIZE, "%u\n", READ_ONCE(*tunable->value));

	mutex_lock(&soekris_mutex);
	soekris_follow_board(NULL);
	len = soekris_format_list(buf, PAGE_SIZE, skips->khz, skips->count);
	mutex_unlock(&soekris_mutex);
	return len;
}

static ssize_t soekris_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return soekris_get(container_of(attr, struct soekris_tunable, attr), buf);
}

static ssize_t soekris_store(struct kobject *kobj, struct kobj_attribute *attr, const char *buf,
			     size_t count)
{
	size_t len = strnlen(buf, count);

	/* Text after a NUL is trailing text too. */
	if (memchr_inv(buf + len, 0, count - len))
		return -EINVAL;

	return soekris_set(container_of(attr, struct soekris_tunable, attr), buf) ?: count;
}

static int soekris_param_set(const char *text, const struct kernel_param *param)
{
	return soekris_set(param->arg, text);
}

static int soekris_param_get(char *buf, const struct kernel_param *param)
{
	return soekris_get(param->arg, buf);
}

static const struct kernel_param_ops soekris_param_ops = {
	.set = soekris_param_set,
	.get = soekris_param_get,
};

#define SOEKRIS_TUNABLE(_name, _value, ...)                    \
	static struct soekris_tunable _name##_tunable = {      \
		.attr.attr = { .name = #_name, .mode = 0644 }, \
		.attr.show = soekris_show,                     \
		.attr.store = soekris_store,                   \
		.value = _value,                               \
		.range = { __VA_ARGS__ },                      \
	};                                                     \
	module_param_cb(_name, &soekris_param_ops, &_name##_tunable, 0644)

SOEKRIS_TUNABLE(max_slowdown, &soekris_tunables.max_slowdown, 1, SOEKRIS_MAX_SLOWDOWN);
MODULE_PARM_DESC(max_slowdown, "percent by which work may end later than at the top (default 5)");
SOEKRIS_TUNABLE(sampling_rate, &soekris_tunables.sampling_rate, SOEKRIS_MIN_SAMPLING_RATE_US,
		SOEKRIS_MAX_SAMPLING_RATE_US, true);
MODULE_PARM_DESC(sampling_rate, "period in microseconds (default 0: derive it per policy)");
SOEKRIS_TUNABLE(up_threshold, &soekris_tunables.up_threshold, 1, 100);
MODULE_PARM_DESC(up_threshold, "load in percent that counts as saturated (default 80)");
SOEKRIS_TUNABLE(sampling_down_factor, &soekris_tunables.sampling_down_factor, 0,
		SOEKRIS_MAX_DOWN_FACTOR);
MODULE_PARM_DESC(sampling_down_factor, "periods to hold before falling (default 0: choose)");
SOEKRIS_TUNABLE(io_is_busy, &soekris_tunables.io_is_busy, 0, 1);
MODULE_PARM_DESC(io_is_busy, "count waiting for I/O as load (default 0)");
SOEKRIS_TUNABLE(ignore_nice_load, &soekris_tunables.ignore_nice_load, 0, 1);
MODULE_PARM_DESC(ignore_nice_load, "do not count nice tasks as load (default 0)");
SOEKRIS_TUNABLE(resync_interval_ms, &soekris_tunables.resync_interval_ms, 0,
		SOEKRIS_MAX_RESYNC_INTERVAL_MS);
MODULE_PARM_DESC(resync_interval_ms, "ms between checks of a busy clock (default 1000, 0: never)");
SOEKRIS_TUNABLE(skip_freqs, NULL);
MODULE_PARM_DESC(skip_freqs, "frequencies in kHz never to use (default: the known board's)");

static struct attribute *soekris_attrs[] = {
	&sampling_rate_tunable.attr.attr,
	&up_threshold_tunable.attr.attr,
	&sampling_down_factor_tunable.attr.attr,
	&io_is_busy_tunable.attr.attr,
	&ignore_nice_load_tunable.attr.attr,
	&resync_interval_ms_tunable.attr.attr,
	&skip_freqs_tunable.attr.attr,
	&max_slowdown_tunable.attr.attr,
	NULL,
};

static const struct attribute_group soekris_group = { .name = "soekris", .attrs = soekris_attrs };

/* Create cpufreq/soekris/, for good. @table is the policy's, if the caller holds its lock. */
int soekris_tunables_publish(struct cpufreq_policy *policy, struct cpufreq_frequency_table *table)
{
	int ret = 0;

	mutex_lock(&soekris_mutex);
	soekris_follow_board(table);
	if (!soekris_parent) {
		ret = sysfs_create_group(soekris_cpufreq_dir(policy), &soekris_group);
		if (!ret)
			soekris_parent = soekris_cpufreq_dir(policy);
	}
	mutex_unlock(&soekris_mutex);
	return ret;
}

void soekris_tunables_exit(void)
{
	if (soekris_parent)
		sysfs_remove_group(soekris_parent, &soekris_group);
}
