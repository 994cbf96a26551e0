/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_UNIT_H
#define SOEKRISCTL_UNIT_H

#include "util/util.h"

/* Each test runs in a process of its own, and ends at its first failed check. */
struct test {
	const char *name;
	void (*run)(void);
};

#define TEST(name)                 \
	{                          \
#name, test_##name \
	}
#define CHECK(condition) check(condition, __FILE__, __LINE__, #condition, "")
#define CHECK_FOR(input, condition) check(condition, __FILE__, __LINE__, #condition, input)

void check(bool holds, const char *file, int line, const char *condition, const char *input);

/* What has gone to standard output and error since the last call. */
const char *printed(void);

/* Each ends with an empty entry. */
extern const struct test config_tests[], freq_tests[], judgement_tests[], output_tests[];
extern const struct test uci_tests[], contrast_tests[], switches_tests[];

#endif
