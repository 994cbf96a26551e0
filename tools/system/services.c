// SPDX-License-Identifier: GPL-2.0-only
/* The known services that write to cpufreq, judged by their settings. */

#include <fnmatch.h>
#include <unistd.h>

#include "system/rivals.h"
#include "system/script_file.h"
#include "util/file.h"

#define CPUFREQUTILS "/etc/default/cpufrequtils"
#define ARMBIAN "armbian-hardware-optimize"
#define ARMBIAN_SCRIPT "/usr/lib/armbian/armbian-hardware-optimization"

static const struct service {
	const char *name; /* of its unit, its init script and its daemon */
	bool by_default; /* it sets a governor unless it is told otherwise */
	const char *files; /* its settings, as patterns */
	const char *prefix; /* of those that are about the CPU */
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

_Static_assert(ARRAY_SIZE(services) == NR_SERVICES, "NR_SERVICES counts the table");

/* What a service's own files say. */
struct choice {
	bool ours, off;
	char *other; /* where it is told otherwise */
};

static void choice_free(struct choice *choice)
{
	free(choice->other);
}

int service_named(const char *path)
{
	const char *name = file_name(path);

	if (*name == 'S')
		name += 1 + strspn(name + 1, DIGITS);
	for (int i = 0; i < NR_SERVICES; i++)
		if (starts_with(name, services[i].name) &&
		    has_word(".service .", name[strlen(services[i].name)] ?
						   name + strlen(services[i].name) :
						   "."))
			return i;
	return -1;
}

static void read_choice(struct choice *choice, const struct service *service, const char *path,
			const struct contest *contest)
{
	__freed char *pattern = xasprintf("%s%s*", service->prefix ?: "",
					  !contest->khz		      ? "governor" :
					  contest->limit == LIMIT_MIN ? "min" :
									"max");
	struct script *script = script_load(path);
	unsigned int line;
	bool sure;

	for (size_t i = 0; i < script->shell.count; i++) {
		const struct variable *variable = &script->shell.variables[i];
		const char *name = variable->name, *number = name + strcspn(name, DIGITS);

		choice->off |= !strcasecmp(name, "enable") && !strcmp(variable->value, "false");
		if (fnmatch(pattern, name, FNM_CASEFOLD) || !*variable->value ||
		    !strcmp(variable->value, "0"))
			continue;
		if (!contest_differs(contest, *number ? first_number(number) : ALL_POLICIES,
				     variable->value))
			choice->ours = true;
		else if (!choice->other)
			choice->other = xasprintf("%s in %s (line %u)", name, path, variable->line);
	}
	line = contest_line(contest, script, &sure);
	if (line && !choice->other)
		choice->other = xasprintf("the option in %s (line %u)", path, line);
	script_free(script);
}

static bool starts_at_boot(const char *name)
{
	return strcmp(read_link(TEXT("/etc/systemd/system/%s.service", name)).text, "/dev/null") &&
	       (any_path(TEXT("/etc/systemd/system/*.wants/%s.service /etc/runlevels/*/%s", name,
			      name)) ||
		any_path(TEXT("/etc/rc[2-5S].d/S??%s /etc/rc.d/S??%s", name, name)));
}

/*
 * Since April 2024 Armbian applies cpufrequtils' file itself, whatever ENABLE says. Before,
 * it chose ondemand if that word was anywhere in it. The service has other work, and must stay.
 */
static struct rival armbian_as_rival(const struct choice *choice, const struct contest *contest)
{
	__freed char *script = script_text(ARMBIAN_SCRIPT), *settings = script_text(CPUFREQUTILS);
	bool recent = strstr(script, "MIN_SPEED"), early = *script && !recent;
	struct rival rival = { 0 };

	if (!exists("/etc/armbian-release") && !starts_at_boot(ARMBIAN))
		return rival;
	if (choice->other && !early)
		rival.cure = page_format("Remove %s, which Armbian applies even if ENABLE is false",
					 choice->other);
	else if (!contest->khz && !recent && strstr(settings, "ondemand"))
		rival.cure = page_format("Remove the word ondemand from " CPUFREQUTILS
					 ", comments included");
	else
		return rival;
	rival.name = page_format("Armbian's " ARMBIAN " service");
	rival.sure = true;
	return rival;
}

static struct page advise_turning_off(const char *name)
{
	if (exists("/etc/rc.common"))
		return page_format("/etc/init.d/%s disable", name);
	if (exists("/etc/systemd/system"))
		return page_format("systemctl disable --now %s", name);
	return page_format("service %s stop; update-rc.d %s disable", name, name);
}

struct rival service_as_rival(int number, bool running, const struct contest *contest)
{
	__cleanup(choice_free) struct choice choice = { false };
	const struct service *service = &services[number];
	bool active = running || starts_at_boot(service->name);
	struct rival rival = { 0 };

	for_each_path(path, "%s", service->files ?: "")
		read_choice(&choice, service, *path, contest);
	if (!strcmp(service->name, ARMBIAN))
		return armbian_as_rival(&choice, contest);
	if (choice.off || !(choice.other || (active && !choice.ours)))
		return rival;
	rival.name = page_format("the %s service", service->name);
	rival.sure = active && (choice.other || (service->by_default && !contest->khz));
	rival.cure = page_format("Turn it off with '%s'", advise_turning_off(service->name).text);
	if (choice.other)
		page_append(&rival.cure, ", or change %s", choice.other);
	return rival;
}
