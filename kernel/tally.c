// SPDX-License-Identifier: GPL-2.0-only
/* Each policy's last minute at its top clock, by cause, in debugfs as soekris/time_at_top. */

#include <linux/debugfs.h>
#include <linux/seq_file.h>

#include "../gov_soekris.h"

#define SLICE_SHIFT 21
#define SLICE_MASK ((1LL << SLICE_SHIFT) - 1)

/* When the oldest slice began. */
static s64 soekris_oldest_us(s64 now_us)
{
	return (now_us & ~SLICE_MASK) - ((s64)(SOEKRIS_SLICES - 1) << SLICE_SHIFT);
}

static void soekris_advance(struct soekris_count *count, s64 now_us)
{
	s64 at_us = max(count->until_us, soekris_oldest_us(now_us));

	for (; at_us <= now_us; at_us = (at_us | SLICE_MASK) + 1) {
		u32 *us = &count->us[(u32)(at_us >> SLICE_SHIFT) % SOEKRIS_SLICES];

		if (!(at_us & SLICE_MASK))
			*us = 0;
		if (count->users)
			*us += min((at_us | SLICE_MASK) + 1, now_us) - at_us;
	}
	count->until_us = now_us;
}

static void soekris_set_users(struct soekris_count *count, unsigned int users)
{
	if (!users != !count->users)
		soekris_advance(count, soekris_now_us());
	count->users = users;
}

static u32 soekris_counted_us(struct soekris_count *count, s64 now_us)
{
	u32 slice, sum = 0;

	soekris_advance(count, now_us);
	for (slice = 0; slice < SOEKRIS_SLICES; slice++)
		sum += count->us[slice];
	return sum;
}

void soekris_tally_init(struct soekris_tally *tally)
{
	tally->began_us = soekris_now_us();
	tally->limits.reason.cause = SOEKRIS_FOR_LIMITS;
}

/* The clock, or the frequencies that votes can select, may have changed. */
void soekris_tally_clock(struct soekris_policy *sp)
{
	u32 khz = sp->distrust.written_khz ?: READ_ONCE(sp->policy->cur);

	lockdep_assert_held(&sp->lock);

	soekris_set_users(&sp->tally.top, khz >= sp->top_khz);
	soekris_set_users(&sp->tally.limits, sp->floor_khz == sp->top_khz);
}

/* Tasks of one name are one load. */
static bool soekris_counts(const struct soekris_count *count, const struct soekris_reason *reason)
{
	return count->reason.cause == reason->cause && !strcmp(count->reason.comm, reason->comm);
}

/* A new load takes the place of the one with the least time. Return NULL if all are running. */
static struct soekris_count *soekris_count_for(struct soekris_tally *tally,
					       const struct soekris_reason *reason)
{
	struct soekris_count *count, *least = NULL, *end = tally->loads + SOEKRIS_TALLIED_LOADS;
	u32 us, least_us = U32_MAX;
	s64 now_us;

	for (count = tally->loads; count < end; count++)
		if (soekris_counts(count, reason))
			return count;

	now_us = soekris_now_us();
	for (count = tally->loads; count < end && least_us; count++) {
		us = count->users ? U32_MAX : soekris_counted_us(count, now_us);
		if (us < least_us) {
			least_us = us;
			least = count;
		}
	}
	if (least)
		*least = (struct soekris_count){ .reason = *reason, .until_us = now_us };
	return least;
}

/* From now on this CPU votes for the top for @reason; or, with NULL, no longer. From its timer. */
void soekris_tally_load(struct soekris_policy *sp, struct soekris_voter *voter,
			const struct soekris_reason *reason)
{
	/* A count that is running keeps its reason, so this needs no lock. */
	if (voter->count ? reason && soekris_counts(voter->count, reason) : !reason)
		return;

	raw_spin_lock(&sp->lock);
	if (voter->count)
		soekris_set_users(voter->count, voter->count->users - 1);
	voter->count = reason ? soekris_count_for(&sp->tally, reason) : NULL;
	if (voter->count)
		soekris_set_users(voter->count, voter->count->users + 1);
	raw_spin_unlock(&sp->lock);
}

/* The policy's samplers have stopped, and will start with no load. */
void soekris_tally_stop(struct soekris_policy *sp)
{
	int i;

	lockdep_assert_held(&sp->lock);

	for (i = 0; i < SOEKRIS_TALLIED_LOADS; i++)
		soekris_set_users(&sp->tally.loads[i], 0);
}

static void soekris_show_cause(struct seq_file *file, struct soekris_policy *sp,
			       struct soekris_count *count)
{
	struct soekris_reason reason;
	u32 us;

	raw_spin_lock_irq(&sp->lock);
	us = soekris_counted_us(count, soekris_now_us());
	reason = count->reason;
	raw_spin_unlock_irq(&sp->lock);

	if (us) {
		seq_printf(file, "for %u", us);
		soekris_show_reason(file, &reason, false);
	}
}

static void soekris_show_policy(struct seq_file *file, struct soekris_policy *sp)
{
	s64 now_us;
	u32 top_us;
	int i;

	raw_spin_lock_irq(&sp->lock);
	now_us = soekris_now_us();
	top_us = soekris_counted_us(&sp->tally.top, now_us);
	raw_spin_unlock_irq(&sp->lock);

	seq_printf(file, "policy %u %lld %u\n", cpumask_first(sp->policy->related_cpus),
		   now_us - max(sp->tally.began_us, soekris_oldest_us(now_us)), top_us);
	soekris_show_cause(file, sp, &sp->tally.limits);
	for (i = 0; i < SOEKRIS_TALLIED_LOADS; i++)
		soekris_show_cause(file, sp, &sp->tally.loads[i]);
}

static int soekris_time_at_top_show(struct seq_file *file, void *unused)
{
	int cpu;

	mutex_lock(&soekris_mutex);
	for_each_possible_cpu(cpu) {
		struct soekris_policy *sp = per_cpu(soekris_policy_of, cpu);

		if (sp && cpu == cpumask_first(sp->policy->cpus))
			soekris_show_policy(file, sp);
	}
	mutex_unlock(&soekris_mutex);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(soekris_time_at_top);

void soekris_tally_publish(struct dentry *dir)
{
	debugfs_create_file("time_at_top", 0444, dir, NULL, &soekris_time_at_top_fops);
}
