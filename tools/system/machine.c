// SPDX-License-Identifier: GPL-2.0-only
/* What a command needs of the machine, and what to tell an owner who lacks it. */

#include <unistd.h>

#include "system/machine.h"
#include "util/file.h"
#include "util/output.h"

#define CPUINFO_LIMIT (16 * 1024 * 1024)

/* The first CPU's value; empty if there is none. */
struct page cpuinfo_field(const char *name)
{
	__freed char *text = read_file("/proc/cpuinfo", CPUINFO_LIMIT, NULL);
	char *rest = text, *value;

	while ((value = strsep(&rest, "\n"))) {
		char *key = strsep(&value, ":");

		if (value && !strcmp(trim(key), name) && *trim(value))
			return page_format("%s", trim(value));
	}
	return (struct page){ "" };
}

bool is_virtual_machine(void)
{
	return has_word(cpuinfo_field("flags").text, "hypervisor");
}

static const char *x86_driver(const char *vendor)
{
	int family = first_number(cpuinfo_field("cpu family").text);
	bool amd = !strcmp(vendor, "AuthenticAMD");

	if (amd && family == 5)
		return "powernow-k6";
	if (amd && family == 6)
		return "powernow-k7";
	return amd && family == 15 ? "powernow-k8" : "acpi-cpufreq";
}

/* NULL if no driver could change the clock. */
static const char *missing_driver(void)
{
	struct page vendor = cpuinfo_field("vendor_id");

	if (*vendor.text)
		return x86_driver(vendor.text);
	return *board_compatible().text ? board_driver() : "cppc_cpufreq";
}

/* Ask this only if there is no policy. */
bool clock_is_fixed(void)
{
	return !missing_driver();
}

/* Says how to get a cpufreq driver loaded. Do not call it if clock_is_fixed(). */
struct page advise_driver(void)
{
	struct page vendor = cpuinfo_field("vendor_id"), advice;
	const char *driver = missing_driver();

	if (has_word(read_attr("/proc/cmdline").text, "cpufreq.off=1"))
		return page_format("remove cpufreq.off=1 from the kernel's command line");
	if (exists("/etc/openwrt_release") && !any_path(TEXT("/lib/modules/*/%s.ko", driver)))
		advice = page_format("see in 'dmesg' why OpenWrt's built-in driver does not start");
	else
		advice = page_format("try 'modprobe %s'", driver);
	if (*vendor.text)
		page_append(&advice, ", with %s on in the BIOS",
			    strstr(vendor.text, "AMD") ? "Cool'n'Quiet" : "SpeedStep");
	if (is_virtual_machine())
		page_append(&advice, " (this is a virtual machine, %s)",
			    "whose host may keep the clock to itself");
	return advice;
}

struct page advise_passive_mode(const struct policy *policy)
{
	const char *family = starts_with(policy->driver, "amd") ? "amd_pstate" : "intel_pstate";

	if (!strstr(policy->driver, "pstate"))
		return page_format("load another cpufreq driver");
	return page_format("switch it to passive mode with 'echo passive >" CPU_DIR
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
	if (clock_is_fixed())
		return fail(EXIT_NO_CPUFREQ, FIXED_CLOCK);
	return fail(EXIT_NO_CPUFREQ, NO_CPUFREQ ": %s", advise_driver().text);
}

int require_governors(const struct policies *policies)
{
	/* All policies have the same driver. */
	if (!policies->count || policy_takes_governors(policies->all))
		return require_cpufreq(policies);
	return fail(EXIT_NO_GOVERNORS, ACTIVE_MODE ": %s", policies->all->driver,
		    advise_passive_mode(policies->all).text);
}
