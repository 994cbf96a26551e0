// SPDX-License-Identifier: GPL-2.0-only
/*
 * Replay a recording of "soekrisctl record" through the rule, and compare each vote.
 * Print the clock for tests/demo/draw.awk, and the verdict on standard error. The ABI page
 * has the format.
 */

#include <ctype.h>
#include <err.h>
#include <errno.h>

#include "../../core/pace.h"
#include "sim.h"
#include "text.h"

#define RECORDED_CPUS 4096
#define LATEST_VERSION 2
#define SAMPLE_NUMBERS 21
/* Version 1 gave the state of the rule of its day, and other fields of a sample. */
#define V1_STATE_NUMBERS 12
#define V1_STATE_VOTE 3
#define V1_SAMPLE_NUMBERS 19
#define SHOWN_DIFFERENCES 5

enum {
	AGREES,
	DIFFERS,
	BAD_FILE
};

static struct cpu {
	struct soekris_rule rule;
	bool known;
	u64 policy;
	/* What version 1 left to the rule. */
	u32 run_us;
	s64 rose_at_us;
} cpus[RECORDED_CPUS];

static struct soekris_budget budget;
static const char *path;
static u64 line_number, module_lines, samples, differences, lost;

static _Noreturn void refuse(const char *why)
{
	errx(BAD_FILE, "%s, line %llu: %s", path, line_number, why);
}

static u64 to_u64(const char *word)
{
	char *end;
	u64 value;

	if (!word)
		refuse("the line is cut short");
	errno = 0;
	value = strtoull(word, &end, 10);
	if (!isdigit((unsigned char)*word) || *end || errno)
		refuse("wanted a whole number");
	return value;
}

/* The rest of the line. The first is a CPU, the second may be wide, and all others have 32 bits. */
static int numbers(u64 n[SAMPLE_NUMBERS])
{
	int count = 0;

	for (const char *word; (word = strtok(NULL, SPACE)); count++) {
		if (count == SAMPLE_NUMBERS)
			refuse("the line is too long");
		n[count] = to_u64(word);
		if (n[count] > (count == 1 ? INT64_MAX / 2 : count ? U32_MAX : RECORDED_CPUS - 1))
			refuse("a number is out of range");
	}
	return count;
}

static void read_start(int count, int vote)
{
	u64 n[SAMPLE_NUMBERS];

	if (numbers(n) != count)
		refuse("the line is cut short, or too long");
	cpus[n[0]].rule = soekris_new_rule(&budget, n[vote]);
	cpus[n[0]].known = true;
}

static struct soekris_verdict step(struct cpu *cpu, struct soekris_setting *set,
				   const struct soekris_sample *sample, u32 vote_khz)
{
	struct soekris_verdict verdict;

	if (!cpu->known)
		refuse("a sample comes before its CPU's start");
	if (!set->period_us || set->period_us > USEC_PER_SEC || !set->up_threshold ||
	    set->up_threshold > 100 || !set->slowdown || set->slowdown > 100 || !set->top_khz)
		refuse("no module has such a period, threshold, slowdown or clock");

	set->policy = cpu->policy;
	verdict = soekris_rule_step(&cpu->rule, &budget, set, sample);
	samples++;
	if (cpu->rule.vote_khz != vote_khz && differences++ < SHOWN_DIFFERENCES)
		fprintf(stderr, "line %llu: recorded vote %u; this rule's is %u\n", line_number,
			vote_khz, cpu->rule.vote_khz);

	/* A fall shows in the next sample, which always follows within a period. */
	printf("seen %lld %llu %u\n", set->now_us, cpu->policy, set->clock_khz);
	if (vote_khz == SOEKRIS_VOTE_MAX)
		printf("seen %lld %llu %u\n", set->now_us, cpu->policy, set->top_khz);
	return verdict;
}

/* US SLEPT TASK BUSY UNBROKEN WOKE, CLOCK FLOOR TOP PERIOD THRESHOLD HOLD SINCE WAIT, VOTE. */
static void step_v1(struct cpu *cpu, s64 now_us, const u64 *n)
{
	u32 span_us = n[1] ? min(n[0], soekris_close_look_us(n[9])) : n[0];
	const struct soekris_sample sample = {
		.us = n[0],
		.busy_us = n[3] ? span_us : 0,
		.run_us = n[4] ? soekris_add_capped(cpu->run_us, n[0]) : 0,
		.slept_us = n[1],
		.task = n[2],
		.busy = n[3],
		.tasks = n[2],
		.woke = n[5],
	};
	s64 wait_us = max_t(s64, cpu->rose_at_us + n[11] - now_us, n[13]);
	struct soekris_setting set = {
		now_us, n[6], n[7], n[8], n[9], n[10], SOEKRIS_SLOWDOWN, 0, n[12], wait_us,
	};

	cpu->run_us = sample.run_us;
	if (step(cpu, &set, &sample, n[14]).rose)
		cpu->rose_at_us = now_us;
}

/* The count of numbers tells the version, as an upgraded tool may meet the module before. */
static void read_sample(void)
{
	u64 n[SAMPLE_NUMBERS] = {};
	int count = numbers(n);
	const struct soekris_sample sample = {
		n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9], n[10],
	};
	struct soekris_setting set = {
		n[1], n[11], n[12], n[13], n[14], n[15], n[16], n[17], n[18], n[19],
	};

	if (count == V1_SAMPLE_NUMBERS)
		step_v1(&cpus[n[0]], n[1], n + 2);
	else if (count == SAMPLE_NUMBERS)
		step(&cpus[n[0]], &set, &sample, n[20]);
	else
		refuse("the line is cut short");
}

static void read_loss(void)
{
	lost += to_u64(strtok(NULL, SPACE));
	soekris_clear_debt(&budget);
}

static void read_policy(void)
{
	u64 policy = to_u64(strtok(NULL, SPACE));
	const char *field = "";

	for (char *word; (word = strtok(NULL, SPACE ","));) {
		if (islower((unsigned char)*word))
			field = word;
		else if (!strcmp(field, "table"))
			printf("entry %llu %llu\n", policy, to_u64(word));
		else if (!strcmp(field, "cpus") && to_u64(word) < RECORDED_CPUS)
			cpus[to_u64(word)].policy = policy;
	}
}

static void read_first_line(const char *word)
{
	if (!strncmp(word, BOM, strlen(BOM)))
		word += strlen(BOM);
	if (strcmp(word, "soekris-recording"))
		refuse("this is not a recording of \"soekrisctl record\"");
	if (to_u64(strtok(NULL, SPACE)) - 1 >= LATEST_VERSION)
		refuse("the recording is of a later version than this tree can read");
}

/* Return whether it is the last. */
static bool read_line(const char *word)
{
	if (!strcmp(word, "end")) {
		if (to_u64(strtok(NULL, SPACE)) != module_lines)
			refuse("lines have been lost or added since it was recorded");
		return true;
	}
	if (!strcmp(word, "policy")) {
		read_policy();
		return false;
	}
	/* These are for the reader. Each sample has the tunables that the rule needs. */
	if (!strcmp(word, "module") || !strcmp(word, "board") || !strcmp(word, "tunable"))
		return false;

	module_lines++;
	if (!strcmp(word, "sample"))
		read_sample();
	else if (!strcmp(word, "start"))
		read_start(2, 1);
	else if (!strcmp(word, "state"))
		read_start(V1_STATE_NUMBERS, V1_STATE_VOTE);
	else if (!strcmp(word, "lost"))
		read_loss();
	else
		refuse("no recording has such a line");
	return false;
}

int replay(const char *name)
{
	FILE *file = fopen(name, "r");
	bool begun = false, ended = false;
	char *line = NULL;
	size_t size = 0;

	if (!file)
		err(BAD_FILE, "%s", name);

	for (path = name; getline(&line, &size, file) > 0;) {
		const char *word;

		line_number++;
		if (has_lone_cr(line))
			refuse(LONE_CR);
		word = strtok(line, SPACE);
		if (!word)
			continue;
		if (ended)
			refuse("there is more after the end");
		if (begun)
			ended = read_line(word);
		else
			read_first_line(word);
		begun = true;
	}
	if (ferror(file))
		err(BAD_FILE, "%s", name);
	if (!ended)
		refuse(begun ? "the recording is cut short" : "the file is empty");

	fprintf(stderr,
		"%llu decisions replayed, %llu of them differently; %llu samples were lost\n",
		samples, differences, lost);
	free(line);
	fclose(file);
	return differences ? DIFFERS : AGREES;
}
