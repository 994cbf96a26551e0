// SPDX-License-Identifier: GPL-2.0-only
/* Other services that write the governor. The kernel does not say who wrote it. */

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"
#include "policy.h"
#include "rivals.h"
#include "text.h"

#define SCRIPT_LIMIT (128 * 1024)

static const struct service {
	const char *name; /* of its unit, its init script and its daemon */
	const char *files; /* its configuration, as patterns; NULL if that is no help */
	const char *key; /* how the settings that name a governor start */
	bool needs_key; /* without such a setting it leaves the governor alone */
} services[] = {
	{ "tuned" },
	{ "auto-cpufreq" },
	{ "cpufreqd" },
	{ "powernowd" },
	{ "cpudyn" },
	{ "ondemand" },
	{ "cpufrequtils", "/etc/default/cpufrequtils", "governor" },
	{ "cpupower", "/etc/default/cpupower /etc/cpupower-service.conf", "governor", true },
	{ "tlp", "/etc/tlp.conf /etc/tlp.d/*.conf /etc/default/tlp", "cpu_scaling_governor", true },
	{ "cpufreq", "/etc/config/cpufreq", "option governor", true },
};

/* Where owners put a line of their own. */
static const char scripts[] =
	"/etc/rc.local /etc/rc.d/rc.local /etc/rc.d/S* /etc/rc[2S].d/S* /etc/local.d/*.start "
	"/etc/systemd/system/*.wants/*.service /etc/tmpfiles.d/*.conf /etc/udev/rules.d/*.rules "
	"/etc/sysfs.conf /etc/sysfs.d/*.conf /etc/crontab /etc/cron.d/* /etc/crontabs/* "
	"/var/spool/cron/crontabs/* /etc/hotplug.d/*/* /etc/sysconfig/cpupower";

static void find_all(glob_t *found, const char *patterns)
{
	char *copy = xstrdup(patterns), *rest = copy, *pattern;

	find_paths(found, "%s", strsep(&rest, " "));
	while ((pattern = strsep(&rest, " ")))
		glob(pattern, found->gl_pathc ? GLOB_APPEND : 0, NULL, found);
	free(copy);
}

/* Not a device or a FIFO, which a process may well have on its command line. */
static void read_script(const char *path, struct str *text)
{
	struct stat status;

	if (!stat(path, &status) && S_ISREG(status.st_mode) && status.st_size)
		read_file(path, text, SCRIPT_LIMIT);
}

static struct rival *add(struct rivals *rivals)
{
	rivals->all = xrealloc(rivals->all, rivals->count + 1, sizeof(*rivals->all));
	return memset(&rivals->all[rivals->count++], 0, sizeof(*rivals->all));
}

/* Whether a line of a script, unit or rule sets a governor other than soekris. */
bool line_sets_governor(const char *line)
{
	const char *file, *tool;

	line += strspn(line, " \t");
	if (*line == '#' || strstr(line, GOVERNOR))
		return false;
	tool = strstr(line, "frequency-set");
	if (!tool)
		tool = strstr(line, "cpufreq-set");
	if (tool)
		return strstr(tool, " -g") || strstr(tool, " --governor");

	file = strstr(line, "scaling_governor");
	if (!file)
		return false;
	/* tmpfiles.d, sysfs.conf and udev */
	if (starts_with(line, "w ") || starts_with(line, "w- ") || starts_with(line, "devices/") ||
	    (starts_with(file, "scaling_governor}=") && !starts_with(file, "scaling_governor}==")))
		return true;
	/* A loop over the files, with the write on a later line or further along. */
	if (starts_with(line, "for ") || strstr(line, " for ") || strstr(line, "'for "))
		return !strstr(file, "cat ") && (!strstr(file, "done") || strchr(file, '>'));
	return memchr(line, '>', file - line) || memmem(line, file - line, "tee ", 4);
}

/* The number of the first such line, or 0. */
static unsigned int script_sets_governor(const char *path)
{
	struct str text = { 0 };
	struct lines lines;
	bool found = false;

	read_script(path, &text);
	lines = (struct lines){ .next = str_get(&text) };
	while (!found && lines_next(&lines))
		found = line_sets_governor(lines.clean.data);
	lines_end(&lines);
	str_free(&text);
	return found ? lines.at.line : 0;
}

static bool configured_against_us(const struct service *service)
{
	bool ours = false, other = false, off = false;
	glob_t found;

	if (!service->files)
		return true;
	find_all(&found, service->files);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct str text = { 0 };
		struct lines lines;

		read_script(found.gl_pathv[i], &text);
		lines = (struct lines){ .next = str_get(&text) };
		while (lines_next(&lines)) {
			const char *line = trim(lines.clean.data);

			off |= starts_with(line, "enable=") && strstr(line, "false");
			if (starts_with(line, service->key)) {
				ours |= !!strstr(line, GOVERNOR);
				other |= !strstr(line, GOVERNOR);
			}
		}
		lines_end(&lines);
		str_free(&text);
	}
	globfree(&found);
	return !off && (other || (!ours && !service->needs_key));
}

static bool any_path(const char *format, const char *name)
{
	struct str pattern = { 0 };
	glob_t found;
	bool any;

	for (; *format; format++)
		str_add(&pattern, *format == '@' ? name : format,
			*format == '@' ? strlen(name) : 1);
	find_all(&found, pattern.data);
	any = found.gl_pathc;
	globfree(&found);
	str_free(&pattern);
	return any;
}

static bool starts_at_boot(const char *name)
{
	char target[PATH_SIZE] = "", unit[PATH_SIZE];

	snprintf(unit, sizeof(unit), "/etc/systemd/system/%s.service", name);
	if (readlink(unit, target, sizeof(target) - 1) > 0 && !strcmp(target, "/dev/null"))
		return false;
	return any_path("/etc/systemd/system/*.wants/@.service /etc/rc[2-5].d/S[0-9][0-9]@ "
			"/etc/rc.d/S[0-9][0-9]@ /etc/runlevels/*/@",
			name);
}

static void add_service(struct rivals *rivals, const char *name)
{
	struct rival *rival = add(rivals);

	str_printf(&rival->name, "the %s service", name);
	str_printf(&rival->cure, "Make it choose " GOVERNOR ", or turn it off: ");
	if (exists("/etc/rc.common"))
		str_printf(&rival->cure, "/etc/init.d/%s disable", name);
	else if (exists("/etc/systemd/system"))
		str_printf(&rival->cure, "systemctl disable --now %s", name);
	else
		str_printf(&rival->cure, "service %s stop; update-rc.d %s disable", name, name);
}

/* Armbian's boot script looks for the word, and does not know about comments. */
static void check_armbian(struct rivals *rivals)
{
	struct str text = { 0 };

	read_script("/etc/default/cpufrequtils", &text);
	if ((starts_at_boot("armbian-hardware-optimize") || exists("/etc/armbian-release")) &&
	    strstr(str_get(&text), "ondemand")) {
		struct rival *rival = add(rivals);

		str_printf(&rival->name, "Armbian's armbian-hardware-optimize service");
		str_printf(&rival->cure, "Remove the word ondemand from %s, comments included",
			   "/etc/default/cpufrequtils");
	}
	str_free(&text);
}

static const struct service *service_named(const char *path)
{
	const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;

	if (*name == 'S')
		name += 1 + strspn(name + 1, "0123456789");
	for (size_t i = 0; i < ARRAY_SIZE(services); i++) {
		const char *rest = name + strlen(services[i].name);

		if (starts_with(name, services[i].name) && (!*rest || !strcmp(rest, ".service")))
			return &services[i];
	}
	return NULL;
}

/* Marks a known daemon as running, and adds a script that is. */
static void check_process(struct rivals *rivals, int pid, bool *running)
{
	char name[NAME_SIZE], path[PATH_SIZE];
	const struct service *service;
	struct str args = { 0 };
	const char *script;

	read_attr(name, sizeof(name), "/proc/%d/comm", pid);
	snprintf(path, sizeof(path), "/proc/%d/cmdline", pid);
	if (read_file(path, &args, SCRIPT_LIMIT) || !args.len) {
		str_free(&args);
		return;
	}
	/* An interpreter's first argument that is not an option. */
	script = args.data;
	do {
		script += strlen(script) + (script + strlen(script) < args.data + args.len);
	} while (*script == '-');

	service = service_named(name);
	if (!service && starts_with(name, "python"))
		service = service_named(script);
	if (service) {
		running[service - services] = true;
	} else if (*script == '/' && !strstr(script, GOVERNOR) &&
		   has_word("sh ash dash bash", basename(args.data)) &&
		   script_sets_governor(script) && pid != getppid()) {
		struct rival *rival = add(rivals);

		str_printf(&rival->name, "the script %s (process %d)", script, pid);
		str_printf(&rival->cure, "Stop it, and whatever starts it");
	}
	str_free(&args);
}

void rivals_find(struct rivals *rivals)
{
	bool running[ARRAY_SIZE(services)] = { false };
	glob_t found;

	memset(rivals, 0, sizeof(*rivals));
	find_paths(&found, "/proc/[1-9]*");
	for (size_t i = 0; i < found.gl_pathc; i++)
		check_process(rivals, atoi(found.gl_pathv[i] + strlen("/proc/")), running);
	globfree(&found);

	for (size_t i = 0; i < ARRAY_SIZE(services); i++)
		if ((running[i] || starts_at_boot(services[i].name)) &&
		    configured_against_us(&services[i]))
			add_service(rivals, services[i].name);
	check_armbian(rivals);

	find_all(&found, scripts);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];
		const struct service *service = service_named(path);
		unsigned int line = script_sets_governor(path);
		struct rival *rival;

		/* Known services are judged above, but "cpufreq" is anybody's name for a script. */
		if (!line || strstr(path, GOVERNOR) ||
		    (service && strcmp(service->name, "cpufreq")))
			continue;
		if (strstr(path, "armbian") ||
		    (strstr(path, "sysconfig") && !starts_at_boot("cpupower")))
			continue;
		rival = add(rivals);
		str_printf(&rival->name, "%s (line %u)", path, line);
		str_printf(&rival->cure, "Remove that line, or make it choose " GOVERNOR);
	}
	globfree(&found);
}

void rivals_free(struct rivals *rivals)
{
	for (size_t i = 0; i < rivals->count; i++) {
		str_free(&rivals->all[i].name);
		str_free(&rivals->all[i].cure);
	}
	free(rivals->all);
}
