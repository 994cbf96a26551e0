// SPDX-License-Identifier: GPL-2.0-only
/*
 * All that goes into the rule and comes out, for as long as debugfs's soekris/samples
 * is open. tests/sim/recording.c reads these lines, and the ABI page describes them.
 */

#include <linux/capability.h>
#include <linux/debugfs.h>
#include <linux/kfifo.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "../gov_soekris.h"

/* Over a second's worth of a busy CPU, for each of up to that many. */
#define BYTES_PER_CPU (128 * 1024)
#define MAX_CPUS 32
#define LONGEST_LINE 208

/* Samplers read this without the lock, and do nothing more unless it is set. */
bool soekris_recording;

static DEFINE_RAW_SPINLOCK(soekris_record_lock);
static DECLARE_KFIFO_PTR(soekris_lines, char);
static u32 soekris_lost;
/* The rule's state, as a replay of the lines so far would have it. */
static DEFINE_PER_CPU(struct soekris_rule, soekris_replayed);

static __printf(1, 2) void soekris_put_line(const char *format, ...)
{
	char line[LONGEST_LINE];
	va_list args;
	int len;

	va_start(args, format);
	len = vscnprintf(line, sizeof(line), format, args);
	va_end(args);
	kfifo_in(&soekris_lines, line, len);
}

static void soekris_put_lost(void)
{
	if (soekris_lost)
		soekris_put_line("lost %u\n", soekris_lost);
	soekris_lost = 0;
}

/* From a CPU's timer interrupt. */
void soekris_record(u64 now_us, const struct soekris_rule *before,
		    const struct soekris_setting *set, const struct soekris_sample *sample,
		    const struct soekris_rule *after, struct soekris_next next)
{
	struct soekris_rule *replayed = this_cpu_ptr(&soekris_replayed);
	unsigned int cpu = smp_processor_id();

	raw_spin_lock(&soekris_record_lock);
	if (!soekris_recording)
		goto unlock;
	/* Room for three lines here, and for the reader to add the last count. */
	if (kfifo_avail(&soekris_lines) < 4 * LONGEST_LINE) {
		soekris_lost++;
		goto unlock;
	}

	soekris_put_lost();
	if (memcmp(before, replayed, sizeof(*before)))
		soekris_put_line("state %u %llu %u %u %u %u %u %u %u %d %d %u\n", cpu, before->work,
				 before->span_us, before->vote_khz, before->run_us, before->excess,
				 before->asleep_us, before->bar_khz, before->calm_us,
				 before->run_task, before->long_task, before->long_runs);
	soekris_put_line("sample %u %llu %u %u %d %d %d %d %u %u %u %u %u %u %u %u %u %u %d\n", cpu,
			 now_us, sample->us, sample->slept_us, sample->task, sample->busy,
			 sample->unbroken, sample->woke, set->clock_khz, set->floor_khz,
			 set->top_khz, set->period_us, set->up_threshold, set->hold_us,
			 set->since_fall_us, set->fall_wait_us, after->vote_khz, next.us,
			 next.park);
	*replayed = *after;
unlock:
	raw_spin_unlock(&soekris_record_lock);
}

static int soekris_samples_open(struct inode *inode, struct file *file)
{
	size_t size = roundup_pow_of_two(min_t(u32, num_online_cpus(), MAX_CPUS)) * BYTES_PER_CPU;
	int cpu, ret = -EBUSY;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;

	file->private_data = kvmalloc(size, GFP_KERNEL);
	if (!file->private_data)
		return -ENOMEM;

	raw_spin_lock_irq(&soekris_record_lock);
	if (!soekris_recording) {
		ret = kfifo_init(&soekris_lines, file->private_data, size);
		soekris_lost = 0;
		/* No rule is ever in this state, so each CPU's first line will give its own. */
		for_each_possible_cpu(cpu)
			per_cpu(soekris_replayed, cpu).long_runs = U32_MAX;
		WRITE_ONCE(soekris_recording, !ret);
	}
	raw_spin_unlock_irq(&soekris_record_lock);

	if (ret)
		kvfree(file->private_data);
	return ret;
}

/* Take out as many whole lines as fit, or the start of one if none does. */
static size_t soekris_take_lines(char *buf, size_t size)
{
	size_t len, whole;

	raw_spin_lock_irq(&soekris_record_lock);
	if (kfifo_avail(&soekris_lines) >= LONGEST_LINE)
		soekris_put_lost();
	len = kfifo_out_peek(&soekris_lines, buf, size);
	for (whole = len; whole && buf[whole - 1] != '\n'; whole--)
		continue;
	len = kfifo_out(&soekris_lines, buf, whole ?: len);
	raw_spin_unlock_irq(&soekris_record_lock);
	return len;
}

static ssize_t soekris_samples_read(struct file *file, char __user *user, size_t size, loff_t *pos)
{
	char *buf = kmalloc(PAGE_SIZE, GFP_KERNEL);
	ssize_t len;

	if (!buf)
		return -ENOMEM;

	len = soekris_take_lines(buf, min_t(size_t, size, PAGE_SIZE));
	if (copy_to_user(user, buf, len))
		len = -EFAULT;
	kfree(buf);
	return len;
}

static int soekris_samples_release(struct inode *inode, struct file *file)
{
	raw_spin_lock_irq(&soekris_record_lock);
	WRITE_ONCE(soekris_recording, false);
	raw_spin_unlock_irq(&soekris_record_lock);

	kvfree(file->private_data);
	return 0;
}

static const struct file_operations soekris_samples_fops = {
	.owner = THIS_MODULE,
	.open = soekris_samples_open,
	.read = soekris_samples_read,
	.release = soekris_samples_release,
};

void soekris_record_init(struct dentry *dir)
{
	debugfs_create_file("samples", 0444, dir, NULL, &soekris_samples_fops);
}
