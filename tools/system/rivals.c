// SPDX-License-Identifier: GPL-2.0-only
/* The search for others that write our settings. The kernel does not say who wrote one. */

#include "system/rivals.h"
#include "system/script_file.h"
#include "system/services.h"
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
	struct rivals *rivals;
	const struct contest *contest;
	bool running[NR_SERVICES];
};

static void add(struct rivals *rivals, struct rival rival)
{
	if (!rival.name)
		return;
	rivals->all = xrealloc(rivals->all, rivals->count + 1, sizeof(rival));
	rivals->all[rivals->count++] = rival;
}

/* Known services are judged by their settings, but "cpufreq" is anybody's name. */
static bool is_known(const char *path)
{
	return starts_with(file_name(path), "armbian-hardware") ||
	       (service_named(path) >= 0 && service_named(path) != service_named("cpufreq"));
}

/* The file itself, or if @follow a script that it runs. It has no cure yet. */
static struct rival file_as_rival(const struct contest *contest, const char *path, bool follow)
{
	struct rival rival = { NULL };
	struct script script;
	unsigned int line;
	char *called;

	/* Owners write their own cpupower.service. */
	if (is_known(path) && !strstr(path, ".service"))
		return rival;
	follow &= !is_known(path);
	script_load(&script, path);
	line = contest_line(contest, &script, &rival.sure);
	if (line)
		rival.name = xasprintf("%s (line %u)", path, line);
	for (char *rest = script.calls; follow && !rival.name && (called = strsep(&rest, "\n"));) {
		rival = file_as_rival(contest, called, false);
		called = rival.name;
		if (called)
			rival.name = xasprintf("%s, through %s", file_name(path), called);
		free(called);
	}
	script_free(&script);
	return rival;
}

/* A distribution's file would come back with the next upgrade, so it is hidden by a @mask. */
static void check_file(struct search *search, const char *path, const char *mask)
{
	struct rival rival = file_as_rival(search->contest, path, true);

	if (rival.name && mask)
		rival.cure = xasprintf("Turn it off with 'ln -s /dev/null %s'", mask);
	else if (rival.name)
		rival.cure = xasprintf("Remove that line%s",
				       search->contest->khz ? "" : ", or make it choose " GOVERNOR);
	add(search->rivals, rival);
}

static void check_rules(struct search *search, size_t root, const char *pattern)
{
	glob_t found;

	find_paths(&found, "%s%s", roots[root], pattern);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		__freed char *mask = xasprintf("%s%s", *roots,
					       found.gl_pathv[i] + strlen(roots[root]));
		const char *tail = mask + strlen(*roots);
		bool hidden = false;

		for (size_t earlier = 0; earlier < root; earlier++)
			hidden |= exists("%s%s", roots[earlier], tail);
		if (!hidden)
			check_file(search, found.gl_pathv[i], root ? mask : NULL);
	}
	globfree(&found);
}

/* A script that is running may have done all its writing long ago, so it is only a suspect. */
static void check_shell(struct search *search, int pid, const char *argument)
{
	__freed char *path = xasprintf("/proc/%d/cwd/%.400s", pid, argument);
	__freed char *file = NULL;
	struct script script;
	unsigned int line;

	file = file_as_rival(search->contest, *argument == '/' ? argument : path, false).name;
	script_read(&script, argument);
	line = contest_line(search->contest, &script, &(bool){ false });
	script_free(&script);
	/* A command line may hold a password, so only a file is named. */
	if (file || line)
		add(search->rivals,
		    (struct rival){ xasprintf("process %d (%.80s)", pid, file ? argument : "sh -c"),
				    xstrdup("Stop it, and whatever starts it") });
}

static void check_process(struct search *search, int pid)
{
	char name[NAME_SIZE], path[PATH_SIZE];
	const char *script, *program, *end;
	__freed char *args = NULL;
	int len, service;

	read_attr(name, sizeof(name), "/proc/%d/comm", pid);
	snprintf(path, sizeof(path), "/proc/%d/cmdline", pid);
	len = read_file(path, &args, CMDLINE_LIMIT);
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

	service = service_named(name);
	if (service < 0)
		service = service_named(starts_with(program, "python") ? script : program);
	if (service >= 0)
		search->running[service] = true;
	else if (has_word("sh ash dash bash", program))
		check_shell(search, pid, script);
}

static void rival_free(struct rival *rival)
{
	free(rival->name);
	free(rival->cure);
}

static void drop_suspects(struct rivals *rivals)
{
	size_t kept = 0;

	for (size_t i = 0; i < rivals->count; i++) {
		if (rivals->all[i].sure)
			rivals->all[kept++] = rivals->all[i];
		else
			rival_free(&rivals->all[i]);
	}
	rivals->count = kept;
}

void rivals_find_in(struct rivals *rivals, const struct contest *contest, bool suspects)
{
	struct search search = { rivals, contest };
	glob_t found;

	memset(rivals, 0, sizeof(*rivals));
	find_paths(&found, "/proc/[1-9]*");
	for (size_t i = 0; i < found.gl_pathc; i++)
		check_process(&search, atoi(file_name(found.gl_pathv[i])));
	globfree(&found);

	for (int i = 0; i < NR_SERVICES; i++)
		add(rivals, service_as_rival(i, search.running[i], contest));
	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++) {
		scripts_find(&found, scripts[i]);
		for (size_t j = 0; j < found.gl_pathc; j++)
			check_file(&search, found.gl_pathv[j], NULL);
		globfree(&found);
	}
	for (size_t root = 0; root < ARRAY_SIZE(roots); root++)
		for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
			check_rules(&search, root, rules[i]);

	for (size_t i = 0; i < rivals->count; i++)
		suspects &= !rivals->all[i].sure;
	if (!suspects)
		drop_suspects(rivals);
}

void rivals_find(struct rivals *rivals, bool suspects)
{
	rivals_find_in(rivals, &(struct contest){ NULL }, suspects);
}

void rivals_free(struct rivals *rivals)
{
	for (size_t i = 0; i < rivals->count; i++)
		rival_free(&rivals->all[i]);
	free(rivals->all);
}
