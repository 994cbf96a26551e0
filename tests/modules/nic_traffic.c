// SPDX-License-Identifier: GPL-2.0-only
/*
 * Packet load: batches arrive by interrupt, and NAPI serves them with no task awake.
 *
 * Write "cpu seed cycles phase..." to nic/run in debugfs; a cpu of -1 is each of them.
 * After 300 ms of silence the phases repeat. Of several, the first varies in length by
 * half either way. A phase is one of
 *
 *   PERCENT:MS   that share of the top clock's capacity, for so long
 *   PACKETSp:MS  a train of that many at a gigabit line's rate, and silence for the rest
 *   replay       the batches that were last written to nic/batches, as "MICROSECONDS COUNT"
 *
 * The write returns at the end. Then a read gives "packets drops p50_us p99_us",
 * nic/stack_ns the time that the kernel took over a packet, and nic/copies how many of
 * those that were sent on had been cloned or copied.
 */

#include <linux/completion.h>
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/prandom.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "../../kernel/compat.h"
#include "board.h"
#include "nic.h"

#define LEAD_IN_NS (300 * NSEC_PER_MSEC)
#define MIN_GAP_NS 500000
#define LINE_PACKET_NS 12000
#define TRAIN_BATCH 10
#define MAX_PHASES 4
#define MAX_BATCHES 400000

static struct phase {
	u32 percent;
	u32 train;
	u32 ms;
} phases[MAX_PHASES];

struct source {
	struct hrtimer timer;
	struct rnd_state rng;
	unsigned int cpu, phase, phases_left;
	u32 owed_ns, train_left, batch;
	u64 phase_end, rand48;
};

struct batch {
	u64 at_ns;
	u32 packets;
};

static struct batch *batches;
static unsigned int batch_count;

static DEFINE_PER_CPU(struct source, sources);
static DEFINE_MUTEX(run_mutex);
static DECLARE_COMPLETION(finished);
static unsigned int phase_count;
static struct dentry *dir;

static u64 vary(u64 mean, u32 random)
{
	return mean / 2 + mul_u64_u32_shr(mean, random, 32);
}

/* POSIX's drand48(), so that the simulator's phases are the very same. */
static u32 next_rand48(struct source *source)
{
	source->rand48 = source->rand48 * 0x5deece66dULL + 11;
	return source->rand48 >> 16;
}

static void next_phase(struct source *source)
{
	u64 ns;

	source->phase = (source->phase + 1) % phase_count;
	source->train_left += phases[source->phase].train;
	ns = (u64)phases[source->phase].ms * NSEC_PER_MSEC;
	source->phase_end += !source->phase && phase_count > 1 ? vary(ns, next_rand48(source)) : ns;
}

/* One interrupt brings all that came while the CPU could not take it. */
static enum hrtimer_restart replay(struct source *source)
{
	const struct batch *batch;

	do {
		batch = &batches[source->batch++];
		nic_arrive(source->cpu, batch->packets, source->phase_end + batch->at_ns,
			   source->batch < batch_count ? NULL : &finished);
		if (source->batch == batch_count)
			return HRTIMER_NORESTART;
	} while (source->phase_end + batch[1].at_ns <= ktime_get_ns());

	hrtimer_set_expires(&source->timer, source->phase_end + batch[1].at_ns);
	return HRTIMER_RESTART;
}

static enum hrtimer_restart arrive(struct hrtimer *timer)
{
	struct source *source = container_of(timer, struct source, timer);
	u64 now = hrtimer_get_expires(timer), gap;
	u32 percent, batch;

	if (!phase_count)
		return replay(source);

	while (now >= source->phase_end && source->phases_left && --source->phases_left)
		next_phase(source);

	batch = min_t(u32, source->train_left, TRAIN_BATCH);
	source->train_left -= batch;
	nic_arrive(source->cpu, batch + source->owed_ns / PACKET_NS, now,
		   source->phases_left ? NULL : &finished);
	source->owed_ns %= PACKET_NS;
	if (!source->phases_left)
		return HRTIMER_NORESTART;

	percent = phases[source->phase].percent;
	if (source->train_left) {
		gap = TRAIN_BATCH * LINE_PACKET_NS;
	} else if (percent) {
		u32 mean = max_t(u32, MIN_GAP_NS, PACKET_NS * 100 / percent);

		gap = vary(mean, prandom_u32_state(&source->rng));
		source->owed_ns += mean / 100 * percent;
	} else {
		gap = source->phase_end - now;
	}
	hrtimer_set_expires(timer, now + gap);
	return HRTIMER_RESTART;
}

static void begin(void *data)
{
	struct source *source = data;

	hrtimer_start(&source->timer, source->phase_end, HRTIMER_MODE_ABS_PINNED_HARD);
}

static int parse_phases(const char *text)
{
	u32 number, ms;
	int used;

	for (phase_count = 0; phase_count < MAX_PHASES; phase_count++, text += used) {
		if (sscanf(text, "%u:%u%n", &number, &ms, &used) == 2)
			phases[phase_count] = (struct phase){ .percent = number, .ms = ms };
		else if (sscanf(text, "%up:%u%n", &number, &ms, &used) == 2)
			phases[phase_count] = (struct phase){ .train = number, .ms = ms };
		else
			break;
	}
	return phase_count || (batch_count && strstr(text, "replay")) ? 0 : -EINVAL;
}

/* The queues of one run have their phases together, as the flows of one surge would. */
static int run(int only_cpu, u32 seed, u32 cycles)
{
	u64 start = ktime_get_ns() + LEAD_IN_NS;
	int cpu, started = 0, ret = 0;

	nic_reset();
	reinit_completion(&finished);
	for_each_online_cpu(cpu) {
		struct source *source = per_cpu_ptr(&sources, cpu);

		if (only_cpu >= 0 && cpu != only_cpu)
			continue;
		prandom_seed_state(&source->rng, seed);
		source->rand48 = (u64)seed << 16 | 0x330e;
		source->phase = phase_count - 1;
		source->phases_left = cycles * phase_count + 1;
		source->phase_end = start;
		source->owed_ns = 0;
		source->train_left = 0;
		source->batch = 0;
		started += !smp_call_function_single(cpu, begin, source, true);
	}
	if (!started)
		return -ENXIO;

	while (started-- && !ret)
		ret = wait_for_completion_interruptible(&finished);
	for_each_possible_cpu(cpu)
		hrtimer_cancel(&per_cpu(sources, cpu).timer);
	nic_quiesce();
	return ret;
}

static ssize_t run_write(struct file *file, const char __user *user, size_t len, loff_t *pos)
{
	char text[96] = "";
	int cpu, used, ret;
	u32 seed, cycles;

	if (len >= sizeof(text) || copy_from_user(text, user, len) ||
	    sscanf(text, "%d %u %u%n", &cpu, &seed, &cycles, &used) != 3)
		return -EINVAL;
	if (mutex_lock_interruptible(&run_mutex))
		return -EINTR;

	ret = parse_phases(text + used) ?: run(cpu, seed, cycles);
	mutex_unlock(&run_mutex);
	return ret ?: len;
}

static int run_show(struct seq_file *file, void *unused)
{
	struct nic_figures figures = nic_figures();

	seq_printf(file, "%u %u %u %u\n", figures.packets, figures.drops, figures.p50_us,
		   figures.p99_us);
	return 0;
}

static int run_open(struct inode *inode, struct file *file)
{
	return single_open(file, run_show, NULL);
}

static const struct file_operations run_fops = {
	.owner = THIS_MODULE,
	.open = run_open,
	.read = seq_read,
	.write = run_write,
	.release = single_release,
};

/* A line a write. The first since the file was opened replaces all before it. */
static ssize_t batches_write(struct file *file, const char __user *user, size_t len, loff_t *pos)
{
	char text[32] = "";
	u32 packets;
	u64 us;

	if (len >= sizeof(text) || copy_from_user(text, user, len) ||
	    sscanf(text, "%llu %u", &us, &packets) != 2)
		return -EINVAL;
	if (!*pos)
		batch_count = 0;
	batches = batches ?: vmalloc(MAX_BATCHES * sizeof(*batches));
	if (!batches || batch_count == MAX_BATCHES)
		return -ENOSPC;

	batches[batch_count++] = (struct batch){ us * NSEC_PER_USEC, packets };
	*pos += len;
	return len;
}

static const struct file_operations batches_fops = { .owner = THIS_MODULE, .write = batches_write };

static int stack_ns_show(struct seq_file *file, void *unused)
{
	seq_printf(file, "%u\n", nic_figures().stack_ns);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(stack_ns);

static int copies_show(struct seq_file *file, void *unused)
{
	seq_printf(file, "%u\n", nic_figures().copies);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(copies);

static int __init nic_init(void)
{
	int cpu, ret = nic_device_init();

	if (ret)
		return ret;

	for_each_possible_cpu(cpu) {
		per_cpu(sources, cpu).cpu = cpu;
		hrtimer_setup(&per_cpu(sources, cpu).timer, arrive, CLOCK_MONOTONIC,
			      HRTIMER_MODE_ABS_PINNED_HARD);
	}
	dir = debugfs_create_dir("nic", NULL);
	debugfs_create_file("run", 0644, dir, NULL, &run_fops);
	debugfs_create_file("batches", 0200, dir, NULL, &batches_fops);
	debugfs_create_file("stack_ns", 0444, dir, NULL, &stack_ns_fops);
	debugfs_create_file("copies", 0444, dir, NULL, &copies_fops);
	return 0;
}
module_init(nic_init);

static void __exit nic_exit(void)
{
	debugfs_remove_recursive(dir);
	nic_device_exit();
	vfree(batches);
}
module_exit(nic_exit);

MODULE_DESCRIPTION("A NIC, and packet load on it");
MODULE_LICENSE("GPL");
