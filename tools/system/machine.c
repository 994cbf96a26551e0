// SPDX-License-Identifier: GPL-2.0-only
/* What a command needs of the machine, and what to tell an owner who lacks it. */

#include <unistd.h>

#include "system/board.h"
#include "system/machine.h"
#include "util/file.h"
#include "util/output.h"

/* The first match wins. A family of 0 is any. */
static const struct {
	const char *vendor;
	int family;
	const char *driver;
} x86_drivers[] = {
	{ "AuthenticAMD", 5, "powernow-k6" },
	{ "AuthenticAMD", 6, "powernow-k7" },
	{ "AuthenticAMD", 15, "powernow-k8" },
	{ "", 0, "acpi-cpufreq" },
};

/* The first CPU's value; empty if there is none. */
void cpuinfo_field(const char *name, char *text, size_t size)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	char *line = NULL;
	size_t room = 0;

	*text = '\0';
	if (!file)
		return;
	while (!*text && getline(&line, &room, file) > 0) {
		char *value = line, *key = strsep(&value, ":");

		if (value && !strcmp(trim(key), name))
			copy_string(text, size, trim(value));
	}
	free(line);
	fclose(file);
}

bool is_virtual_machine(void)
{
	char flags[ATTR_SIZE];

	cpuinfo_field("flags", flags, sizeof(flags));
	return has_word(flags, "hypervisor");
}

static const char *x86_driver(const char *vendor)
{
	char family[16];
	size_t i = 0;

	cpuinfo_field("cpu family", family, sizeof(family));
	while (x86_drivers[i].family &&
	       (x86_drivers[i].family != atoi(family) || strcmp(x86_drivers[i].vendor, vendor)))
		i++;
	return x86_drivers[i].driver;
}

char *advise_driver(void)
{
	char cmdline[ATTR_SIZE], vendor[NAME_SIZE], compatible[NAME_SIZE], *text = NULL;

	read_attr(cmdline, sizeof(cmdline), "/proc/cmdline");
	cpuinfo_field("vendor_id", vendor, sizeof(vendor));
	board_compatible(compatible, sizeof(compatible));

	if (has_word(cmdline, "cpufreq.off=1"))
		append(&text, "remove cpufreq.off=1 from the kernel's command line");
	else if (*vendor)
		append(&text, "try 'modprobe %s', with %s on in the BIOS", x86_driver(vendor),
		       strstr(vendor, "AMD") ? "Cool'n'Quiet" : "SpeedStep");
	else
		append(&text, "try 'modprobe %s'", *compatible ? "cpufreq-dt" : "cppc_cpufreq");
	if (is_virtual_machine())
		append(&text,
		       " (this is a virtual machine, whose host may keep the clock to itself)");
	return text;
}

char *advise_passive_mode(const struct policy *policy)
{
	const char *family = starts_with(policy->driver, "amd") ? "amd_pstate" : "intel_pstate";

	if (!strstr(policy->driver, "pstate"))
		return xstrdup("load another cpufreq driver");
	return xasprintf("switch it to passive mode with 'echo passive >" CPU_DIR
			 "/%s/status', or boot with %s=passive",
			 family, family);
}

int require_root(const char *command)
{
	if (!geteuid())
		return EXIT_OK;
	return fail(EXIT_NO_ROOT, "'%s' changes the CPU's clock, so run it as root, or with sudo",
		    command);
}

int require_cpufreq(const struct policies *policies)
{
	__freed char *advice = NULL;

	if (policies->count)
		return EXIT_OK;
	advice = advise_driver();
	return fail(EXIT_NO_CPUFREQ, NO_CPUFREQ ": %s", advice);
}

int require_governors(const struct policies *policies)
{
	__freed char *advice = NULL;

	/* All policies have the same driver. */
	if (!policies->count || policy_takes_governors(policies->all))
		return require_cpufreq(policies);
	advice = advise_passive_mode(policies->all);
	return fail(EXIT_NO_GOVERNORS, ACTIVE_MODE ": %s", policies->all->driver, advice);
}
