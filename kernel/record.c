// SPDX-License-Identifier: GPL-2.0-only
/*
 * All that goes into the rule and comes out, for as long as debugfs's soekris/samples
 * is open. tests/sim/recording.c reads these lines, and the ABI page describes them.
 */

#include <linux/capability.h>
#include <linux/fs.h>
#include <linux/kfifo.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "../gov_soekris.h"

/* Half a second's worth of close looks, for each of up to that many CPUs. */
#define BYTES_PER_CPU (256 * 1024)
#define MAX_CPUS 32
#define LONGEST_LINE 224

/* Samplers read this without the lock, and do nothing more unless it is set. */
static bool soekris_recording;

static DEFINE_RAW_SPINLOCK(soekris_record_lock);
static DECLARE_KFIFO_PTR(soekris_lines, char);
static u32 soekris_lost;
/*
 * A recording holds none of the rule's state. Instead the rule begins anew, but for its
 * votes, wherever a replay must: when the file is opened, and after a loss. This counts those.
 */
static u32 soekris_beginnings;
static bool soekris_begin_anew;

static __printf(1, 2) void soekris_put(const char *format, ...)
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
		soekris_put("lost %u\n", soekris_lost);
	soekris_begin_anew |= soekris_lost;
	soekris_lost = 0;
}

static void soekris_put_start(struct soekris_voter *voter, struct soekris_budget *budget)
{
	soekris_put_lost();
	if (soekris_begin_anew) {
		soekris_clear_debt(budget);
		soekris_beginnings++;
		soekris_begin_anew = false;
	}
	if (voter->recording == soekris_beginnings)
		return;

	voter->recording = soekris_beginnings;
	voter->rule = soekris_new_rule(budget, voter->rule.vote_khz);
	soekris_put("start %u %u\n", smp_processor_id(), voter->rule.vote_khz);
}

static void soekris_put_sample(const struct soekris_setting *set,
			       const struct soekris_sample *sample, u32 vote_khz)
{
	soekris_put("sample %u %lld %u %u %u %u %u %d %d %d %d ", smp_processor_id(), set->now_us,
		    sample->us, sample->busy_us, sample->unseen_us, sample->run_us,
		    sample->slept_us, sample->task, sample->busy, sample->tasks, sample->woke);
	soekris_put("%u %u %u %u %u %u %u %u %u %u\n", set->clock_khz, set->floor_khz, set->top_khz,
		    set->period_us, set->up_threshold, set->slowdown, set->hidden_khz,
		    set->since_fall_us, set->fall_wait_us, vote_khz);
}

/* soekris_rule_step(), from a CPU's timer interrupt. While it is recorded, the CPUs take turns. */
struct soekris_verdict soekris_recorded_step(struct soekris_voter *voter,
					     struct soekris_budget *budget,
					     const struct soekris_setting *set,
					     const struct soekris_sample *sample)
{
	struct soekris_verdict verdict;
	bool kept;

	if (likely(!READ_ONCE(soekris_recording)))
		return soekris_rule_step(&voter->rule, budget, set, sample);

	raw_spin_lock(&soekris_record_lock);
	/* Room for three lines here, and for the reader to add the last count. */
	kept = soekris_recording && kfifo_avail(&soekris_lines) >= 4 * LONGEST_LINE;
	if (kept)
		soekris_put_start(voter, budget);
	verdict = soekris_rule_step(&voter->rule, budget, set, sample);
	if (kept)
		soekris_put_sample(set, sample, voter->rule.vote_khz);
	else
		soekris_lost++;
	raw_spin_unlock(&soekris_record_lock);
	return verdict;
}

static int soekris_samples_open(struct inode *inode, struct file *file)
{
	size_t size = roundup_pow_of_two(min_t(u32, num_online_cpus(), MAX_CPUS)) * BYTES_PER_CPU;
	int ret = -EBUSY;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;

	file->private_data = kvmalloc(size, GFP_KERNEL);
	if (!file->private_data)
		return -ENOMEM;

	raw_spin_lock_irq(&soekris_record_lock);
	if (!soekris_recording) {
		ret = kfifo_init(&soekris_lines, file->private_data, size);
		soekris_lost = 0;
		soekris_begin_anew = true;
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

const struct file_operations soekris_samples_fops = {
	.owner = THIS_MODULE,
	.open = soekris_samples_open,
	.read = soekris_samples_read,
	.release = soekris_samples_release,
};
