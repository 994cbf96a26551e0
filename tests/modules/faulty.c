// SPDX-License-Identifier: GPL-2.0-only
/*
 * A cpufreq driver that misbehaves on request. Its writes to the hardware go to the
 * board's log, and it warns when a governor breaks the rules for calling it.
 */

#include <linux/arch_topology.h>
#include <linux/cpufreq.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/prandom.h>
#include <linux/version.h>

#include "board.h"

#define MAX_CPUS 32
#define MAX_ENTRIES 600

/* What kind of driver it is. */
static uint table[MAX_ENTRIES] = { 400000, 800000, 1200000, 1600000, 2000000 }, entries = 5;
module_param_array(table, uint, &entries, 0444);
MODULE_PARM_DESC(table, "kHz, in any order; 0 is an invalid entry");

static uint latency_ns[MAX_CPUS] = { [0 ... MAX_CPUS - 1] = 100000 };
module_param_array(latency_ns, uint, NULL, 0444);
MODULE_PARM_DESC(latency_ns, "each CPU's transition latency (default 100000)");

static uint delay_us;
module_param(delay_us, uint, 0444);
MODULE_PARM_DESC(delay_us, "the time that it wants between switches, as longhaul does");

static uint boost_khz;
module_param(boost_khz, uint, 0444);
MODULE_PARM_DESC(boost_khz, "the entry that is a boost frequency");

static uint boot_khz;
module_param(boot_khz, uint, 0444);
MODULE_PARM_DESC(boot_khz, "the clock at load (default: the highest entry)");

static uint cached;
module_param(cached, uint, 0444);
MODULE_PARM_DESC(cached, "drop a request that equals the last one, as acpi-cpufreq does");

static uint cluster = 1;
module_param(cluster, uint, 0444);
MODULE_PARM_DESC(cluster, "CPUs in a policy");

static uint fast;
module_param(fast, uint, 0444);
MODULE_PARM_DESC(fast, "offer fast switching, on the policy's own CPUs");

static uint any_cpu = 1;
module_param(any_cpu, uint, 0444);
MODULE_PARM_DESC(any_cpu, "a switch that sleeps may be made from another policy's CPU");

static uint by_index;
module_param(by_index, uint, 0444);
MODULE_PARM_DESC(by_index, "a fast switch takes the last resolved index, as qcom-cpufreq-hw does");

static uint inefficient_khz;
module_param(inefficient_khz, uint, 0444);
MODULE_PARM_DESC(inefficient_khz, "the entry that an energy model has marked as inefficient");

static uint has_get = 1;
module_param(has_get, uint, 0444);
MODULE_PARM_DESC(has_get, "have a ->get()");

static uint has_table = 1;
module_param(has_table, uint, 0444);
MODULE_PARM_DESC(has_table, "if 0, take any frequency in the table's range, as intel_pstate does");

static uint per_policy;
module_param(per_policy, uint, 0444);
MODULE_PARM_DESC(per_policy, "ask for a governor for each policy");

/* Faults, which can be changed at any time. */
static uint block_ms;
module_param(block_ms, uint, 0644);
MODULE_PARM_DESC(block_ms, "a switch sleeps this long");

static uint fail;
module_param(fail, uint, 0644);
MODULE_PARM_DESC(fail, "this many switches fail");

static uint fail_khz;
module_param(fail_khz, uint, 0644);
MODULE_PARM_DESC(fail_khz, "switches to this frequency fail");

static uint fail_from_khz;
module_param(fail_from_khz, uint, 0644);
MODULE_PARM_DESC(fail_from_khz, "switches to this frequency or a higher one fail");

static uint clip_khz;
module_param(clip_khz, uint, 0644);
MODULE_PARM_DESC(clip_khz, "a fast switch goes no higher than this, and says so");

static uint get_noise;
module_param(get_noise, uint, 0644);
MODULE_PARM_DESC(get_noise, "->get() is off by up to this many percent either way, as cppc's is");

static uint fail_resume;
module_param(fail_resume, uint, 0644);
MODULE_PARM_DESC(fail_resume, "->resume() fails");

static uint get_ms;
module_param(get_ms, uint, 0644);
MODULE_PARM_DESC(get_ms, "->get() sleeps this long");

static uint get_less_khz;
module_param(get_less_khz, uint, 0644);
MODULE_PARM_DESC(get_less_khz, "->get() is this much too low");

static uint get_zero;
module_param(get_zero, uint, 0644);
MODULE_PARM_DESC(get_zero, "->get() gives 0");

static uint ignore;
module_param(ignore, uint, 0644);
MODULE_PARM_DESC(ignore, "this many switches claim success and do nothing");

static uint lie;
module_param(lie, uint, 0644);
MODULE_PARM_DESC(lie, "->get() gives the last request");

static uint pin_khz;
module_param(pin_khz, uint, 0644);
MODULE_PARM_DESC(pin_khz, "firmware puts the clock here after every switch, until a resume does");

static uint shout;
module_param(shout, uint, 0644);
MODULE_PARM_DESC(shout, "print each write on the console");

/* What it has seen. */
static uint calls;
module_param(calls, uint, 0644);
MODULE_PARM_DESC(calls, "the switches asked for so far");

static uint told_max_khz;
module_param(told_max_khz, uint, 0444);
MODULE_PARM_DESC(told_max_khz, "the upper limit at the last of them");

/* Indexed by a policy's first CPU. */
static struct clock {
	u32 khz;
	u32 asked_khz;
	atomic_t callers;
} clocks[MAX_CPUS];

static struct cpufreq_frequency_table freq_table[MAX_ENTRIES + 1];
static struct freq_qos_request thermal_cap;
static struct rnd_state noise;
static bool registered;
static u32 min_khz = U32_MAX, max_khz;

static struct clock *clock_of(unsigned int cpu)
{
	return &clocks[rounddown(cpu, cluster)];
}

static void set_clock(struct clock *clock, u32 khz)
{
	WRITE_ONCE(clock->khz, khz);
	board_record(clock - clocks, khz);
	if (shout)
		pr_emerg("faulty: wrote %u\n", khz);
}

static bool use_one(uint *count)
{
	uint left = READ_ONCE(*count);

	if (left)
		cmpxchg(count, left, left - 1);
	return left;
}

static int write_clock(struct cpufreq_policy *policy, u32 khz, bool may_sleep)
{
	struct clock *clock = clock_of(policy->cpu);
	int ret = 0;

	WARN_ONCE(atomic_inc_return(&clock->callers) > 1, "two switches at once\n");
	calls++;
	told_max_khz = policy->max;

	if (!may_sleep)
		udelay(5);
	else if (block_ms)
		msleep(block_ms);
	else
		usleep_range(100, 100);

	if (use_one(&fail) || khz == fail_khz || (fail_from_khz && khz >= fail_from_khz)) {
		ret = -EIO;
	} else if (!cached || khz != clock->asked_khz) {
		clock->asked_khz = khz;
		if (!use_one(&ignore))
			set_clock(clock, pin_khz ?: khz);
	}

	atomic_dec(&clock->callers);
	return ret;
}

static int faulty_target_index(struct cpufreq_policy *policy, unsigned int index)
{
	return write_clock(policy, freq_table[index].frequency, true);
}

static int faulty_target(struct cpufreq_policy *policy, unsigned int khz, unsigned int relation)
{
	struct cpufreq_freqs freqs = { .old = policy->cur, .new = khz };
	int ret;

	cpufreq_freq_transition_begin(policy, &freqs);
	ret = write_clock(policy, khz, true);
	cpufreq_freq_transition_end(policy, &freqs, ret);
	return ret;
}

static unsigned int faulty_fast_switch(struct cpufreq_policy *policy, unsigned int khz)
{
	WARN_ONCE(!cpumask_test_cpu(smp_processor_id(), policy->cpus), "a foreign CPU switches\n");
	if (by_index)
		khz = freq_table[policy->cached_resolved_idx].frequency;
	khz = min_not_zero(khz, clip_khz);
	return write_clock(policy, khz, false) ? 0 : khz;
}

static unsigned int faulty_get(unsigned int cpu)
{
	u32 khz = lie ? clock_of(cpu)->asked_khz : READ_ONCE(clock_of(cpu)->khz);

	if (get_noise)
		khz = khz / 100 *
		      (100 - get_noise + prandom_u32_state(&noise) % (2 * get_noise + 1));
	if (get_ms)
		msleep(get_ms);
	return get_zero ? 0 : khz - get_less_khz;
}

static int faulty_verify(struct cpufreq_policy_data *data)
{
	if (has_table)
		return cpufreq_generic_frequency_table_verify(data);

	cpufreq_verify_within_cpu_limits(data);
	return 0;
}

static int faulty_resume(struct cpufreq_policy *policy)
{
	if (pin_khz)
		set_clock(clock_of(policy->cpu), xchg(&pin_khz, 0));
	return fail_resume ? -EIO : 0;
}

static int faulty_policy_init(struct cpufreq_policy *policy)
{
	int cpu;

	for_each_possible_cpu(cpu)
		if (clock_of(cpu) == clock_of(policy->cpu))
			cpumask_set_cpu(cpu, policy->cpus);

#if defined(CONFIG_GENERIC_ARCH_TOPOLOGY) && LINUX_VERSION_CODE >= KERNEL_VERSION(6, 8, 0)
	/* The initcall that would see to this has the name of the one that guests leave out. */
	for_each_cpu(cpu, policy->cpus)
		per_cpu(capacity_freq_ref, cpu) = max_khz;
#endif

	policy->freq_table = has_table ? freq_table : NULL;
	/* With a table the core finds these, and a maximum set here would outlast a boost. */
	if (!has_table) {
		policy->min = min_khz;
		policy->max = max_khz;
	}
	policy->cur = clock_of(policy->cpu)->asked_khz;
	policy->cpuinfo.min_freq = min_khz;
	policy->cpuinfo.max_freq = has_table ? 0 : max_khz;
	policy->cpuinfo.transition_latency = latency_ns[policy->cpu];
	policy->transition_delay_us = delay_us;
	policy->fast_switch_possible = fast;
	policy->dvfs_possible_from_any_cpu = any_cpu && !fast;
#ifdef CPUFREQ_INEFFICIENT_FREQ
	policy->efficiencies_available = inefficient_khz;
#endif
	return 0;
}

static struct cpufreq_driver faulty_driver = {
	.name = "faulty",
	.init = faulty_policy_init,
	.verify = faulty_verify,
	.fast_switch = faulty_fast_switch,
	.resume = faulty_resume,
};

static int move_set(const char *text, const struct kernel_param *param)
{
	u32 cpu, khz;

	if (sscanf(text, "%u %u", &cpu, &khz) != 2 || cpu >= ARRAY_SIZE(clocks))
		return -EINVAL;

	set_clock(clock_of(cpu), khz);
	return 0;
}

static const struct kernel_param_ops move_ops = { .set = move_set };
module_param_cb(move, &move_ops, NULL, 0200);
MODULE_PARM_DESC(move, "takes \"cpu kHz\", and sets that clock as firmware would");

static int thermal_set(const char *text, const struct kernel_param *param)
{
	struct cpufreq_policy *policy;
	u32 cpu, khz;
	int ret;

	if (sscanf(text, "%u %u", &cpu, &khz) != 2 || cpu >= nr_cpu_ids ||
	    freq_qos_request_active(&thermal_cap))
		return -EINVAL;

	policy = cpufreq_cpu_get(cpu);
	if (!policy)
		return -ENODEV;
	ret = freq_qos_add_request(&policy->constraints, &thermal_cap, FREQ_QOS_MAX, khz);
	cpufreq_cpu_put(policy);
	return min(ret, 0);
}

static const struct kernel_param_ops thermal_ops = { .set = thermal_set };
module_param_cb(thermal, &thermal_ops, NULL, 0200);
MODULE_PARM_DESC(thermal, "takes \"cpu kHz\" once, and caps that policy as a cooling device would");

/*
 * A write to cpufreq/boost, without going through that file. The core takes the
 * hotplug lock under it, and removes it under that lock, which lockdep reports.
 */
static int boost_set(const char *text, const struct kernel_param *param)
{
	struct cpufreq_policy *policy = registered ? cpufreq_cpu_get(0) : NULL;
	struct kernfs_node *file;
	int ret = -ENODEV;

	if (!policy)
		return ret;

	file = sysfs_get_dirent(policy->kobj.parent->sd, "boost");
	cpufreq_cpu_put(policy);
	if (file) {
		struct kobj_attribute *attr = file->priv;

		ret = attr->store(NULL, attr, text, strlen(text));
		sysfs_put(file);
	}
	return min(ret, 0);
}

static const struct kernel_param_ops boost_ops = { .set = boost_set };
module_param_cb(boost, &boost_ops, NULL, 0200);
MODULE_PARM_DESC(boost, "allow boost, or not");

static void set_registered(bool value)
{
	kernel_param_lock(THIS_MODULE);
	registered = value;
	kernel_param_unlock(THIS_MODULE);
}

static void make_table(void)
{
	unsigned int i;

	for (i = 0; i < entries; i++) {
		freq_table[i].frequency = table[i] ?: CPUFREQ_ENTRY_INVALID;
		if (!table[i])
			continue;
		min_khz = min(min_khz, table[i]);
#ifdef CPUFREQ_INEFFICIENT_FREQ
		if (table[i] == inefficient_khz)
			freq_table[i].flags = CPUFREQ_INEFFICIENT_FREQ;
#endif
		if (table[i] == boost_khz)
			freq_table[i].flags = CPUFREQ_BOOST_FREQ;
		else
			max_khz = max(max_khz, table[i]);
	}
	freq_table[i].frequency = CPUFREQ_TABLE_END;
}

static int __init faulty_init(void)
{
	int cpu, ret;

	if (!cluster || nr_cpu_ids > MAX_CPUS)
		return -EINVAL;

	make_table();
	prandom_seed_state(&noise, 1);
	for (cpu = 0; cpu < nr_cpu_ids; cpu += cluster) {
		clocks[cpu].asked_khz = boot_khz ?: max_khz;
		set_clock(&clocks[cpu], clocks[cpu].asked_khz);
	}

	if (has_table) {
		faulty_driver.target_index = faulty_target_index;
	} else {
		faulty_driver.target = faulty_target;
		faulty_driver.flags |= CPUFREQ_NEED_UPDATE_LIMITS;
	}
	if (has_get)
		faulty_driver.get = faulty_get;
	if (per_policy)
		faulty_driver.flags |= CPUFREQ_HAVE_GOVERNOR_PER_POLICY;

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 15, 0)
	if (boost_khz)
		faulty_driver.set_boost = cpufreq_boost_set_sw;
	ret = cpufreq_register_driver(&faulty_driver);
#else
	ret = cpufreq_register_driver(&faulty_driver);
	if (!ret && boost_khz)
		WARN_ON(cpufreq_enable_boost_support());
#endif
	set_registered(!ret);
	return ret;
}
module_init(faulty_init);

static void __exit faulty_exit(void)
{
	set_registered(false);
	if (freq_qos_request_active(&thermal_cap))
		freq_qos_remove_request(&thermal_cap);
	cpufreq_unregister_driver(&faulty_driver);
}
module_exit(faulty_exit);

MODULE_DESCRIPTION("A cpufreq driver that misbehaves on request");
MODULE_LICENSE("GPL");
