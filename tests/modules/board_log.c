// SPDX-License-Identifier: GPL-2.0-only
/*
 * The board's files, in debugfs under board/:
 *
 *   log   "microseconds cpu kHz" for each time that a clock was set; a write
 *         forgets all but the last entry of each policy
 *   now   the time, on the log's clock
 *   move  takes "cpu kHz", and sets that clock behind the kernel's back
 */

#include <linux/ktime.h>
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>

#include "board.h"

static struct entry {
	u64 us;
	u32 cpu;
	u32 khz;
} entries[16384];

static unsigned int count;
static DEFINE_RAW_SPINLOCK(log_lock);

static void forget(void)
{
	unsigned int i, first = count;
	u32 seen = 0;

	for (i = count; i--;) {
		if (!(seen & BIT(entries[i].cpu))) {
			seen |= BIT(entries[i].cpu);
			entries[--first] = entries[i];
		}
	}
	count -= first;
	memmove(entries, entries + first, count * sizeof(*entries));
}

void board_record(unsigned int cpu, u32 khz)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&log_lock, flags);
	if (count == ARRAY_SIZE(entries))
		forget();
	entries[count++] = (struct entry){ ktime_to_us(ktime_get()), cpu, khz };
	raw_spin_unlock_irqrestore(&log_lock, flags);
}
EXPORT_SYMBOL_GPL(board_record);

static int log_show(struct seq_file *file, void *unused)
{
	unsigned int i;

	for (i = 0; i < READ_ONCE(count); i++)
		seq_printf(file, "%llu %u %u\n", entries[i].us, entries[i].cpu, entries[i].khz);
	return 0;
}

static int log_open(struct inode *inode, struct file *file)
{
	return single_open(file, log_show, NULL);
}

static ssize_t log_write(struct file *file, const char __user *text, size_t len, loff_t *pos)
{
	raw_spin_lock_irq(&log_lock);
	forget();
	raw_spin_unlock_irq(&log_lock);
	return len;
}

static const struct file_operations log_fops = {
	.open = log_open,
	.read = seq_read,
	.write = log_write,
	.release = single_release,
};

static int now_show(struct seq_file *file, void *unused)
{
	seq_printf(file, "%lld\n", ktime_to_us(ktime_get()));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(now);

static ssize_t move_write(struct file *file, const char __user *user, size_t len, loff_t *pos)
{
	char text[32] = "";
	u32 cpu, khz;

	if (len >= sizeof(text) || copy_from_user(text, user, len) ||
	    sscanf(text, "%u %u", &cpu, &khz) != 2)
		return -EINVAL;
	return board_move(cpu, khz) ?: len;
}

static const struct file_operations move_fops = { .write = move_write };

static int __init board_init(void)
{
	struct dentry *dir = debugfs_create_dir("board", NULL);

	debugfs_create_file("log", 0644, dir, NULL, &log_fops);
	debugfs_create_file("now", 0444, dir, NULL, &now_fops);
	debugfs_create_file("move", 0200, dir, NULL, &move_fops);
	return board_hardware_init(dir);
}
module_init(board_init);

MODULE_DESCRIPTION("An emulated board's CPU clocks");
MODULE_LICENSE("GPL");
