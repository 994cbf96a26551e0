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
	struct rivals found;
	bool sure; /* of one of them */
	bool running[NR_SERVICES];
};

static void add(struct search *search, struct rival rival)
{
	struct rivals *found = &search->found;

	if (!*rival.name.text)
		return;
	search->sure |= rival.sure;
	found->all = xrealloc(found->all, found->count + 1, sizeof(rival));
	found->all[found->count++] = rival;
}

/* Known services are judged by their settings, but "cpufreq" is anybody's name. */
static bool is_known_service(const char *path)
{
	return starts_with(file_name(path), "armbian-hardware") ||
	       (service_named(path) >= 0 && service_named(path) != service_named("cpufreq"));
}

/* The file itself, or if @follow a script that it runs. It has no cure yet. */
static struct rival file_as_rival(const struct contest *contest, const char *path, bool follow)
{
	struct rival rival = { 0 };
	struct script *script;
	unsigned int line;
	char *rest, *called;

	/* Owners write their own cpupower.service. */
	if (is_known_service(path) && !strstr(path, ".service"))
		return rival;
	script = script_load(path);
	line = contest_line(contest, script, &rival.sure);
	if (line)
		rival.name = page_format("%s (line %u)", path, line);
	rest = follow && !is_known_service(path) ? script->calls : NULL;
	while (!*rival.name.text && (called = strsep(&rest, "\n"))) {
		rival = file_as_rival(contest, called, false);
		if (*rival.name.text)
			rival.name = page_format("%s, through %s", file_name(path),
						 rival.name.text);
	}
	script_free(script);
	return rival;
}

/* A distribution's file would come back with the next upgrade, so it is hidden by a @mask. */
static void check_file(struct search *search, const char *path, const char *mask)
{
	struct rival rival = file_as_rival(search->contest, path, true);

	if (mask)
		rival.cure = page_format("Turn it off with 'ln -s /dev/null %s%s'", *roots, mask);
	else
		rival.cure = page_format("Remove that line%s",
					 search->contest->khz ? "" :
								", or make it choose " GOVERNOR);
	add(search, rival);
}

static void check_rules(struct search *search, size_t root, const char *pattern)
{
	for_each_path(path, "%s%s", roots[root], pattern) {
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
	struct page path = *argument == '/' ? page_format("%s", argument) :
					      page_format("%s/cwd/%.400s", process, argument);
	bool file = *file_as_rival(search->contest, path.text, false).name.text, sure;
	struct script *script = script_read(argument);

	/* A command line may hold a password, so only a file is named. */
	if (file || contest_line(search->contest, script, &sure))
		add(search, (struct rival){ page_format("process %s (%.80s)", file_name(process),
							file ? argument : "sh -c"),
					    { "Stop it, and whatever starts it" } });
	script_free(script);
}

static void check_process(struct search *search, const char *process)
{
	__freed char *args = NULL;
	const char *script, *program, *end;
	int len, service;

	args = read_file(TEXT("%s/cmdline", process), CMDLINE_LIMIT, &len);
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

	service = service_named(read_attr("%s/comm", process).text);
	if (service < 0)
		service = service_named(starts_with(program, "python") ? script : program);
	if (service >= 0)
		search->running[service] = true;
	else if (has_word("sh ash dash bash", program))
		check_shell(search, process, script);
}

struct rivals rivals_find(const struct contest *contest, bool suspects)
{
	struct search search = { contest };
	size_t kept = 0;

	for_each_path(process, "/proc/[1-9]*")
		check_process(&search, *process);
	for (int i = 0; i < NR_SERVICES; i++)
		add(&search, service_as_rival(i, search.running[i], contest));
	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++)
		for_each_path(path, "%s", scripts[i])
			check_file(&search, *path, NULL);
	for (size_t root = 0; root < ARRAY_SIZE(roots); root++)
		for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
			check_rules(&search, root, rules[i]);

	for (size_t i = 0; i < search.found.count; i++)
		if (search.found.all[i].sure || (suspects && !search.sure))
			search.found.all[kept++] = search.found.all[i];
	return (struct rivals){ search.found.all, kept };
}

void rivals_free(struct rivals *rivals)
{
	free(rivals->all);
}
