// SPDX-License-Identifier: GPL-2.0-only
/* What a command needs of the machine, and what to tell an owner who lacks it. */

#include <unistd.h>

#include "system/board.h"
#include "system/machine.h"
#include "util/file.h"
#include "util/output.h"

#define CPUINFO_LIMIT (16 * 1024 * 1024)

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
const char *cpuinfo_field(const char *name)
{
	__freed char *text = read_file("/proc/cpuinfo", CPUINFO_LIMIT, NULL);
	char *rest = text, *value;

	while ((value = strsep(&rest, "\n"))) {
		char *key = strsep(&value, ":");

		if (value && !strcmp(trim(key), name) && *trim(value))
			return xstrdup(trim(value));
	}
	return "";
}

bool is_virtual_machine(void)
{
	return has_word(cpuinfo_field("flags"), "hypervisor");
}

static const char *x86_driver(const char *vendor)
{
	int family = atoi(cpuinfo_field("cpu family"));
	size_t i = 0;

	while (x86_drivers[i].family &&
	       (x86_drivers[i].family != family || strcmp(x86_drivers[i].vendor, vendor)))
		i++;
	return x86_drivers[i].driver;
}

char *advise_driver(void)
{
	const char *vendor = cpuinfo_field("vendor_id");
	char *text = NULL;

	if (has_word(read_attr("/proc/cmdline"), "cpufreq.off=1"))
		append(&text, "remove cpufreq.off=1 from the kernel's command line");
	else if (*vendor)
		append(&text, "try 'modprobe %s', with %s on in the BIOS", x86_driver(vendor),
		       strstr(vendor, "AMD") ? "Cool'n'Quiet" : "SpeedStep");
	else
		append(&text, "try 'modprobe %s'",
		       *board_compatible() ? "cpufreq-dt" : "cppc_cpufreq");
	if (is_virtual_machine())
		append(&text,
		       " (this is a virtual machine, whose host may keep the clock to itself)");
	return text;
}

const char *advise_passive_mode(const struct policy *policy)
{
	const char *family = starts_with(policy->driver, "amd") ? "amd_pstate" : "intel_pstate";

	if (!strstr(policy->driver, "pstate"))
		return "load another cpufreq driver";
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
	if (policies->count)
		return EXIT_OK;
	return fail(EXIT_NO_CPUFREQ, NO_CPUFREQ ": %s", advise_driver());
}

int require_governors(const struct policies *policies)
{
	/* All policies have the same driver. */
	if (!policies->count || policy_takes_governors(policies->all))
		return require_cpufreq(policies);
	return fail(EXIT_NO_GOVERNORS, ACTIVE_MODE ": %s", policies->all->driver,
		    advise_passive_mode(policies->all));
}
