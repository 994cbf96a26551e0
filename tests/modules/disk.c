// SPDX-License-Identifier: GPL-2.0-only
/* Disk-bound load: writing a number to debugfs's "disk" waits that many microseconds for I/O. */

#include <linux/debugfs.h>
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/sched.h>

static int disk_wait(void *unused, u64 us)
{
	ktime_t wait = ns_to_ktime(us * NSEC_PER_USEC);

	current->in_iowait = 1;
	set_current_state(TASK_UNINTERRUPTIBLE);
	schedule_hrtimeout(&wait, HRTIMER_MODE_REL);
	current->in_iowait = 0;
	return 0;
}
DEFINE_SIMPLE_ATTRIBUTE(disk_fops, NULL, disk_wait, "%llu\n");

static int __init disk_init(void)
{
	debugfs_create_file("disk", 0200, NULL, NULL, &disk_fops);
	return 0;
}
module_init(disk_init);

MODULE_DESCRIPTION("Waiting for I/O, without a disk");
MODULE_LICENSE("GPL");
