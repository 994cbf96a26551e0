// SPDX-License-Identifier: GPL-2.0-only
/* doctor: hints of savings that are larger than a governor's. */

#include "cmd/doctor/doctor.h"
#include "util/file.h"

#define ASPM_POLICY "/sys/module/pcie_aspm/parameters/policy"

/* devfreq does not say what a device is, so go by the names in device trees. */
static bool is_memory_controller(const char *name)
{
	return strstr(name, "dmc") || strstr(name, "ddr") || strstr(name, "dram") ||
	       strstr(name, "memory-controller");
}

static void note_memory(const char *device)
{
	struct page offered = read_attr("%s/available_governors", device);
	const char *governor = has_word(offered.text, "dmc_ondemand") ? "dmc_ondemand" :
									"simple_ondemand";

	note("The memory controller's devfreq (%s) is on performance. %s Try 'echo %s >%s/%s'.",
	     file_name(device),
	     "On an RK3588 that costs 0.4 to 0.6 W, more than soekris can save, for faster memory.",
	     governor, device, "governor");
}

void note_savings(void)
{
	for_each_path(device, "/sys/class/devfreq/*")
		if (is_memory_controller(file_name(*device)) &&
		    !strcmp(read_attr("%s/governor", *device).text, "performance"))
			note_memory(*device);
	if (has_word(read_attr(ASPM_POLICY).text, "[performance]"))
		note("PCIe ASPM is on performance, so idle links stay powered. %s Try '%s'.",
		     "That can cost more than soekris saves, but some devices fail without it.",
		     "echo powersave >" ASPM_POLICY);
}
