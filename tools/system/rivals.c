// SPDX-License-Identifier: GPL-2.0-only
/* Other services that write the governor. The kernel does not say who wrote it. */

#include <sys/stat.h>
#include <unistd.h>

#include "system/policy.h"
#include "system/rivals.h"
#include "system/rivals_text.h"
#include "util/file.h"
#include "util/text.h"

#define SCRIPT_LIMIT (128 * 1024)
#define CPUFREQUTILS "/etc/default/cpufrequtils"

static const struct service {
	const char *name; /* of its unit, its init script and its daemon */
	bool by_default; /* it sets a governor unless it is told otherwise */
	const char *key; /* how the settings that name a governor start */
	const char *files; /* where they are, as patterns */
} services[] = {
	{ "tuned", true },
	{ "auto-cpufreq", true },
	{ "cpufreqd", true },
	{ "powernowd", true },
	{ "cpudyn", true },
	{ "ondemand", true },
	{ "cpufrequtils", true, "governor", CPUFREQUTILS },
	{ "cpupower", false, "governor", "/etc/default/cpupower /etc/cpupower-service.conf" },
	{ "tlp", false, "cpu_scaling_governor",
	  "/etc/tlp.conf /etc/tlp.d/*.conf /etc/default/tlp" },
	{ "cpufreq", false, "option governor", "/etc/config/cpufreq" },
	{ "power-profiles-daemon" },
	{ "system76-power" },
	{ "laptop-mode" },
};

/* Where owners put a line of their own. */
static const char *const scripts[] = {
	"/etc/rc.local /etc/rc.d/rc.local /etc/rc.d/S* /etc/rc[2S].d/S* /etc/local.d/*.start",
	"/etc/systemd/system/*.wants/*.service /etc/tmpfiles.d/*.conf /etc/udev/rules.d/*.rules",
	"/etc/sysfs.conf /etc/sysfs.d/*.conf /etc/hotplug.d/*/*",
	"/etc/crontab /etc/cron.d/* /etc/crontabs/* /var/spool/cron/crontabs/*",
};

/* @patterns are separated by spaces. */
static void find_all(glob_t *found, const char *patterns)
{
	char *copy = xstrdup(patterns), *rest = copy, *pattern;

	find_paths(found, "%s", strsep(&rest, " "));
	while ((pattern = strsep(&rest, " ")))
		glob(pattern, found->gl_pathc ? GLOB_APPEND : 0, NULL, found);
	free(copy);
}

/* Not a device or a FIFO, which a process may well have on its command line. */
static char *read_script(const char *path)
{
	struct stat status;
	char *text;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    status.st_size > SCRIPT_LIMIT)
		return xstrdup("");
	read_file(path, &text, SCRIPT_LIMIT);
	return text;
}

static struct rival *add(struct rivals *rivals, bool sure)
{
	rivals->all = xrealloc(rivals->all, rivals->count + 1, sizeof(*rivals->all));
	rivals->all[rivals->count] = (struct rival){ .sure = sure };
	return &rivals->all[rivals->count++];
}

/* The file itself, or the script that it starts if it is a unit. Leaves its name in @path. */
static unsigned int file_sets_governor(char *path, size_t size, bool follow)
{
	__freed char *text = read_script(path);
	unsigned int line = text_sets_governor(text);
	char *program = strstr(text, "\nExecStart=");

	if (!line && follow && program) {
		program += strlen("\nExecStart=");
		program[strcspn(program, "\r\n")] = '\0';
		while (!line && program) {
			copy_string(path, size, strsep(&program, " "));
			if (*path == '/')
				line = file_sets_governor(path, size, false);
		}
	}
	return line;
}

/* What a service's own files say. */
struct choice {
	bool ours, other, off;
};

static struct choice read_choice(const struct service *service)
{
	struct choice choice = { false };
	glob_t found;

	if (!service->files)
		return choice;
	find_all(&found, service->files);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		__freed char *text = read_script(found.gl_pathv[i]);
		struct lines lines = { .next = text };

		while (lines_next(&lines)) {
			const char *line = trim(lines.clean);
			bool names_one = starts_with_any_case(line, service->key);

			choice.off |= starts_with_any_case(line, "enable=") &&
				      strstr(line, "false");
			choice.ours |= names_one && strstr(line, GOVERNOR);
			choice.other |= names_one && !strstr(line, GOVERNOR);
		}
	}
	globfree(&found);
	return choice;
}

static bool starts_at_boot(const char *name)
{
	__freed char *paths = xasprintf("/etc/systemd/system/%s.service", name);
	char target[PATH_SIZE] = "";
	glob_t found;
	bool starts;

	starts = readlink(paths, target, sizeof(target) - 1) < 0 || strcmp(target, "/dev/null");
	*paths = '\0';
	append(&paths, "/etc/systemd/system/*.wants/%s.service /etc/runlevels/*/%s", name, name);
	append(&paths, " /etc/rc[2-5].d/S??%s /etc/rc.d/S??%s", name, name);
	find_all(&found, paths);
	starts &= found.gl_pathc > 0;
	globfree(&found);
	return starts;
}

static void check_service(struct rivals *rivals, const struct service *service, bool running)
{
	struct choice choice = read_choice(service);
	const char *name = service->name;
	bool active = running || starts_at_boot(name);
	struct rival *rival;

	if (choice.off || (!choice.other && (choice.ours || !active)))
		return;
	rival = add(rivals, active && (choice.other || service->by_default));
	append(&rival->name, "the %s service", name);
	append(&rival->cure, "Make it choose " GOVERNOR ", or turn it off with ");
	if (exists("/etc/rc.common"))
		append(&rival->cure, "'/etc/init.d/%s disable'", name);
	else if (exists("/etc/systemd/system"))
		append(&rival->cure, "'systemctl disable --now %s'", name);
	else
		append(&rival->cure, "'service %s stop; update-rc.d %s disable'", name, name);
}

/* Armbian's boot script looks for the word, and does not know about comments. */
static void check_armbian(struct rivals *rivals)
{
	__freed char *text = read_script(CPUFREQUTILS);

	if ((starts_at_boot("armbian-hardware-optimize") || exists("/etc/armbian-release")) &&
	    strstr(text, "ondemand")) {
		struct rival *rival = add(rivals, true);

		append(&rival->name, "Armbian's armbian-hardware-optimize service");
		append(&rival->cure, "Remove the word ondemand from %s, comments included",
		       CPUFREQUTILS);
	}
}

/* From the name of a program, a unit or a link in rc.d. */
static const struct service *service_named(const char *path)
{
	const char *name = file_name(path);

	if (*name == 'S')
		name += 1 + strspn(name + 1, DIGITS);
	for (size_t i = 0; i < ARRAY_SIZE(services); i++) {
		size_t len = strlen(services[i].name);

		if (starts_with(name, services[i].name) &&
		    (!name[len] || !strcmp(name + len, ".service")))
			return &services[i];
	}
	return NULL;
}

/* A script that is running may have done all its writing long ago, so it is only a suspect. */
static void check_shell(struct rivals *rivals, int pid, const char *script)
{
	char path[PATH_SIZE];
	struct rival *rival;
	bool inline_text = text_sets_governor(script);

	if (*script == '/')
		copy_string(path, sizeof(path), script);
	else
		snprintf(path, sizeof(path), "/proc/%d/cwd/%.400s", pid, script);
	if (!inline_text && !file_sets_governor(path, sizeof(path), false))
		return;
	rival = add(rivals, false);
	append(&rival->name, "process %d (%.80s)", pid, script);
	append(&rival->cure, "Stop it, and whatever starts it");
}

static void check_process(struct rivals *rivals, int pid, bool *running)
{
	char name[NAME_SIZE], path[PATH_SIZE];
	const char *script, *program, *end;
	const struct service *service;
	__freed char *args = NULL;
	int len;

	read_attr(name, sizeof(name), "/proc/%d/comm", pid);
	snprintf(path, sizeof(path), "/proc/%d/cmdline", pid);
	len = read_file(path, &args, SCRIPT_LIMIT);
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
	if (!service)
		service = service_named(starts_with(program, "python") ? script : program);
	if (service)
		running[service - services] = true;
	else if (has_word("sh ash dash bash", program))
		check_shell(rivals, pid, script);
}

static void check_script(struct rivals *rivals, const char *found)
{
	const struct service *service = service_named(found);
	char path[PATH_SIZE];
	struct rival *rival;
	unsigned int line;

	/* Known services are judged by their settings, but "cpufreq" is anybody's name. */
	if (strstr(found, "armbian") || (service && strcmp(service->name, "cpufreq")))
		return;
	copy_string(path, sizeof(path), found);
	line = file_sets_governor(path, sizeof(path), true);
	if (!line)
		return;
	rival = add(rivals, true);
	if (strcmp(path, found))
		append(&rival->name, "%s, through ", file_name(found));
	append(&rival->name, "%s (line %u)", path, line);
	append(&rival->cure, "Remove that line, or make it choose " GOVERNOR);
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

void rivals_find(struct rivals *rivals, bool suspects)
{
	bool running[ARRAY_SIZE(services)] = { false };
	glob_t found;

	memset(rivals, 0, sizeof(*rivals));
	find_paths(&found, "/proc/[1-9]*");
	for (size_t i = 0; i < found.gl_pathc; i++)
		check_process(rivals, atoi(file_name(found.gl_pathv[i])), running);
	globfree(&found);

	for (size_t i = 0; i < ARRAY_SIZE(services); i++)
		check_service(rivals, &services[i], running[i]);
	check_armbian(rivals);

	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++) {
		find_all(&found, scripts[i]);
		for (size_t j = 0; j < found.gl_pathc; j++)
			check_script(rivals, found.gl_pathv[j]);
		globfree(&found);
	}

	for (size_t i = 0; i < rivals->count; i++)
		suspects &= !rivals->all[i].sure;
	if (!suspects)
		drop_suspects(rivals);
}

void rivals_free(struct rivals *rivals)
{
	for (size_t i = 0; i < rivals->count; i++)
		rival_free(&rivals->all[i]);
	free(rivals->all);
}
