// SPDX-License-Identifier: GPL-2.0-only
/*
 * Packet load: batches arrive by interrupt, and NAPI serves them with no task awake.
 *
 * Write "cpu seed cycles percent:ms..." to nic/run in debugfs. After a silent
 * lead-in the phases repeat; each is a share of the top clock's capacity, and a
 * length. Of several, the first varies in length by half either way. The write
 * returns at the end. Then a read gives "packets drops p50_us p99_us".
 */

#include <linux/completion.h>
#include <linux/etherdevice.h>
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/prandom.h>
#include <linux/seq_file.h>
#include <linux/sort.h>
#include <linux/uaccess.h>
#include <linux/version.h>
#include <linux/vmalloc.h>

#include "../../kernel/compat.h"
#include "board.h"
#include "burn.h"

#define PACKET_NS 40000
#define MIN_GAP_NS 500000
#define RING 1024
#define MAX_PACKETS 400000
#define MAX_PHASES 4

static struct phase {
	u32 percent;
	u32 ms;
} phases[MAX_PHASES];

static unsigned int lead_in_ms = 300;
module_param(lead_in_ms, uint, 0644);
MODULE_PARM_DESC(lead_in_ms, "the silence before a run");

static unsigned int phase_count, phase, phases_left;
static u64 phase_end, ring[RING];
static u32 head, tail, drops, owed_ns, packet_loops, *latencies;
static struct rnd_state rng;
static struct hrtimer arrivals;
static struct napi_struct napi;
static DECLARE_COMPLETION(finished);

static u64 vary(u64 mean)
{
	return mean / 2 + mul_u64_u32_shr(mean, prandom_u32_state(&rng), 32);
}

static void next_phase(void)
{
	u64 ns;

	phase = (phase + 1) % phase_count;
	ns = (u64)phases[phase].ms * NSEC_PER_MSEC;
	phase_end += !phase && phase_count > 1 ? vary(ns) : ns;
}

static enum hrtimer_restart arrive(struct hrtimer *timer)
{
	u64 now = hrtimer_get_expires(timer), gap;
	u32 percent;

	for (; owed_ns >= PACKET_NS; owed_ns -= PACKET_NS) {
		if (head - tail == RING || head == MAX_PACKETS)
			drops++;
		else
			ring[head++ % RING] = now;
	}

	while (now >= phase_end && phases_left && --phases_left)
		next_phase();
	if (head != tail || !phases_left)
		napi_schedule(&napi);
	if (!phases_left)
		return HRTIMER_NORESTART;

	percent = phases[phase].percent;
	if (percent) {
		u32 mean = max_t(u32, MIN_GAP_NS, PACKET_NS * 100 / percent);

		gap = vary(mean);
		owed_ns += mean / 100 * percent;
	} else {
		gap = phase_end - now;
	}
	hrtimer_set_expires(timer, now + gap);
	return HRTIMER_RESTART;
}

static int serve(struct napi_struct *unused, int budget)
{
	int done;

	for (done = 0; done < budget && tail != READ_ONCE(head); done++) {
		burn(packet_loops * board_work_scale() / 1024);
		latencies[tail] = min_t(u64, ktime_get_ns() - ring[tail % RING], U32_MAX);
		WRITE_ONCE(tail, tail + 1);
	}

	if (done < budget && napi_complete_done(&napi, done) && !READ_ONCE(phases_left))
		complete(&finished);
	return done;
}

static void begin(void *unused)
{
	phase_end = ktime_get_ns() + (u64)lead_in_ms * NSEC_PER_MSEC;
	hrtimer_start(&arrivals, phase_end, HRTIMER_MODE_ABS_PINNED_HARD);
}

static ssize_t run_write(struct file *file, const char __user *user, size_t len, loff_t *pos)
{
	char text[96] = "", *rest = text;
	u32 cpu, seed, cycles;
	int used, ret;

	if (len >= sizeof(text) || copy_from_user(text, user, len) ||
	    sscanf(text, "%u %u %u%n", &cpu, &seed, &cycles, &used) != 3)
		return -EINVAL;
	for (phase_count = 0; phase_count < MAX_PHASES; phase_count++) {
		struct phase *next = &phases[phase_count];

		rest += used;
		if (sscanf(rest, "%u:%u%n", &next->percent, &next->ms, &used) != 2)
			break;
	}
	if (!phase_count)
		return -EINVAL;

	prandom_seed_state(&rng, seed);
	phase = phase_count - 1;
	phases_left = cycles * phase_count + 1;
	head = 0;
	tail = 0;
	drops = 0;
	owed_ns = 0;
	reinit_completion(&finished);

	ret = smp_call_function_single(cpu, begin, NULL, true) ?:
		      wait_for_completion_interruptible(&finished);
	hrtimer_cancel(&arrivals);
	napi_synchronize(&napi);
	return ret ?: len;
}

static int compare(const void *a, const void *b)
{
	return (*(const u32 *)a > *(const u32 *)b) - (*(const u32 *)a < *(const u32 *)b);
}

static int run_show(struct seq_file *file, void *unused)
{
	sort(latencies, tail, sizeof(*latencies), compare, NULL);
	seq_printf(file, "%u %u %u %u\n", tail, drops, latencies[tail / 2] / 1000,
		   latencies[tail * 99 / 100] / 1000);
	return 0;
}

static int run_open(struct inode *inode, struct file *file)
{
	return single_open(file, run_show, NULL);
}

static const struct file_operations run_fops = {
	.open = run_open,
	.read = seq_read,
	.write = run_write,
	.release = single_release,
};

/* The board is at its top clock, and the quickest try is the undisturbed one. */
static void calibrate(void)
{
	u32 best = U32_MAX, loops = 4000;
	int i;

	for (i = 0; i < 20; i++) {
		u64 start = ktime_get_ns();

		burn(loops);
		best = min_t(u32, best, ktime_get_ns() - start);
	}
	packet_loops = loops * PACKET_NS / max(best, 1U);
}

static int __init nic_init(void)
{
	struct net_device *dev = alloc_etherdev(0);

	latencies = vzalloc(MAX_PACKETS * sizeof(*latencies));
	if (!dev || !latencies)
		return -ENOMEM;

	calibrate();
	hrtimer_setup(&arrivals, arrive, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
	netif_napi_add(dev, &napi, serve, NAPI_POLL_WEIGHT);
#else
	netif_napi_add(dev, &napi, serve);
#endif
	napi_enable(&napi);
	debugfs_create_file("run", 0644, debugfs_create_dir("nic", NULL), NULL, &run_fops);
	return 0;
}
module_init(nic_init);

MODULE_DESCRIPTION("Packet load in softirq");
MODULE_LICENSE("GPL");
