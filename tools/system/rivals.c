// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who is set up to overwrite our settings: known services, and lines in the usual places.
 * This is a warning beforehand, and misses much. Who really wrote is in system/writer.c.
 */

#include "system/rivals.h"
#include "util/file.h"
#include "util/text.h"

#define FILE_LIMIT (128 * 1024)

#define CPUFREQUTILS "/etc/default/cpufrequtils"
#define ARMBIAN "armbian-hardware-optimize"
#define ARMBIAN_SCRIPT "/usr/lib/armbian/armbian-hardware-optimization"

static const struct service {
	const char *name; /* of its unit, its init script and its daemon */
	bool by_default; /* it sets a governor unless it is told otherwise */
	const char *files; /* its settings, as patterns */
	const char *prefix; /* of the names of its settings for the CPU */
} services[] = {
	{ "tuned", true },
	{ "auto-cpufreq", true },
	{ "cpufreqd", true },
	{ "powernowd", true },
	{ "cpudyn", true },
	{ "ondemand", true },
	{ "cpufrequtils", true, CPUFREQUTILS },
	{ ARMBIAN, false, CPUFREQUTILS },
	{ "raspi-config", true, "/etc/default/cpu_governor", "cpu_default_" },
	{ "cpupower", false,
	  "/etc/default/cpupower /etc/cpupower-service.conf /etc/sysconfig/cpupower" },
	{ "tlp", false, "/etc/tlp.conf /etc/tlp.d/*.conf /etc/default/tlp", "cpu_scaling_" },
	{ "cpufreq", false, "/etc/config/cpufreq" },
	{ "power-profiles-daemon" },
	{ "system76-power" },
	{ "laptop-mode" },
};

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
	struct rivals *found;
	char *running; /* the names of all processes */
	char *seen; /* the real paths of the files that have had a rival, each within newlines */
};

/* What a service's own files say. */
struct choice {
	bool ours, off;
	struct page other; /* the first line that may set a value other than ours */
};

static void add(struct search *search, struct rival rival)
{
	if (search->found->count < MAX_RIVALS)
		search->found->all[search->found->count++] = rival;
}

/* Empty if it cannot be read, or is no plain file: a FIFO would block. */
static char *load(const char *path)
{
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return xstrdup("");
	return read_file(path, FILE_LIMIT, NULL);
}

static void read_choice(struct choice *choice, const struct service *service, const char *path,
			const struct contest *contest)
{
	__freed char *text = load(path);
	struct lines lines = { .next = text };

	while (lines_next(&lines)) {
		struct brief name;
		enum claim set = line_sets(contest, lines.clean, service->prefix ?: "", &name);
		enum claim claim = set ?: line_writes(contest, lines.clean);

		choice->off |= !strcasecmp(name.text, "enable") && strstr(lines.clean, "false");
		choice->ours |= claim == CLAIM_OURS;
		if (claim > CLAIM_OURS && !*choice->other.text)
			choice->other = page_format("%s in %s (line %u)",
						    set ? name.text : "the option", path,
						    lines.at.line);
	}
}

static bool starts_at_boot(const char *name)
{
	return strcmp(read_link(TEXT("/etc/systemd/system/%s.service", name)).text, "/dev/null") &&
	       (any_path(TEXT("/etc/systemd/system/*.wants/%s.service /etc/runlevels/*/%s", name,
			      name)) ||
		any_path(TEXT("/etc/rc[2-5S].d/S??%s /etc/rc.d/S??%s", name, name)));
}

/*
 * Since April 2024 Armbian applies cpufrequtils' file itself, whatever ENABLE says. Before, it
 * chose ondemand if that word was anywhere in the file. The service has other work too, so the cure
 * is never to turn it off.
 */
static void check_armbian(struct search *search, const struct choice *choice)
{
	__freed char *script = load(ARMBIAN_SCRIPT), *settings = load(CPUFREQUTILS);
	bool recent = strstr(script, "MIN_SPEED"), early = *script && !recent;
	struct rival rival = { page_format("Armbian's " ARMBIAN " service"), .sure = true };

	if (!exists("/etc/armbian-release") && !starts_at_boot(ARMBIAN))
		return;
	if (*choice->other.text && !early)
		rival.cure = page_format("Remove %s, which Armbian applies even if ENABLE is false",
					 choice->other.text);
	else if (search->contest->knob == KNOB_GOVERNOR && !recent && strstr(settings, "ondemand"))
		rival.cure = page_format("Remove the word ondemand from " CPUFREQUTILS
					 ", comments included");
	else
		return;
	add(search, rival);
}

static struct page advise_turning_off(const char *name)
{
	if (exists("/etc/rc.common"))
		return page_format("/etc/init.d/%s disable", name);
	if (exists("/etc/systemd/system"))
		return page_format("systemctl disable --now %s", name);
	return page_format("service %s stop; update-rc.d %s disable", name, name);
}

static void check_service(struct search *search, const struct service *service,
			  const struct writer *writer)
{
	struct brief comm = brief_format("%.*s", COMM_LEN, service->name);
	struct choice choice = { false };
	struct rival rival = { page_format("the %s service", service->name), .sure = true };
	bool writes;

	for_each_path(path, "%s", service->files ?: "")
		read_choice(&choice, service, *path, search->contest);
	if (!strcmp(service->name, ARMBIAN)) {
		check_armbian(search, &choice);
		return;
	}
	writes = *choice.other.text ||
		 (service->by_default && !choice.ours && search->contest->knob == KNOB_GOVERNOR);
	writes &= !choice.off;
	for (unsigned int i = 0; i < writer->count; i++)
		writes |= !strcmp(writer->names[i], comm.text);
	if (!writes || !(has_word(search->running, comm.text) || starts_at_boot(service->name)))
		return;
	rival.cure = page_format("Turn it off with '%s'", advise_turning_off(service->name).text);
	if (*choice.other.text)
		page_append(&rival.cure, ", or change %s", choice.other.text);
	add(search, rival);
}

/*
 * Known services are judged by their settings, and not by their init scripts. Two are still read as
 * scripts: "cpufreq", a name that anybody might choose, and NAME.service, as owners write their own
 * cpupower.service.
 */
static bool is_known_script(const char *path)
{
	const char *name = file_name(path);

	if (*name == 'S')
		name += 1 + strspn(name + 1, DIGITS);
	for (size_t i = 0; i < ARRAY_SIZE(services); i++)
		if (!strcmp(name, services[i].name))
			return strcmp(name, "cpufreq");
	return false;
}

/* An upgrade would undo edits to a distribution's file. @mask is the path in /etc to hide it. */
static void check_file(struct search *search, const char *path, const char *mask)
{
	__freed char *text = load(path), *real = realpath(path, NULL);
	struct lines lines = { .next = text };
	size_t before = search->found->count;
	struct page cure = page_format("Remove that line");
	bool ended = false;

	/* Symlinks can lead to one file by several paths; report it once. */
	if (!real || is_known_script(path) || strstr(search->seen, TEXT("\n%s\n", real)))
		return;
	if (mask)
		cure = page_format("Turn it off with 'ln -s /dev/null %s%s'", *roots, mask);
	else if (search->contest->knob == KNOB_GOVERNOR)
		page_append(&cure, ", or make it choose " GOVERNOR);

	while (lines_next(&lines)) {
		enum claim claim = line_writes(search->contest, lines.clean);
		const char *enable = strstr(lines.clean, "soekrisctl enable");

		ended |= starts_with(lines.clean, "exit ");
		if (ended)
			continue;
		if (claim > CLAIM_OURS)
			add(search,
			    (struct rival){ page_format("%s (line %u)", path, lines.at.line), cure,
					    claim == CLAIM_OTHER });
		/* "soekrisctl enable" overrides whatever the lines before it have set. */
		if (enable && enable < strchrnul(lines.clean, '#'))
			search->found->count = before;
	}
	if (search->found->count > before)
		append(&search->seen, "%s\n", real);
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

struct rivals *rivals_find(const struct contest *contest, const struct writer *writer)
{
	struct search search = { contest, xcalloc(1, sizeof(struct rivals)), xstrdup(""),
				 xstrdup("\n") };

	for_each_path(comm, "/proc/[1-9]*/comm")
		append(&search.running, " %s", read_attr("%s", *comm).text);
	for (size_t i = 0; i < ARRAY_SIZE(services); i++)
		check_service(&search, &services[i], writer);
	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++)
		for_each_path(path, "%s", scripts[i])
			check_file(&search, *path, NULL);
	for (size_t root = 0; root < ARRAY_SIZE(roots); root++)
		for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
			check_rules(&search, root, rules[i]);
	free(search.running);
	free(search.seen);
	return search.found;
}
