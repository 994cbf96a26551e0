// SPDX-License-Identifier: GPL-2.0-only
/* soekrisctl record: the module's samples as they come, between a header and a count. */

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "cmd/command.h"
#include "system/machine.h"
#include "system/module.h"
#include "util/duration.h"
#include "util/file.h"
#include "util/output.h"
#include "util/process.h"

#define FORMAT_VERSION 2
#define DRAIN_SECONDS 0.25
/* After the recording ends, a slow reader gets this long for the samples, and for the last line. */
#define LAST_SAMPLES_SECONDS 1
#define LAST_LINE_SECONDS 2

static double seconds = 10;

struct recording {
	const char *path;
	int samples, file;
	double end; /* the planned end; once @over is set, the real one */
	bool over, behind;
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
		fprintf(file, " latency_ns %.0f table", MAX(latency, 0));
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

/* Whether the recording has been over for @grace seconds. */
static bool is_over(struct recording *recording, double grace)
{
	double now = time_now();

	if (!recording->over && (interrupted() || now >= recording->end)) {
		recording->over = true;
		recording->end = now;
	}
	return recording->over && now >= recording->end + grace;
}

/* Opening a FIFO waits for its reader. */
static int open_file(struct recording *recording)
{
	int err;

	do {
		writes_time_out(true);
		recording->file = strcmp(recording->path, "-") ? creat(recording->path, 0666) :
								 dup(STDOUT_FILENO);
		err = recording->file < 0 ? errno : 0;
		writes_time_out(false);
	} while (err == EINTR && !is_over(recording, 0));
	if (err == EINTR)
		return fail(EXIT_FAILED, "cannot write %s: nothing reads it", recording->path);
	return err ? cannot_write(recording->path, err) : EXIT_OK;
}

static int put(struct recording *recording, const char *text)
{
	do {
		ssize_t len;
		int err;

		writes_time_out(true);
		len = write(recording->file, text, strlen(text));
		err = errno;
		writes_time_out(false);
		if (len < 0 && err != EINTR)
			return cannot_write(recording->path, err);
		text += MAX(len, 0);
	} while (*text && !is_over(recording, LAST_LINE_SECONDS));
	if (*text)
		return fail(EXIT_FAILED, "the recording is cut, as its reader has stopped");
	return EXIT_OK;
}

/* Each read gives whole lines. */
static int drain(struct recording *recording)
{
	char block[sizeof(struct page)];
	ssize_t len;

	while ((len = read(recording->samples, block, sizeof(block) - 1)) > 0) {
		recording->behind = is_over(recording, LAST_SAMPLES_SECONDS);
		if (recording->behind)
			break;
		block[len] = '\0';
		for (char *line = block, *end; (end = strchr(line, '\n')); line = end + 1) {
			recording->lines++;
			if (starts_with(line, "lost "))
				recording->lost += strtoul(line + strlen("lost "), NULL, 10);
		}
		if (put(recording, block))
			return EXIT_FAILED;
	}
	if (len < 0)
		return fail(EXIT_FAILED, "cannot read the samples: %s", strerror(errno));
	return EXIT_OK;
}

/* A file without the "end" line counts as cut short, so a failure leaves that line out. */
static int copy_samples(struct recording *recording)
{
	do {
		sleep_until(clamp(time_now() + DRAIN_SECONDS, 0, recording->end));
		is_over(recording, 0);
		if (drain(recording))
			return EXIT_FAILED;
	} while (!recording->over);
	return put(recording, TEXT("end %llu\n", recording->lines));
}

static int write_recording(struct recording *recording, const char *header)
{
	double began = time_now();
	int code;

	recording->end = began + seconds;
	if (open_file(recording))
		return EXIT_FAILED;
	progress("Recording for %s; Ctrl-C ends it sooner", DURATION(seconds));
	code = put(recording, header) ?: copy_samples(recording);
	if (close(recording->file) && !code)
		code = cannot_write(recording->path, errno);
	if (code)
		return code;
	note_user("recorded %s in %s: %llu lines", DURATION(recording->end - began),
		  recording->path, recording->lines);
	if (recording->lost)
		warn_user("%llu samples were lost, as they came faster than they could be written",
			  recording->lost);
	if (recording->behind)
		warn_user("the last samples are missing, as they could not be written in time");
	return EXIT_OK;
}

static int cmd_record(char **operands)
{
	__freed struct policies *policies = NULL;
	__freed char *header = NULL;
	struct recording recording = { *operands };
	int code;

	if (!*operands)
		return fail(EXIT_INPUT, "record needs a file to write, such as /tmp/soekris.rec");
	policies = policies_read();
	header = make_header(policies);

	/* Recording starts here, so the work above is no part of it. */
	code = debugfs_open("record", DEBUG_DIR "/samples", &recording.samples);
	if (code)
		return code;
	signals_hold();
	if (policies_run_soekris(policies))
		code = write_recording(&recording, header);
	else
		code = fail(EXIT_NO_MODULE,
			    "soekris is not in use; 'soekrisctl enable' turns it on");
	close(recording.samples);
	signals_release();
	return code;
}

static int parse_duration(const struct flag *flag, const char *value)
{
	return duration_parse(flag->name, value, 1, &seconds);
}

static const struct flag flags[] = {
	{ "--duration", "TIME", "record for this long, and not for 10s", .parse = parse_duration },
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
