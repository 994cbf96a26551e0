// SPDX-License-Identifier: GPL-2.0-only
/*
 * Replay a recording of "soekrisctl record" through the rule, and compare each decision.
 * Print the clock for tests/demo/draw.awk, and the verdict on standard error. The ABI page
 * has the format.
 */

#include <ctype.h>
#include <err.h>
#include <errno.h>

#include "sim.h"

#define MAX_CPUS 4096
#define STATE_NUMBERS 12
#define SAMPLE_NUMBERS 19
#define SHOWN_DIFFERENCES 5
#define BOM "\xef\xbb\xbf"
#define SPACE " \t\r\n"

enum {
	AGREES,
	DIFFERS,
	BAD_FILE
};

static struct cpu {
	struct soekris_rule rule;
	bool known;
	u64 policy;
} cpus[MAX_CPUS];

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

/* The rest of the line. The first is a CPU, the second a sum, and all others have 32 bits. */
static struct cpu *numbers(u64 *n, int count)
{
	for (int i = 0; i < count; i++) {
		n[i] = to_u64(strtok(NULL, SPACE));
		if (i != 1 && n[i] > (i ? U32_MAX : MAX_CPUS - 1))
			refuse("a number is out of range");
	}
	if (strtok(NULL, SPACE))
		refuse("the line is too long");
	return &cpus[n[0]];
}

static void read_state(void)
{
	u64 n[STATE_NUMBERS];
	struct cpu *cpu = numbers(n, STATE_NUMBERS);

	cpu->rule = (struct soekris_rule){
		n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9], n[10], n[11],
	};
	cpu->known = true;
}

static void read_sample(void)
{
	u64 n[SAMPLE_NUMBERS];
	struct cpu *cpu = numbers(n, SAMPLE_NUMBERS);
	const struct soekris_sample sample = { n[2], n[3], n[4], n[5], n[6], n[7] };
	const struct soekris_setting set = { n[8], n[9], n[10], n[11], n[12], n[13], n[14], n[15] };
	struct soekris_next next;

	if (!cpu->known)
		refuse("a sample comes before its CPU's state");
	if (!set.period_us || set.period_us > USEC_PER_SEC || !set.up_threshold ||
	    set.up_threshold > 100)
		refuse("no module has such a period or threshold");

	next = soekris_rule_step(&cpu->rule, &set, &sample);
	samples++;
	if ((cpu->rule.vote_khz != n[16] || next.us != n[17] || next.park != n[18]) &&
	    differences++ < SHOWN_DIFFERENCES)
		fprintf(stderr,
			"line %llu: recorded vote %llu, next %llu us; this rule: vote %u, next %u us\n",
			line_number, n[16], n[17], cpu->rule.vote_khz, next.us);

	/* A fall shows in the next sample, which always follows within a period. */
	printf("seen %llu %llu %u\n", n[1], cpu->policy, set.clock_khz);
	if (n[16] == SOEKRIS_VOTE_MAX)
		printf("seen %llu %llu %u\n", n[1], cpu->policy, set.top_khz);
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
		else if (!strcmp(field, "cpus") && to_u64(word) < MAX_CPUS)
			cpus[to_u64(word)].policy = policy;
	}
}

static void read_first_line(const char *word)
{
	if (!strncmp(word, BOM, strlen(BOM)))
		word += strlen(BOM);
	if (strcmp(word, "soekris-recording"))
		refuse("this is not a recording of \"soekrisctl record\"");
	if (to_u64(strtok(NULL, SPACE)) != 1)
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
	else if (!strcmp(word, "state"))
		read_state();
	else if (!strcmp(word, "lost"))
		lost += to_u64(strtok(NULL, SPACE));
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
		const char *word = strtok(line, SPACE);

		line_number++;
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
