// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl record: the module's samples as they come, between a header and a count. */

#include <errno.h>
#include <unistd.h>

#include "cmd/command.h"
#include "system/board.h"
#include "system/module.h"
#include "util/duration.h"
#include "util/file.h"
#include "util/output.h"
#include "util/process.h"

#define FORMAT_VERSION 2
#define DRAIN_SECONDS 0.25

static double seconds = 10;

struct recording {
	int samples;
	FILE *file;
	unsigned long long lines, lost;
};

static char *make_header(const struct policies *policies)
{
	const struct soekris_board *board = board_find();
	struct page version = module_version();
	FILE *file = text_open();

	fprintf(file, "soekris-recording %d\nmodule %s\nboard %s\n", FORMAT_VERSION,
		*version.text ? version.text : "-", board ? board->name : "-");
	for_each_policy(policy, policies) {
		double latency = policy_number(policy, "cpuinfo_transition_latency");

		fprintf(file, "policy %d cpus", policy->id);
		for (unsigned int i = 0; i < policy->nr_cpus; i++)
			fprintf(file, "%c%u", i ? ',' : ' ', policy->cpus[i]);
		fprintf(file, " latency_ns %.0f table", latency < 0 ? 0 : latency);
		for (unsigned int i = 0; i < policy->table.count; i++)
			fprintf(file, " %u", policy->table.khz[i]);
		fputc('\n', file);
	}
	for_each_path(path, CPUFREQ_DIR "/" GOVERNOR "/*") {
		struct page value = read_attr("%s", *path);

		fprintf(file, "tunable %s%s%s\n", file_name(*path), *value.text ? " " : "",
			value.text);
	}
	return text_close(file);
}

/* Each read gives whole lines. */
static bool drain(struct recording *recording)
{
	char block[sizeof(struct page)];
	ssize_t len;

	while ((len = read(recording->samples, block, sizeof(block) - 1)) > 0) {
		block[len] = '\0';
		for (char *line = block, *end; (end = strchr(line, '\n')); line = end + 1) {
			recording->lines++;
			if (starts_with(line, "lost "))
				recording->lost += strtoul(line + strlen("lost "), NULL, 10);
		}
		if (!fwrite(block, len, 1, recording->file))
			break;
	}
	return len >= 0;
}

/* Without its last line the file counts as cut, which after a failure it is. */
static int copy_samples(struct recording *recording)
{
	double end = time_now() + seconds, next;
	bool more;

	do {
		next = time_now() + DRAIN_SECONDS;
		more = sleep_until(next < end ? next : end) && next < end;
		if (!drain(recording))
			return fail(EXIT_FAILED, "cannot read the samples: %s", strerror(errno));
	} while (more && !ferror(recording->file));
	if (!ferror(recording->file))
		fprintf(recording->file, "end %llu\n", recording->lines);
	return EXIT_OK;
}

static int write_recording(struct recording *recording, const char *path, const char *header)
{
	double began = time_now();
	int code;

	recording->file = strcmp(path, "-") ? fopen(path, "we") : fdopen(dup(STDOUT_FILENO), "w");
	if (!recording->file)
		return cannot_write(path, errno);
	signals_hold();
	progress("Recording for %s; Ctrl-C ends it sooner", DURATION(seconds));
	fputs(header, recording->file);
	code = copy_samples(recording);
	if (ferror(recording->file) | fclose(recording->file))
		code = cannot_write(path, errno);
	if (!code)
		note_user("recorded %s in %s: %llu lines", DURATION(time_now() - began), path,
			  recording->lines);
	if (!code && recording->lost)
		warn_user("%llu samples were lost, as they came faster than they could be written",
			  recording->lost);
	signals_release();
	return code;
}

static int cmd_record(char **operands)
{
	__freed struct policies *policies = NULL;
	__freed char *header = NULL;
	struct recording recording = { 0 };
	int code;

	if (!*operands)
		return fail(EXIT_INPUT, "record needs a file to write, such as /tmp/soekris.rec");
	policies = policies_read();
	header = make_header(policies);

	/* Recording starts here, so the work above is no part of it. */
	code = debugfs_open("record", DEBUG_DIR "/samples", &recording.samples);
	if (code)
		return code;
	if (policies_run_soekris(policies))
		code = write_recording(&recording, *operands, header);
	else
		code = fail(EXIT_NO_MODULE,
			    "soekris is not in use; 'soekrisctl enable' turns it on");
	close(recording.samples);
	return code;
}

static int parse_duration(const char *value)
{
	return duration_parse("--duration", value, 1, &seconds);
}

static const struct flag flags[] = {
	{ "duration", "TIME", "record for this long, and not for 10s", .parse = parse_duration },
	{ NULL },
};

const struct command record_command = {
	.name = "record",
	.run = cmd_record,
	.max_operands = 1,
	.flags = flags,
	.synopsis = " [--duration TIME] FILE",
	.summary = "save what the governor sees, to attach to a bug report",
	.about = "FILE is text, and holds no task names; - is standard output. 'make replay' in\n"
		 "the source tree plays it back. Needs root.\n",
	.examples = "  soekrisctl record --duration 30s /tmp/soekris.rec\n",
};
