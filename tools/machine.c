// SPDX-License-Identifier: GPL-2.0-only
/* What a command needs of the machine, and what to tell an owner who lacks it. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "boards.h"
#include "file.h"
#include "machine.h"
#include "output.h"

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

void advise_driver(struct str *text)
{
	char cmdline[ATTR_SIZE], vendor[NAME_SIZE], compatible[NAME_SIZE];

	read_attr(cmdline, sizeof(cmdline), "/proc/cmdline");
	cpuinfo_field("vendor_id", vendor, sizeof(vendor));
	board_compatible(compatible, sizeof(compatible));

	if (has_word(cmdline, "cpufreq.off=1"))
		str_printf(text, "remove cpufreq.off=1 from the kernel's command line");
	else if (*vendor)
		str_printf(text, "try 'modprobe %s', with %s on in the BIOS", x86_driver(vendor),
			   strstr(vendor, "AMD") ? "Cool'n'Quiet" : "SpeedStep");
	else
		str_printf(text, "try 'modprobe %s'", *compatible ? "cpufreq-dt" : "cppc_cpufreq");
	if (is_virtual_machine())
		str_printf(text,
			   " (this is a virtual machine, whose host may keep the clock to itself)");
}

void advise_passive_mode(const struct policy *policy, struct str *text)
{
	const char *family = starts_with(policy->driver, "amd") ? "amd_pstate" : "intel_pstate";

	if (!strstr(policy->driver, "pstate")) {
		str_printf(text, "load another cpufreq driver");
		return;
	}
	str_printf(text, "switch it to passive mode with 'echo passive >" CPU_DIR "/%s/status', ",
		   family);
	str_printf(text, "or boot with %s=passive", family);
}

int require_root(const char *command)
{
	if (!geteuid())
		return EXIT_OK;
	return fail(EXIT_NO_ROOT, "'%s' changes the CPU's clock, so run it as root, or with sudo",
		    command);
}

static int fail_with(int code, struct str *text)
{
	fail(code, "%s", str_get(text));
	str_free(text);
	return code;
}

int require_cpufreq(const struct policies *policies)
{
	struct str text = { 0 };

	if (policies->count)
		return EXIT_OK;
	str_printf(&text, NO_CPUFREQ ": ");
	advise_driver(&text);
	return fail_with(EXIT_NO_CPUFREQ, &text);
}

int require_governors(const struct policies *policies)
{
	struct str text = { 0 };

	if (!policies->count)
		return require_cpufreq(policies);
	/* All policies have the same driver. */
	if (policy_takes_governors(policies->all))
		return EXIT_OK;
	str_printf(&text, ACTIVE_MODE ": ", policies->all->driver);
	advise_passive_mode(policies->all, &text);
	return fail_with(EXIT_NO_GOVERNORS, &text);
}
