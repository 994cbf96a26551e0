/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_EXIT_CODE_H
#define SOEKRISCTL_EXIT_CODE_H

/* Scripts depend on these; soekrisctl(8) lists them. */
enum exit_code {
	EXIT_OK,
	EXIT_FINDING,
	EXIT_INPUT,
	EXIT_NO_ROOT,
	EXIT_NO_CPUFREQ,
	EXIT_NO_MODULE,
	EXIT_NO_GOVERNORS,
	EXIT_FAILED,
};

#endif
