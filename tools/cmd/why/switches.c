// SPDX-License-Identifier: GPL-2.0-only
/* The module's ring of the latest switches. */

#include <unistd.h>

#include "cmd/why/why.h"
#include "system/module.h"
#include "util/file.h"
#include "util/output.h"

#define RING_LIMIT (64 * 1024)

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

/* Should a module keep more than fit, the oldest go. */
bool switches_parse(struct switches *switches, char *text)
{
	char *line = strsep(&text, "\n");
	double now, then;

	switches->count = 0;
	if (sscanf(line, "now %lf", &now) != 1)
		return false;
	while ((line = strsep(&text, "\n")) && *line) {
		struct clock_switch entry = { 0 };

		if (sscanf(line, "%lf %d %u %u %u %u %15s %d %63s", &then, &entry.policy,
			   &entry.cpu, &entry.from_khz, &entry.to_khz, &entry.took_us, entry.cause,
			   &entry.pid, entry.task) != 9)
			return false;
		entry.age = now > then ? (now - then) / 1e6 : 0;
		unescape(entry.task);
		if (switches->count == RING_SIZE)
			memmove(switches->all, switches->all + 1,
				--switches->count * sizeof(entry));
		switches->all[switches->count++] = entry;
	}
	return true;
}

/* The name in that file may hold anything, so count from its closing bracket. */
static pid_t parent_of(pid_t pid)
{
	const char *end = strrchr(read_attr("/proc/%d/stat", pid), ')');

	return end && strlen(end) > strlen(") S") ? atoi(end + strlen(") S")) : 0;
}

/* A shell or sudo may have raised the clock before this process was there to do it. */
static void mark_own(struct switches *switches)
{
	pid_t pid = getpid();

	for (int level = 0; level <= LAUNCHERS && pid > 1; level++, pid = parent_of(pid))
		for (size_t i = 0; i < switches->count; i++)
			switches->all[i].own |= switches->all[i].pid == pid &&
						switches->all[i].age <
							(level ? LAUNCH_SECONDS : OWN_SECONDS);
}

int switches_read(struct switches *switches)
{
	char *text;
	int fd, len, code = debugfs_open("why", DEBUG_DIR "/switches", &fd);

	if (code)
		return code;
	text = read_stream(fd, RING_LIMIT, &len);
	close(fd);
	if (len < 0 || !switches_parse(switches, text))
		return fail(EXIT_FAILED, "cannot read " DEBUG_DIR "/switches: %s",
			    len < 0 ? strerror(-len) : "the module is of another version");
	mark_own(switches);
	return EXIT_OK;
}
