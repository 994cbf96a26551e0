// SPDX-License-Identifier: GPL-2.0-only
/* Runs the unit tests, or only $ONLY. */

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "unit.h"
#include "util/file.h"

static FILE *capture;

void check(bool holds, const char *file, int line, const char *condition, const char *input)
{
	if (holds)
		return;
	printf("%s:%d: %s fails for '%s'\n", file, line, condition, input);
	fflush(stdout);
	_exit(1);
}

const char *printed(void)
{
	static off_t seen;
	static char *text;
	int len;

	fflush(NULL);
	lseek(fileno(capture), seen, SEEK_SET);
	free(text);
	text = read_stream(fileno(capture), 1 << 24, &len);
	seen += len;
	return text;
}

static bool passes(const struct test *test)
{
	char line[512];
	int status;

	capture = tmpfile();
	fflush(NULL);
	if (!fork()) {
		dup2(fileno(capture), STDOUT_FILENO);
		dup2(fileno(capture), STDERR_FILENO);
		test->run();
		exit(0);
	}
	wait(&status);
	rewind(capture);
	while (status && fgets(line, sizeof(line), capture))
		printf("# %s\n", trim(line));
	fclose(capture);
	printf("%s %s\n", status ? "not ok" : "ok", test->name);
	return !status;
}

int main(void)
{
	const struct test *suites[] = { freq_tests,	 config_tests, uci_tests,
					judgement_tests, output_tests, contrast_tests,
					switches_tests };
	const char *only = getenv("ONLY");
	bool good = true;

	setlocale(LC_CTYPE, "C.UTF-8");
	for (size_t i = 0; i < ARRAY_SIZE(suites); i++)
		for (const struct test *test = suites[i]; test->name; test++)
			if (!only || !*only || !strcmp(only, test->name))
				good &= passes(test);
	return !good;
}
