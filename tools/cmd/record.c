// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl record: the module's samples as they come, between a header and a count. */

#include <errno.h>
#include <unistd.h>

#include "cmd/command.h"
#include "system/board.h"
#include "system/module.h"
#include "system/switches.h"
#include "util/duration.h"
#include "util/file.h"
#include "util/output.h"
#include "util/signals.h"

#define FORMAT_VERSION 1
#define DRAIN_NS (250 * NSEC_PER_MSEC)

static double seconds = 10;

struct recording {
	int samples;
	FILE *file;
	unsigned long long lines, lost;
};

static void write_header(FILE *file, const struct policies *policies)
{
	const struct soekris_board *board = board_find();
	char text[ATTR_SIZE];
	glob_t found;

	module_version(text, sizeof(text));
	fprintf(file, "soekris-recording %d\nmodule %s\nboard %s\n", FORMAT_VERSION,
		*text ? text : "-", board ? board->name : "-");
	for_each_policy(policy, policies) {
		long long latency = read_number(POLICY_DIR "/cpuinfo_transition_latency",
						policy->id);

		fprintf(file, "policy %d cpus", policy->id);
		for (unsigned int i = 0; i < policy->nr_cpus; i++)
			fprintf(file, "%c%u", i ? ',' : ' ', policy->cpus[i]);
		fprintf(file, " latency_ns %lld table", latency < 0 ? 0 : latency);
		for (unsigned int i = 0; i < policy->table.count; i++)
			fprintf(file, " %u", policy->table.khz[i]);
		fputc('\n', file);
	}
	find_paths(&found, CPUFREQ_DIR "/" GOVERNOR "/*");
	for (size_t i = 0; i < found.gl_pathc; i++) {
		read_attr(text, sizeof(text), "%s", found.gl_pathv[i]);
		fprintf(file, "tunable %s%s%s\n", file_name(found.gl_pathv[i]), *text ? " " : "",
			text);
	}
	globfree(&found);
}

/* Each read gives whole lines. */
static bool drain(struct recording *recording)
{
	char block[ATTR_SIZE];
	ssize_t len;

	while ((len = read(recording->samples, block, sizeof(block) - 1)) > 0) {
		block[len] = '\0';
		for (char *line = block, *end; (end = strchr(line, '\n')); line = end + 1) {
			recording->lines++;
			if (starts_with(line, "lost "))
				recording->lost += strtoull(line + strlen("lost "), NULL, 10);
		}
		if (!fwrite(block, len, 1, recording->file))
			break;
	}
	return len >= 0;
}

/* Without its last line the file counts as cut, which after a failure it is. */
static int copy_samples(struct recording *recording)
{
	int64_t end = now_ns() + seconds * NSEC_PER_SEC, next;
	bool more;

	do {
		next = now_ns() + DRAIN_NS;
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
	int64_t began = now_ns();
	int code;

	recording->file = strcmp(path, "-") ? fopen(path, "we") : fdopen(dup(STDOUT_FILENO), "w");
	if (!recording->file)
		return fail(EXIT_FAILED, "cannot write %s: %s", path, strerror(errno));
	signals_hold();
	progress("Recording for %s; Ctrl-C ends it sooner", DURATION(seconds));
	fputs(header, recording->file);
	code = copy_samples(recording);
	if (ferror(recording->file) | fclose(recording->file))
		code = fail(EXIT_FAILED, "cannot write %s: %s", path, strerror(errno));
	if (!code)
		note_at(NOWHERE, "recorded %s in %s: %llu lines",
			DURATION((now_ns() - began) / 1e9), path, recording->lines);
	if (!code && recording->lost)
		warn_user("%llu samples were lost, as they came faster than they could be written",
			  recording->lost);
	signals_release();
	return code;
}

static int cmd_record(char **operands)
{
	__freed char *header = NULL;
	struct recording recording = { 0 };
	struct policies policies;
	bool in_use;
	FILE *stream;
	int code;

	if (!*operands)
		return fail(EXIT_INPUT, "record needs a file to write, such as /tmp/soekris.rec");
	policies_read(&policies);
	in_use = policies_run(&policies, GOVERNOR);
	stream = xmemstream(&header);
	write_header(stream, &policies);
	fclose(stream);
	policies_free(&policies);

	/* Recording starts here, so the work above is no part of it. */
	code = debugfs_open("record", DEBUG_DIR "/samples", &recording.samples);
	if (code)
		return code;
	if (in_use)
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
