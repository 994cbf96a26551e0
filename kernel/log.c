// SPDX-License-Identifier: GPL-2.0-only
/* The latest switches and their causes, in debugfs as soekris/switches. */

#include <linux/capability.h>
#include <linux/debugfs.h>
#include <linux/seq_file.h>

#include "../gov_soekris.h"

#define LOG_SIZE 256

/* One switch. */
struct soekris_entry {
	u64 at_us; /* when it ended */
	u32 policy; /* the N of policyN */
	u32 from_khz;
	u32 to_khz;
	u32 took_us; /* the time in the driver */
	struct soekris_reason reason;
};

/* Nests in a policy's lock, and is never held across a switch. */
static DEFINE_RAW_SPINLOCK(soekris_log_lock);
static struct soekris_entry soekris_entries[LOG_SIZE];
static u64 soekris_logged;

const char *soekris_cause_name(enum soekris_cause cause)
{
	static const char *const names[] = {
		[SOEKRIS_FOR_TASK] = "task",	   [SOEKRIS_FOR_PACKETS] = "packets",
		[SOEKRIS_FOR_SOFTIRQ] = "softirq", [SOEKRIS_FOR_IRQ] = "irq",
		[SOEKRIS_FOR_IO] = "io",	   [SOEKRIS_FOR_FALL] = "fall",
		[SOEKRIS_FOR_LIMITS] = "limits",   [SOEKRIS_FOR_TUNABLES] = "tunables",
		[SOEKRIS_FOR_START] = "start",	   [SOEKRIS_FOR_RESYNC] = "resync",
		[SOEKRIS_FOR_RETRY] = "retry",
	};

	return names[cause];
}

/* With interrupts off. */
void soekris_log(struct cpufreq_policy *policy, const struct soekris_reason *reason, u32 from_khz,
		 u32 to_khz, u32 took_us)
{
	raw_spin_lock(&soekris_log_lock);
	soekris_entries[soekris_logged++ % LOG_SIZE] = (struct soekris_entry){
		.at_us = soekris_now_us(),
		.policy = cpumask_first(policy->related_cpus),
		.from_khz = from_khz,
		.to_khz = to_khz,
		.took_us = took_us,
		.reason = *reason,
	};
	raw_spin_unlock(&soekris_log_lock);
}

/* Copy entry *@number, or the oldest that is left. Return false after the last. */
static bool soekris_next_entry(u64 *number, struct soekris_entry *entry)
{
	bool found;

	raw_spin_lock_irq(&soekris_log_lock);
	if (soekris_logged - *number > LOG_SIZE)
		*number = soekris_logged - LOG_SIZE;
	found = *number < soekris_logged;
	*entry = soekris_entries[(*number)++ % LOG_SIZE];
	raw_spin_unlock_irq(&soekris_log_lock);
	return found;
}

/* End a line with its cause and task. A task chooses its own name, and must not forge a line. */
void soekris_show_reason(struct seq_file *file, const struct soekris_reason *reason, bool pid)
{
	bool root = file_ns_capable(file->file, &init_user_ns, CAP_SYS_ADMIN);
	const unsigned char *name = root ? reason->comm : "";

	seq_printf(file, " %s ", soekris_cause_name(reason->cause));
	if (pid)
		seq_printf(file, "%d ", root ? reason->pid : 0);
	if (!*name)
		seq_putc(file, '-');
	for (; *name; name++)
		seq_printf(file, *name > ' ' && *name <= '~' && *name != '\\' ? "%c" : "\\x%02x",
			   *name);
	seq_putc(file, '\n');
}

static int soekris_switches_show(struct seq_file *file, void *unused)
{
	struct soekris_entry entry;
	s64 now_us = soekris_now_us();
	u64 number = 0;

	seq_printf(file, "now %lld\n", now_us);
	while (soekris_next_entry(&number, &entry) && entry.at_us <= now_us) {
		seq_printf(file, "%llu %u %u %u %u %u", entry.at_us, entry.policy, entry.reason.cpu,
			   entry.from_khz, entry.to_khz, entry.took_us);
		soekris_show_reason(file, &entry.reason, true);
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(soekris_switches);

void soekris_log_publish(struct dentry *dir)
{
	/* A kernel in lockdown opens a file of debugfs only if it has this mode. */
	debugfs_create_file("switches", 0444, dir, NULL, &soekris_switches_fops);
}
