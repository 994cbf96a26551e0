// SPDX-License-Identifier: GPL-2.0-only
/* The search for others that write our settings. The kernel does not say who wrote one. */

#include "system/rivals.h"
#include "system/script_file.h"
#include "util/file.h"

#define CMDLINE_LIMIT (128 * 1024)

/* Where owners put a line of their own. */
static const char *const scripts[] = {
	"/etc/rc.local /etc/rc.d/rc.local /etc/rc.d/S* /etc/rc[2S].d/S* /etc/local.d/*.start",
	"/etc/systemd/system/*.wants/*.service /usr/lib/systemd/system-sleep/*",
	"/etc/sysfs.conf /etc/sysfs.d/*.conf /etc/hotplug.d/*/*",
	"/etc/crontab /etc/cron.d/* /etc/crontabs/* /var/spool/cron/crontabs/*",
};

/* A file under one of the roots hides those of the same name under the later ones. */
static const char *const roots[] = { "/etc", "/run", "/usr/local/lib", "/usr/lib", "/lib" };
static const char *const rules[] = { "/udev/rules.d/*.rules", "/tmpfiles.d/*.conf" };

struct search {
	const struct contest *contest;
	struct rival *first, **last;
	bool sure; /* of one of them */
	bool running[NR_SERVICES];
};

/* @rival may be NULL. */
static void add(struct search *search, struct rival *rival)
{
	if (!rival)
		return;
	search->sure |= rival->sure;
	*search->last = rival;
	search->last = &rival->next;
}

/* Known services are judged by their settings, but "cpufreq" is anybody's name. */
static bool is_known_service(const char *path)
{
	return starts_with(file_name(path), "armbian-hardware") ||
	       (service_named(path) >= 0 && service_named(path) != service_named("cpufreq"));
}

/* The file itself, or if @follow a script that it runs; or NULL. It has no cure yet. */
static struct rival *file_as_rival(const struct contest *contest, const char *path, bool follow)
{
	struct rival *rival = NEW(struct rival);
	struct script *script;
	unsigned int line;
	char *called;

	/* Owners write their own cpupower.service. */
	if (is_known_service(path) && !strstr(path, ".service"))
		return NULL;
	follow &= !is_known_service(path);
	script = script_load(path);
	line = contest_line(contest, script, &rival->sure);
	if (line)
		rival->name = xasprintf("%s (line %u)", path, line);
	else
		rival = NULL;
	for (char *rest = script->calls; follow && !rival && (called = strsep(&rest, "\n"));) {
		rival = file_as_rival(contest, called, false);
		if (rival)
			rival->name = xasprintf("%s, through %s", file_name(path), rival->name);
	}
	script_free(script);
	return rival;
}

/* A distribution's file would come back with the next upgrade, so it is hidden by a @mask. */
static void check_file(struct search *search, const char *path, const char *mask)
{
	struct rival *rival = file_as_rival(search->contest, path, true);

	if (rival && mask)
		rival->cure = xasprintf("Turn it off with 'ln -s /dev/null %s%s'", *roots, mask);
	else if (rival)
		rival->cure = xasprintf("Remove that line%s",
					search->contest->khz ? "" :
							       ", or make it choose " GOVERNOR);
	add(search, rival);
}

static void check_rules(struct search *search, size_t root, const char *pattern)
{
	for (char **path = find_paths("%s%s", roots[root], pattern); *path; path++) {
		const char *tail = *path + strlen(roots[root]);
		bool hidden = false;

		for (size_t earlier = 0; earlier < root; earlier++)
			hidden |= exists("%s%s", roots[earlier], tail);
		if (!hidden)
			check_file(search, *path, root ? tail : NULL);
	}
}

/* A script that is running may have done all its writing long ago, so it is only a suspect. */
static void check_shell(struct search *search, const char *process, const char *argument)
{
	const char *path = *argument == '/' ? argument :
					      xasprintf("%s/cwd/%.400s", process, argument);
	bool file = file_as_rival(search->contest, path, false);
	struct script *script = script_read(argument);
	struct rival *rival = NEW(struct rival);

	/* A command line may hold a password, so only a file is named. */
	if (file || contest_line(search->contest, script, &rival->sure)) {
		*rival = (struct rival){ xasprintf("process %s (%.80s)", file_name(process),
						   file ? argument : "sh -c"),
					 "Stop it, and whatever starts it" };
		add(search, rival);
	}
	script_free(script);
}

static void check_process(struct search *search, const char *process)
{
	__freed char *args = NULL;
	const char *script, *program, *end;
	int len, service;

	args = read_file(xasprintf("%s/cmdline", process), CMDLINE_LIMIT, &len);
	if (len <= 0)
		return;
	/* For an interpreter, that is the first argument that is not an option. */
	program = file_name(args);
	script = args;
	end = args + len;
	do {
		script += strlen(script);
		script += script < end;
	} while (*script == '-');

	service = service_named(read_attr("%s/comm", process));
	if (service < 0)
		service = service_named(starts_with(program, "python") ? script : program);
	if (service >= 0)
		search->running[service] = true;
	else if (has_word("sh ash dash bash", program))
		check_shell(search, process, script);
}

struct rival *rivals_find(const struct contest *contest, bool suspects)
{
	struct search *search = NEW(struct search);

	search->contest = contest;
	search->last = &search->first;
	for (char **process = find_paths("/proc/[1-9]*"); *process; process++)
		check_process(search, *process);
	for (int i = 0; i < NR_SERVICES; i++)
		add(search, service_as_rival(i, search->running[i], contest));
	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++)
		for (char **path = find_paths("%s", scripts[i]); *path; path++)
			check_file(search, *path, NULL);
	for (size_t root = 0; root < ARRAY_SIZE(roots); root++)
		for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
			check_rules(search, root, rules[i]);

	for (struct rival **link = &search->first; *link;) {
		if ((*link)->sure || (suspects && !search->sure))
			link = &(*link)->next;
		else
			*link = (*link)->next;
	}
	return search->first;
}
