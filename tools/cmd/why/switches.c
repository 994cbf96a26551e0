// SPDX-License-Identifier: GPL-2.0-only
/* The module's ring of the latest switches. */

#include <unistd.h>

#include "cmd/why/why.h"
#include "system/module.h"
#include "util/file.h"
#include "util/output.h"
#include "util/process.h"
#include "util/text.h"

/* How long this program may have been running, and how long starting it may have taken. */
#define OWN_SECONDS 1.0
#define LAUNCH_SECONDS 0.1
#define LAUNCHERS 4

/* The module writes \xNN for what would break its line, and a dash for nothing. */
static void unescape(char *name)
{
	const char *from = strcmp(name, "-") ? name : "";

	while (*from) {
		bool escaped = starts_with(from, "\\x") &&
			       strspn(from + 2, DIGITS "abcdefABCDEF") > 1;

		*name++ = escaped ? (char)strtoul((char[]){ from[2], from[3], 0 }, NULL, 16) :
				    *from;
		from += escaped ? 4 : 1;
	}
	*name = '\0';
}

struct cause cause_parse(const char *kind, const char *name)
{
	struct cause cause;

	copy_string(cause.kind, sizeof(cause.kind), kind);
	copy_string(cause.task, sizeof(cause.task), name);
	unescape(cause.task);
	return cause;
}

/* @now is in microseconds, as the first field is. */
static bool parse_switch(struct clock_switch *entry, char *line, long long now)
{
	char *fields[9];
	long long then;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		fields[i] = strsep(&line, " ");
		if (!fields[i])
			return false;
	}
	then = parse_number(fields[0]);
	*entry = (struct clock_switch){
		.age = now > then ? (now - then) / 1e6 : 0,
		.policy = to_uint(fields[1]),
		.cpu = to_uint(fields[2]),
		.from_khz = to_uint(fields[3]),
		.to_khz = to_uint(fields[4]),
		.took_us = to_uint(fields[5]),
		.cause = cause_parse(fields[6], fields[8]),
		.pid = to_uint(fields[7]),
	};
	return then >= 0;
}

bool switches_parse(struct switches *switches, char *text)
{
	char *line = strsep(&text, "\n");
	long long now = starts_with(line, "now ") ? parse_number(line + strlen("now ")) : -1;

	switches->count = 0;
	while ((line = strsep(&text, "\n")) && *line)
		if (switches->count == RING_SIZE ||
		    !parse_switch(&switches->all[switches->count++], line, now))
			return false;
	return now >= 0;
}

/* Marks the switches that this run caused, and those of the shell or sudo that just started it. */
static void mark_own(struct switches *switches)
{
	pid_t pid = getpid();

	for (int level = 0; level <= LAUNCHERS && pid > 1; level++, pid = parent_of(pid))
		for (size_t i = 0; i < switches->count; i++)
			switches->all[i].own |= switches->all[i].pid == pid &&
						switches->all[i].age <
							(level ? LAUNCH_SECONDS : OWN_SECONDS);
}

/* How long ago this run first raised the policy's clock, or 0. */
double switches_own_seconds(const struct switches *switches, int policy)
{
	for (size_t i = 0; i < switches->count; i++)
		if (switches->all[i].own && switches->all[i].policy == policy)
			return switches->all[i].age;
	return 0;
}

int debug_text(const char *file, char **text)
{
	int fd, len, code = debugfs_open("why", file, &fd);

	if (code)
		return code;
	*text = read_stream(fd, TEXT_LIMIT, &len);
	close(fd);
	return len < 0 ? fail(EXIT_FAILED, "cannot read %s: %s", file, strerror(-len)) : EXIT_OK;
}

int switches_read(struct switches *switches)
{
	__freed char *text = NULL;
	int code = debug_text(DEBUG_DIR "/switches", &text);

	if (code)
		return code;
	if (!switches_parse(switches, text))
		return module_too_old("why");
	mark_own(switches);
	return EXIT_OK;
}
